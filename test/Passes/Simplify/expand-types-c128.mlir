// RUN: xlac-opt %s --test-equivalence='passes=expand-types tolerance=1e-14 extremes=true' | FileCheck %s

// No wider type holds the squares of these parts, so they are scaled.
// CHECK-LABEL: @overflow_and_branch_cuts(
// CHECK-NOT: f32
// CHECK: core.binary atan2
func.func @overflow_and_branch_cuts(%z: tensor<1024xcomplex<f64>>) -> (tensor<1024xf64>, tensor<1024xcomplex<f64>>, tensor<1024xcomplex<f64>>) {
  %abs = core.unary abs %z : tensor<1024xcomplex<f64>> -> tensor<1024xf64>
  %sqrt = core.unary sqrt %z : tensor<1024xcomplex<f64>> -> tensor<1024xcomplex<f64>>
  %log = core.unary log %z : tensor<1024xcomplex<f64>> -> tensor<1024xcomplex<f64>>
  return %abs, %sqrt, %log : tensor<1024xf64>, tensor<1024xcomplex<f64>>, tensor<1024xcomplex<f64>>
}

// Large, small, zero and infinite divisors.
// CHECK-LABEL: @division(
// CHECK: core.binary complex
func.func @division() -> tensor<6xcomplex<f64>> {
  %x = core.constant dense<[(3.0e300, 4.0e300), (3.0e-300, 4.0e-300), (3.0e-150, 0.0), (1.0e300, 1.0), (1.0, -1.0), (1.0, 1.0)]> : tensor<6xcomplex<f64>>
  %y = core.constant dense<[(1.0e300, 2.0e300), (1.0e-300, 2.0e-300), (0.0, 1.0e-307), (1.0e130, 0.0), (0.0, 0.0), (0x7FF0000000000000, 1.0)]> : tensor<6xcomplex<f64>>
  %r = core.binary div %x, %y : tensor<6xcomplex<f64>> -> tensor<6xcomplex<f64>>
  return %r : tensor<6xcomplex<f64>>
}

// CHECK-LABEL: @between_widths(
// CHECK: core.convert {{.*}} -> tensor<8xf32>
func.func @between_widths(%z: tensor<8xcomplex<f64>>, %w: tensor<8xcomplex<f32>>) -> (tensor<8xcomplex<f32>>, tensor<8xcomplex<f64>>) {
  %narrow = core.convert %z : tensor<8xcomplex<f64>> -> tensor<8xcomplex<f32>>
  %wide = core.convert %w : tensor<8xcomplex<f32>> -> tensor<8xcomplex<f64>>
  return %narrow, %wide : tensor<8xcomplex<f32>>, tensor<8xcomplex<f64>>
}
