// A variable that starts as a splat is stored as one element. It and its neighbours get their values whole.

// RUN: xlac run %s | FileCheck %s
// CHECK: = 7 7 7 7 7 7 7 7 7 7 7
// CHECK: = 1 2 3

func.func @main() -> (tensor<11xi16>, tensor<3xi32>) {
  %splat = core.variable 0 dense<7> : tensor<11xi16>
  %list = core.variable 1 dense<[1, 2, 3]> : tensor<3xi32>
  %0 = core.unary neg %splat : tensor<11xi16> -> tensor<11xi16>
  %1 = core.unary neg %list : tensor<3xi32> -> tensor<3xi32>
  core.assign %splat, %0 : tensor<11xi16>, tensor<11xi16>
  core.assign %list, %1 : tensor<3xi32>, tensor<3xi32>
  return %splat, %list : tensor<11xi16>, tensor<3xi32>
}
