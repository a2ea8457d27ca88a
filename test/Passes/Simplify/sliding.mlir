// RUN: xlac-opt %s --test-equivalence=passes=simplify-algebra | FileCheck %s

// CHECK-LABEL: @pad_before_expand_dims(
// CHECK-NEXT: %[[X:.*]] = core.reshape %arg0
// CHECK-NEXT: core.conv %[[X]], %arg1 {{.*}} low [0, 3] high [0, 1]
// CHECK-NEXT: return
func.func @pad_before_expand_dims(%x: tensor<1x8x2xf32>, %w: tensor<1x3x2x4xf32>) -> tensor<1x1x10x4xf32> {
  %zero = core.constant dense<0.0> : tensor<f32>
  %p = core.pad %x, %zero low [0, 2, 0] high [0, 1, 0] interior [0, 0, 0] : tensor<1x8x2xf32>, tensor<f32> -> tensor<1x11x2xf32>
  %e = core.reshape %p : tensor<1x11x2xf32> -> tensor<1x1x11x2xf32>
  %c = core.conv %e, %w strides [1, 1] dilations [1, 1] low [0, 1] high [0, 0] groups 1 : tensor<1x1x11x2xf32>, tensor<1x3x2x4xf32> -> tensor<1x1x10x4xf32>
  return %c : tensor<1x1x10x4xf32>
}

// CHECK-LABEL: @other_pads_stay(
// CHECK: core.pad
// CHECK-NEXT: core.conv
// CHECK-NEXT: core.pad
// CHECK-NEXT: core.conv
func.func @other_pads_stay(%x: tensor<1x8x2xf32>, %w: tensor<1x2x2xf32>, %v: tensor<1x3x2xf32>) -> (tensor<1x9x2xf32>, tensor<1x8x2xf32>) {
  %zero = core.constant dense<0.0> : tensor<f32>
  %one = core.constant dense<1.0> : tensor<f32>
  %ones = core.pad %x, %one low [0, 1, 0] high [0, 0, 0] interior [0, 0, 0] : tensor<1x8x2xf32>, tensor<f32> -> tensor<1x9x2xf32>
  %a = core.conv %ones, %w strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x9x2xf32>, tensor<1x2x2xf32> -> tensor<1x9x2xf32>
  %channels = core.pad %x, %zero low [0, 0, 1] high [0, 0, 0] interior [0, 0, 0] : tensor<1x8x2xf32>, tensor<f32> -> tensor<1x8x3xf32>
  %b = core.conv %channels, %v strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x8x3xf32>, tensor<1x3x2xf32> -> tensor<1x8x2xf32>
  return %a, %b : tensor<1x9x2xf32>, tensor<1x8x2xf32>
}

// CHECK-LABEL: @crop(
// CHECK-NEXT: core.conv {{.*}} low [0] high [1] {{.*}} -> tensor<1x4x2xf32>
// CHECK-NEXT: return
func.func @crop(%x: tensor<1x9x2xf32>, %w: tensor<3x2x2xf32>) -> tensor<1x4x2xf32> {
  %c = core.conv %x, %w strides [2] dilations [1] low [2] high [3] groups 1 : tensor<1x9x2xf32>, tensor<3x2x2xf32> -> tensor<1x6x2xf32>
  %s = core.slice %c starts [0, 1, 0] strides [1, 1, 1] : tensor<1x6x2xf32> -> tensor<1x4x2xf32>
  return %s : tensor<1x4x2xf32>
}

// CHECK-LABEL: @zeros_before_max_pool(
// CHECK: %[[RELU:.*]] = core.binary max
// CHECK-NEXT: core.window max %[[RELU]] {{.*}} low [1] high [1]
// CHECK-NEXT: %[[PAD:.*]] = core.pad %arg0
// CHECK-NEXT: core.window max %[[PAD]] {{.*}} low [0] high [0]
func.func @zeros_before_max_pool(%x: tensor<1x8x8xf32>) -> (tensor<1x4x8xf32>, tensor<1x4x8xf32>) {
  %zero = core.constant dense<0.0> : tensor<f32>
  %zeros = core.constant dense<0.0> : tensor<1x8x8xf32>
  %relu = core.binary max %x, %zeros : tensor<1x8x8xf32> -> tensor<1x8x8xf32>
  %p = core.pad %relu, %zero low [0, 1, 0] high [0, 1, 0] interior [0, 0, 0] : tensor<1x8x8xf32>, tensor<f32> -> tensor<1x10x8xf32>
  %a = core.window max %p sizes [3] strides [2] low [0] high [0] : tensor<1x10x8xf32> -> tensor<1x4x8xf32>
  %q = core.pad %x, %zero low [0, 1, 0] high [0, 1, 0] interior [0, 0, 0] : tensor<1x8x8xf32>, tensor<f32> -> tensor<1x10x8xf32>
  %b = core.window max %q sizes [3] strides [2] low [0] high [0] : tensor<1x10x8xf32> -> tensor<1x4x8xf32>
  return %a, %b : tensor<1x4x8xf32>, tensor<1x4x8xf32>
}

// CHECK-LABEL: @window_of_one(
// CHECK-NEXT: %[[S:.*]] = core.slice %arg0 starts [0, 0, 0] strides [1, 2, 1]
// CHECK-NEXT: return %arg0, %[[S]]
func.func @window_of_one(%x: tensor<1x5x2xf32>) -> (tensor<1x5x2xf32>, tensor<1x3x2xf32>) {
  %a = core.window max %x sizes [1] strides [1] low [0] high [0] : tensor<1x5x2xf32> -> tensor<1x5x2xf32>
  %b = core.window max %x sizes [1] strides [2] low [0] high [0] : tensor<1x5x2xf32> -> tensor<1x3x2xf32>
  return %a, %b : tensor<1x5x2xf32>, tensor<1x3x2xf32>
}

// CHECK-LABEL: @whole_window(
// CHECK-NEXT: core.reduce max %arg0 dims [1, 2]
// CHECK-NEXT: core.reshape
func.func @whole_window(%x: tensor<2x5x4x3xf32>) -> tensor<2x1x1x3xf32> {
  %w = core.window max %x sizes [5, 4] strides [1, 1] low [0, 0] high [0, 0] : tensor<2x5x4x3xf32> -> tensor<2x1x1x3xf32>
  return %w : tensor<2x1x1x3xf32>
}
