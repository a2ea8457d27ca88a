// RUN: xlac-opt %s --split-concats=max-inputs=3 | FileCheck %s

// CHECK-LABEL: func @wide
// CHECK-NEXT: %[[AB:.*]] = core.concat %arg0, %arg1 axis 0
// CHECK-NEXT: %[[BA:.*]] = core.concat %arg1, %arg0 axis 0
// CHECK-NEXT: core.concat %[[AB]], %[[BA]], %arg1 axis 0 {{.*}} -> tensor<8xf32>
func.func @wide(%a: tensor<1xf32>, %b: tensor<2xf32>) -> tensor<8xf32> {
  %0 = core.concat %a, %b, %b, %a, %b axis 0
      : tensor<1xf32>, tensor<2xf32>, tensor<2xf32>, tensor<1xf32>, tensor<2xf32> -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: func @narrow
// CHECK-NEXT: core.concat %arg0, %arg0, %arg0 axis 0
func.func @narrow(%a: tensor<1xf32>) -> tensor<3xf32> {
  %0 = core.concat %a, %a, %a axis 0 : tensor<1xf32>, tensor<1xf32>, tensor<1xf32> -> tensor<3xf32>
  return %0 : tensor<3xf32>
}
