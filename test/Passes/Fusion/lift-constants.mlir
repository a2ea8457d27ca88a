// RUN: xlac-opt %s --fuse --lift-constants=min-variants=2 | FileCheck %s
// RUN: xlac-opt %s --fuse --lift-constants=min-variants=3 | FileCheck %s --check-prefix=FEW

// The factor varies and leaves the kernels. The offset does not, and stays.
// CHECK:      %[[TWO:.*]] = core.constant dense<2.{{0*}}e+00> : tensor<f32>
// CHECK-NEXT: core.fusion loop(%arg0, %[[TWO]])
// CHECK-DAG:  core.constant dense<1.{{0*}}e+00> : tensor<8xf32>
// CHECK-DAG:  core.broadcast {{.*}} tensor<f32> -> tensor<8xf32>
// CHECK:      %[[THREE:.*]] = core.constant dense<3.{{0*}}e+00> : tensor<f32>
// CHECK-NEXT: core.fusion loop(%arg0, %[[THREE]])
// FEW-COUNT-2: core.fusion loop(%arg0) :
func.func @main(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<8xf32>) {
  %one = core.constant dense<1.0> : tensor<8xf32>
  %two = core.constant dense<2.0> : tensor<8xf32>
  %three = core.constant dense<3.0> : tensor<8xf32>
  %0 = core.binary mul %x, %two : tensor<8xf32> -> tensor<8xf32>
  %1 = core.binary add %0, %one : tensor<8xf32> -> tensor<8xf32>
  %2 = core.binary mul %x, %three : tensor<8xf32> -> tensor<8xf32>
  %3 = core.binary add %2, %one : tensor<8xf32> -> tensor<8xf32>
  return %1, %3 : tensor<8xf32>, tensor<8xf32>
}
