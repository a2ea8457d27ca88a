// RUN: xlac-opt %s --fold-into-weights | FileCheck %s
// RUN: echo 'module attributes {core.fast_math} {' > %t.mlir && cat %s >> %t.mlir && echo '}' >> %t.mlir
// RUN: xlac-opt %t.mlir --fold-into-weights | FileCheck %s --check-prefix=FAST

// FAST-NOT: core.binary {{mul|div|sub}}

// The sum of 25 ones over 25 is exactly 1, and that of 25 times 0.04 is not.
// CHECK-LABEL: @exact_sums(
// CHECK: core.binary div
func.func @exact_sums(%x: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %w = core.constant dense<[[0.1, 1.0], [0.3, 3.0]]> : tensor<2x2xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x2xf32> -> tensor<1x2xf32>
  %c = core.constant dense<25.0> : tensor<1x2xf32>
  %r = core.binary div %d, %c : tensor<1x2xf32> -> tensor<1x2xf32>
  return %r : tensor<1x2xf32>
}

// CHECK-LABEL: @weight_would_overflow(
// CHECK: core.binary mul
func.func @weight_would_overflow(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[0.1], [3.3e37]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<100.0> : tensor<1x1xf32>
  %r = core.binary mul %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// CHECK-LABEL: @weight_would_vanish(
// CHECK: core.binary mul
func.func @weight_would_vanish(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[0.1], [3.3e-20]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<1.0e-20> : tensor<1x1xf32>
  %r = core.binary mul %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// CHECK-LABEL: @terms_could_overflow(
// CHECK: core.binary mul
func.func @terms_could_overflow(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[0.1], [-0.1]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<1.0e20> : tensor<1x1xf32>
  %r = core.binary mul %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// The mean is still taken off before the scale is applied.
// CHECK-LABEL: @large_mean(
// CHECK: core.constant dense<-1.000000e+06>
// CHECK: core.binary add
// CHECK: core.binary mul
func.func @large_mean(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[0.1], [0.3]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %mean = core.constant dense<1.0e6> : tensor<1x1xf32>
  %centered = core.binary sub %d, %mean : tensor<1x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<0.7> : tensor<1x1xf32>
  %r = core.binary mul %centered, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// Adding and subtracting 1.5 * 2^23 rounds to a whole number.
// CHECK-LABEL: @rounding(
// CHECK: core.binary add
// CHECK: core.binary sub
func.func @rounding(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[0.1], [0.3]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<12582912.0> : tensor<1x1xf32>
  %up = core.binary add %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  %r = core.binary sub %up, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}
