// RUN: xlac-opt %s --fuse --lift-constants=min-variants=2 | FileCheck %s
// RUN: xlac-opt %s --fuse --lift-constants='min-variants=2 all-kinds' | FileCheck %s --check-prefix=ALL

// CHECK-COUNT-2: core.fusion reduction(%arg0) :
// ALL-COUNT-2: core.fusion reduction(%arg0, %{{.*}}) :
func.func @main(%x: tensor<8xf32>) -> (tensor<f32>, tensor<f32>) {
  %two = core.constant dense<2.0> : tensor<8xf32>
  %three = core.constant dense<3.0> : tensor<8xf32>
  %0 = core.binary mul %x, %two : tensor<8xf32> -> tensor<8xf32>
  %1 = core.reduce sum %0 dims [0] : tensor<8xf32> -> tensor<f32>
  %2 = core.binary mul %x, %three : tensor<8xf32> -> tensor<8xf32>
  %3 = core.reduce sum %2 dims [0] : tensor<8xf32> -> tensor<f32>
  return %1, %3 : tensor<f32>, tensor<f32>
}
