// RUN: xlac bench %s --backend cuda-sim --seconds 0 --profile | FileCheck %s
// RUN: xlac bench %s --backend cuda-sim --seconds 0 --profile --precision tf32 | FileCheck %s

// A product has no excess. A slice that takes every eighth element reads eight times the sectors that it needs,
// and writes just those that it needs.
// CHECK: sectors passes
// CHECK-DAG: 1.00x 1.00x contraction
// CHECK-DAG: 4.50x 1.00x loop

func.func @main(%x: tensor<256x128xf32>, %y: tensor<128x512xf32>, %z: tensor<32768xf32>)
    -> (tensor<256x512xf32>, tensor<4096xf32>) {
  %0 = core.dot %x, %y : tensor<256x128xf32>, tensor<128x512xf32> -> tensor<256x512xf32>
  %1 = core.slice %z starts [0] strides [8] : tensor<32768xf32> -> tensor<4096xf32>
  return %0, %1 : tensor<256x512xf32>, tensor<4096xf32>
}
