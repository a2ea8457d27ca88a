// Outputs that the cache could not keep are stored past it.
// RUN: xlac %s --triple x86_64-linux-gnu --cpu x86-64-v3 -o %t.s
// RUN: FileCheck %s < %t.s
// RUN: xlac verify %s

// CHECK: prefetcht1
// CHECK: vmovntps
// CHECK: {{lock|mfence}}
func.func @main(%x: tensor<5000003xf32>) -> tensor<5000003xf32> {
  %0 = core.binary mul %x, %x : tensor<5000003xf32> -> tensor<5000003xf32>
  return %0 : tensor<5000003xf32>
}
