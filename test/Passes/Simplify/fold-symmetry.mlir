// RUN: %python %S/Inputs/expand_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=fold-symmetry tolerance=1e-5' | FileCheck %s
// RUN: sed 's/attributes {core.fast_math}//' %t.mlir | xlac-opt --fold-symmetry | FileCheck %s --check-prefix=DEFAULT

// DEFAULT: @beside_other_features(
// DEFAULT-NOT: core.gather

module attributes {core.fast_math} {

// CHECK-LABEL: @beside_other_features(
// CHECK: %[[UPPER:.*]] = core.constant dense<[0, 1, 2, 4, 5, 8]>
// CHECK: %[[PAIRS:.*]] = core.gather %{{.*}}, %[[UPPER]] axis 1
// CHECK: core.concat %arg1, %[[PAIRS]], %arg1 axis 1
// CHECK: core.dot {{.*}} : tensor<2x10xf32>, tensor<10x64xf32>
func.func @beside_other_features(%x: tensor<2x3x4xf32>, %y: tensor<2x2xf32>) -> tensor<2x64xf32> {
  %w = core.constant dense<@WEIGHTS 13@> : tensor<13x64xf32>
  %t = core.transpose %x [0, 2, 1] : tensor<2x3x4xf32> -> tensor<2x4x3xf32>
  %g = core.dot %x, %t : tensor<2x3x4xf32>, tensor<2x4x3xf32> -> tensor<2x3x3xf32>
  %f = core.reshape %g : tensor<2x3x3xf32> -> tensor<2x9xf32>
  %c = core.concat %y, %f, %y axis 1 : tensor<2x2xf32>, tensor<2x9xf32>, tensor<2x2xf32> -> tensor<2x13xf32>
  %r = core.dot %c, %w : tensor<2x13xf32>, tensor<13x64xf32> -> tensor<2x64xf32>
  return %r : tensor<2x64xf32>
}

// CHECK-LABEL: @transposed_first(
// CHECK: core.dot {{.*}} : tensor<1x3xf64>, tensor<3x64xf64>
func.func @transposed_first(%x: tensor<5x2xf64>, %y: tensor<5x2xf64>) -> tensor<1x64xf64> {
  %w = core.constant dense<@WEIGHTS 4@> : tensor<4x64xf64>
  %t = core.transpose %x [1, 0] : tensor<5x2xf64> -> tensor<2x5xf64>
  %g = core.dot %t, %x : tensor<2x5xf64>, tensor<5x2xf64> -> tensor<2x2xf64>
  %f = core.reshape %g : tensor<2x2xf64> -> tensor<1x4xf64>
  %r = core.dot %f, %w : tensor<1x4xf64>, tensor<4x64xf64> -> tensor<1x64xf64>
  return %r : tensor<1x64xf64>
}

// CHECK-LABEL: @two_matrices(
// CHECK-NOT: core.gather
// CHECK: return
func.func @two_matrices(%x: tensor<5x2xf32>, %y: tensor<5x2xf32>) -> tensor<1x64xf32> {
  %w = core.constant dense<@WEIGHTS 4@> : tensor<4x64xf32>
  %t = core.transpose %x [1, 0] : tensor<5x2xf32> -> tensor<2x5xf32>
  %g = core.dot %t, %y : tensor<2x5xf32>, tensor<5x2xf32> -> tensor<2x2xf32>
  %f = core.reshape %g : tensor<2x2xf32> -> tensor<1x4xf32>
  %r = core.dot %f, %w : tensor<1x4xf32>, tensor<4x64xf32> -> tensor<1x64xf32>
  return %r : tensor<1x64xf32>
}

// CHECK-LABEL: @half_a_matrix_in_a_row(
// CHECK-NOT: core.gather
// CHECK: return
func.func @half_a_matrix_in_a_row(%x: tensor<5x2xf32>, %y: tensor<5x2xf32>) -> tensor<2x64xf32> {
  %w = core.constant dense<@WEIGHTS 2@> : tensor<2x64xf32>
  %t = core.transpose %x [1, 0] : tensor<5x2xf32> -> tensor<2x5xf32>
  %g = core.dot %t, %x : tensor<2x5xf32>, tensor<5x2xf32> -> tensor<2x2xf32>
  %f = core.reshape %g : tensor<2x2xf32> -> tensor<2x2xf32>
  %r = core.dot %f, %w : tensor<2x2xf32>, tensor<2x64xf32> -> tensor<2x64xf32>
  return %r : tensor<2x64xf32>
}

}
