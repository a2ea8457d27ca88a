// Three vectors of pixels have the same colours in the same lanes as the three before.
// RUN: xlac %s --triple x86_64-linux-gnu --cpu x86-64-v3 -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: xlac verify %s --threads 2

// CHECK: fsub <24 x float>
func.func @main(%x: tensor<2x61x59x3xf32>, %mean: tensor<2x3xf32>) -> tensor<2x61x59x3xf32> {
  %0 = core.broadcast %mean dims [0, 3] : tensor<2x3xf32> -> tensor<2x61x59x3xf32>
  %1 = core.binary sub %x, %0 : tensor<2x61x59x3xf32> -> tensor<2x61x59x3xf32>
  return %1 : tensor<2x61x59x3xf32>
}
