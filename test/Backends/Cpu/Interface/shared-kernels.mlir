// Kernels that differ only in buffers, locations and messages share their code.

// RUN: xlac %s --disable-pass fuse-reductions -o %t.ll
// RUN: FileCheck %s --implicit-check-not='define internal void @kernel' < %t.ll

// CHECK: node 'a': first\00node 'b': second\00
// CHECK-COUNT-3: define internal void @kernel

func.func @main(%x: tensor<1000000xf32>, %y: tensor<1000000xf32>, %p: tensor<i1>, %q: tensor<i1>) -> (tensor<1000000xf32>, tensor<1000000xf32>, tensor<1000000xf32>) {
  core.check %p, "first" : tensor<i1> loc("a")
  %a = core.slice %x starts [999999] strides [-1] : tensor<1000000xf32> -> tensor<1000000xf32>
  %b = core.slice %y starts [999999] strides [-1] : tensor<1000000xf32> -> tensor<1000000xf32>
  %c = core.unary abs %y : tensor<1000000xf32> -> tensor<1000000xf32>
  core.check %q, "second" : tensor<i1> loc("b")
  return %a, %b, %c : tensor<1000000xf32>, tensor<1000000xf32>, tensor<1000000xf32>
}
