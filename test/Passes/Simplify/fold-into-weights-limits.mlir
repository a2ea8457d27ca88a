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

// Days, hours, minutes and seconds give a whole number of seconds.
// CHECK-LABEL: @large_integers(
// CHECK: core.binary div
func.func @large_integers(%x: tensor<1x4xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[86400.0], [3600.0], [60.0], [1.0]]> : tensor<4x1xf32>
  %d = core.dot %x, %w : tensor<1x4xf32>, tensor<4x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<60.0> : tensor<1x1xf32>
  %r = core.binary div %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// Three bytes give a fraction, exactly.
// CHECK-LABEL: @powers_of_two(
// CHECK: core.binary div
func.func @powers_of_two(%x: tensor<1x3xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[1.0], [0.00390625], [0.0000152587890625]]> : tensor<3x1xf32>
  %d = core.dot %x, %w : tensor<1x3xf32>, tensor<3x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<255.0> : tensor<1x1xf32>
  %r = core.binary div %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// A one-hot row gives exactly 1 or 2. The product of 3.7 and its f32 reciprocal is less than 1.
// CHECK-LABEL: @rounded_once(
// CHECK-NEXT: core.constant dense<{{\[}}[1.000000e+00], [2.000000e+00]]>
// CHECK-NEXT: core.dot
// CHECK-NEXT: return
func.func @rounded_once(%x: tensor<1x2xf32>) -> tensor<1x1xf32> {
  %w = core.constant dense<[[3.7], [7.4]]> : tensor<2x1xf32>
  %d = core.dot %x, %w : tensor<1x2xf32>, tensor<2x1xf32> -> tensor<1x1xf32>
  %c = core.constant dense<3.7> : tensor<1x1xf32>
  %r = core.binary div %d, %c : tensor<1x1xf32> -> tensor<1x1xf32>
  return %r : tensor<1x1xf32>
}

// Weights of f64 cannot be scaled with one rounding.
// CHECK-LABEL: @f64(
// CHECK: core.binary div
func.func @f64(%x: tensor<1x2xf64>) -> tensor<1x1xf64> {
  %w = core.constant dense<[[3.7], [7.4]]> : tensor<2x1xf64>
  %d = core.dot %x, %w : tensor<1x2xf64>, tensor<2x1xf64> -> tensor<1x1xf64>
  %c = core.constant dense<3.7> : tensor<1x1xf64>
  %r = core.binary div %d, %c : tensor<1x1xf64> -> tensor<1x1xf64>
  return %r : tensor<1x1xf64>
}
