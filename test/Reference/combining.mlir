// Folding shows what the reference computes.
// RUN: xlac-opt %s --fold-constants | FileCheck %s

// CHECK-LABEL: @reduce(
// CHECK-NEXT: dense<[5, 7, 9]>
// CHECK-NEXT: dense<[6, 120]>
// CHECK-NEXT: dense<{{\[}}[1, 3, 6], [4, 9, 15]]>
func.func @reduce() -> (tensor<3xi32>, tensor<2xi32>, tensor<2x3xi32>) {
  %a = core.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %sum = core.reduce sum %a dims [0] : tensor<2x3xi32> -> tensor<3xi32>
  %product = core.reduce product %a dims [1] : tensor<2x3xi32> -> tensor<2xi32>
  %scan = core.scan sum %a axis 1 : tensor<2x3xi32> -> tensor<2x3xi32>
  return %sum, %product, %scan : tensor<3xi32>, tensor<2xi32>, tensor<2x3xi32>
}

// CHECK-LABEL: @wide_accumulator(
// CHECK-NEXT: dense<2.050000e+03> : tensor<f16>
func.func @wide_accumulator() -> tensor<f16> {
  %a = core.constant dense<[2048.0, 1.0, 1.0]> : tensor<3xf16>
  %sum = core.reduce sum %a dims [0] : tensor<3xf16> -> tensor<f16>
  return %sum : tensor<f16>
}

// CHECK-LABEL: @order(
// CHECK-NEXT: dense<2> : tensor<i64>
// CHECK-NEXT: dense<1> : tensor<i32>
// CHECK-NEXT: dense<[0, 2, 3]>
func.func @order() -> (tensor<i64>, tensor<i32>, tensor<3xi32>) {
  %a = core.constant dense<[0x7FC00000, 1.0, 3.0, 3.0]> : tensor<4xf32>
  %argmax = core.reduce argmax %a dims [0] : tensor<4xf32> -> tensor<i64>
  %argmin = core.reduce argmin %a dims [0] : tensor<4xf32> -> tensor<i32>
  %sort = core.sort %a : tensor<4xf32> -> tensor<3xi32>
  return %argmax, %argmin, %sort : tensor<i64>, tensor<i32>, tensor<3xi32>
}

// CHECK-LABEL: @fourier(
// CHECK-NEXT: dense<[(1.000000e+01,0.000000e+00), (-2.000000e+00,2.000000e+00), (-2.000000e+00,0.000000e+00)]>
// CHECK-NEXT: dense<[(1.000000e+01,0.000000e+00), (-2.000000e+00,-2.000000e+00)]>
func.func @fourier() -> (tensor<3xcomplex<f32>>, tensor<2xcomplex<f32>>) {
  %a = core.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  %forward = core.fourier %a axis 0 : tensor<4xf32> -> tensor<3xcomplex<f32>>
  %inverse = core.fourier inverse %a axis 0 : tensor<4xf32> -> tensor<2xcomplex<f32>>
  return %forward, %inverse : tensor<3xcomplex<f32>>, tensor<2xcomplex<f32>>
}

// CHECK-LABEL: @logsumexp(
// CHECK-NEXT: dense<[0xFF800000, 0xFF800000, 0.000000e+00, 0.693147182]>
func.func @logsumexp() -> tensor<4xf32> {
  %a = core.constant dense<[0xFF800000, 0xFF800000, 0.0, 0.0]> : tensor<4xf32>
  %scan = core.scan logsumexp %a axis 0 : tensor<4xf32> -> tensor<4xf32>
  return %scan : tensor<4xf32>
}

// CHECK-LABEL: @window_ignores_padding(
// CHECK-NEXT: dense<{{\[\[}}[-1], [-2]]]>
func.func @window_ignores_padding() -> tensor<1x2x1xi8> {
  %a = core.constant dense<[[[-1], [-2], [-3]]]> : tensor<1x3x1xi8>
  %max = core.window max %a sizes [2] strides [2] low [1] high [0] : tensor<1x3x1xi8> -> tensor<1x2x1xi8>
  return %max : tensor<1x2x1xi8>
}

// CHECK-LABEL: @dot(
// CHECK-NEXT: dense<{{\[\[}}[17]], {{\[}}[53]]]>
func.func @dot() -> tensor<2x1x1xi32> {
  %a = core.constant dense<[[[1, 2]], [[3, 4]]]> : tensor<2x1x2xi32>
  %b = core.constant dense<[[[5], [6]], [[7], [8]]]> : tensor<2x2x1xi32>
  %dot = core.dot %a, %b : tensor<2x1x2xi32>, tensor<2x2x1xi32> -> tensor<2x1x1xi32>
  return %dot : tensor<2x1x1xi32>
}

// CHECK-LABEL: @grouped_dilated_conv(
// CHECK-NEXT: dense<{{\[\[}}[30, 4000], [51, 6200]]]>
func.func @grouped_dilated_conv() -> tensor<1x2x2xi32> {
  %a = core.constant dense<[[[1, 2], [3, 4], [5, 6]]]> : tensor<1x3x2xi32>
  %w = core.constant dense<[[[1, 100]], [[10, 1000]]]> : tensor<2x1x2xi32>
  %conv = core.conv %a, %w strides [1] dilations [2] low [1] high [0] groups 2 : tensor<1x3x2xi32>, tensor<2x1x2xi32> -> tensor<1x2x2xi32>
  return %conv : tensor<1x2x2xi32>
}
