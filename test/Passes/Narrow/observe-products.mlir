// RUN: xlac-opt %s --observe-products -o %t.mlir && FileCheck %s < %t.mlir
// RUN: xlac run %t.mlir --backend interpreter | FileCheck %s --check-prefix=VALUES

// Only the first product has weights, is of f32 and is outside of branches.
// CHECK: func.func @main() -> (tensor<5x2xf32> {core.name = "{{.*}}f32[2,2] {{.*}}"})
// CHECK-NOT: core.dot

// The least, the greatest, the sum, the sum of squares and the count of the finite elements of each channel.
// VALUES: f32[5,2] = -3 2 1 4 -2 6 10 20 2 2
func.func @main() -> (tensor<3x2xf32>, tensor<3x2xi32>) {
  %x = core.constant dense<[[1.0, 2.0], [0x7FC00000, 4.0], [-3.0, 0x7F800000]]> : tensor<3x2xf32>
  %w = core.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %0 = core.dot %x, %w : tensor<3x2xf32>, tensor<2x2xf32> -> tensor<3x2xf32>
  %computed = core.unary exp %w : tensor<2x2xf32> -> tensor<2x2xf32>
  %1 = core.dot %0, %computed : tensor<3x2xf32>, tensor<2x2xf32> -> tensor<3x2xf32>
  %true = core.constant dense<true> : tensor<i1>
  %2 = core.if %true : (tensor<i1>) -> tensor<3x2xf32> {
    %inner = core.dot %1, %w : tensor<3x2xf32>, tensor<2x2xf32> -> tensor<3x2xf32>
    core.yield %inner : tensor<3x2xf32>
  } else {
    core.yield %1 : tensor<3x2xf32>
  }
  %i = core.iota axis 0 : tensor<3x2xi32>
  %v = core.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %3 = core.dot %i, %v : tensor<3x2xi32>, tensor<2x2xi32> -> tensor<3x2xi32>
  return %2, %3 : tensor<3x2xf32>, tensor<3x2xi32>
}
