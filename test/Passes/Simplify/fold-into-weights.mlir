// RUN: xlac-opt %s --test-equivalence='passes=fold-into-weights tolerance=1e-6' | FileCheck %s
// RUN: xlac-opt %s --fold-into-weights --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | FileCheck %s --check-prefix=NAMES

// NAMES: core.conv {{.*}} loc(fused["conv", "norm"])
// CHECK-LABEL: @batch_norm(
// CHECK-NEXT: %[[W:.*]] = core.constant dense<{{\[\[}}[2.000000e-01, 1.000000e-01]], {{\[}}[6.000000e-01, 2.000000e-01]]]>
// CHECK-NEXT: core.conv %arg0, %[[W]]
// CHECK-NEXT: core.constant dense<[8.000000e+00, 1.900000e+01]>
// CHECK-NEXT: core.broadcast
// CHECK-NEXT: core.binary add
// CHECK-NEXT: return
func.func @batch_norm(%x: tensor<1x4x2xf32>) -> tensor<1x3x2xf32> {
  %w = core.constant dense<[[[0.1, 0.2]], [[0.3, 0.4]]]> : tensor<2x1x2xf32>
  %mean = core.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %scale = core.constant dense<[2.0, 0.5]> : tensor<2xf32>
  %offset = core.constant dense<[10.0, 20.0]> : tensor<2xf32>
  %means = core.broadcast %mean dims [2] : tensor<2xf32> -> tensor<1x3x2xf32>
  %scales = core.broadcast %scale dims [2] : tensor<2xf32> -> tensor<1x3x2xf32>
  %offsets = core.broadcast %offset dims [2] : tensor<2xf32> -> tensor<1x3x2xf32>
  %c = core.conv %x, %w strides [1] dilations [1] low [0] high [0] groups 2 : tensor<1x4x2xf32>, tensor<2x1x2xf32> -> tensor<1x3x2xf32> loc("conv")
  %a = core.binary sub %c, %means : tensor<1x3x2xf32> -> tensor<1x3x2xf32> loc("norm")
  %b = core.binary mul %scales, %a : tensor<1x3x2xf32> -> tensor<1x3x2xf32> loc("norm")
  %r = core.binary add %b, %offsets : tensor<1x3x2xf32> -> tensor<1x3x2xf32> loc("norm")
  return %r : tensor<1x3x2xf32>
}

// CHECK-LABEL: @across_reshape(
// CHECK-NEXT: core.constant dense<{{\[}}[-2.500000e-02, -5.000000e-02]]>
// CHECK-NEXT: core.dot
// CHECK-NEXT: core.constant dense<[1.000000e+00, 2.000000e+00]>
// CHECK-NEXT: core.broadcast
// CHECK-NEXT: core.binary add
// CHECK-NEXT: core.reshape
// CHECK-NEXT: return
func.func @across_reshape(%x: tensor<2x1xf32>) -> tensor<4xf32> {
  %w = core.constant dense<[[0.1, 0.2]]> : tensor<1x2xf32>
  %d = core.dot %x, %w : tensor<2x1xf32>, tensor<1x2xf32> -> tensor<2x2xf32>
  %s = core.reshape %d : tensor<2x2xf32> -> tensor<4xf32>
  %periodic = core.constant dense<[4.0, 8.0, 4.0, 8.0]> : tensor<4xf32>
  %a = core.binary sub %periodic, %s : tensor<4xf32> -> tensor<4xf32>
  %four = core.constant dense<4.0> : tensor<4xf32>
  %r = core.binary div %a, %four : tensor<4xf32> -> tensor<4xf32>
  return %r : tensor<4xf32>
}

// CHECK-LABEL: @per_row(
// CHECK: core.binary mul
func.func @per_row(%x: tensor<2x1xf32>) -> tensor<2x2xf32> {
  %w = core.constant dense<[[0.1, 0.2]]> : tensor<1x2xf32>
  %d = core.dot %x, %w : tensor<2x1xf32>, tensor<1x2xf32> -> tensor<2x2xf32>
  %scale = core.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %scales = core.broadcast %scale dims [0] : tensor<2xf32> -> tensor<2x2xf32>
  %r = core.binary mul %d, %scales : tensor<2x2xf32> -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}

// CHECK-LABEL: @infinite_scale(
// CHECK: core.binary div
func.func @infinite_scale(%x: tensor<4x2xf32>) -> tensor<4x1xf32> {
  %w = core.constant dense<[[0.1], [0.2]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<4x2xf32>, tensor<2x1xf32> -> tensor<4x1xf32>
  %zero = core.constant dense<0.0> : tensor<4x1xf32>
  %r = core.binary div %d, %zero : tensor<4x1xf32> -> tensor<4x1xf32>
  return %r : tensor<4x1xf32>
}

// CHECK-LABEL: @unscaled_result_is_used(
// CHECK: core.binary mul
func.func @unscaled_result_is_used(%x: tensor<2x1xf32>) -> (tensor<2x2xf32>, tensor<2x2xf32>) {
  %w = core.constant dense<[[0.1, 0.2]]> : tensor<1x2xf32>
  %d = core.dot %x, %w : tensor<2x1xf32>, tensor<1x2xf32> -> tensor<2x2xf32>
  %three = core.constant dense<3.0> : tensor<2x2xf32>
  %r = core.binary mul %d, %three : tensor<2x2xf32> -> tensor<2x2xf32>
  return %r, %d : tensor<2x2xf32>, tensor<2x2xf32>
}
