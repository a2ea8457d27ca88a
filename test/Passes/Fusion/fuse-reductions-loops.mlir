// RUN: xlac-opt %s --fuse --fuse-reductions=merge-loops | FileCheck %s
// RUN: xlac verify %s --backend cuda-sim

// On a GPU, a loop joins the one whose result it reads in order, but not one that it reads backwards.

// CHECK: core.fusion loop
// CHECK: core.unary tanh
// CHECK-NEXT: core.unary exp
// CHECK: core.fusion loop
// CHECK: core.slice
!t = tensor<256xf32>
module attributes {core.target = {gpu = 1}} {
func.func @main(%x: !t) -> (!t, !t, !t) {
  %a = core.unary tanh %x : !t -> !t
  %b = core.unary exp %a : !t -> !t
  %c = core.slice %b starts [255] strides [-1] : !t -> !t
  return %a, %b, %c : !t, !t, !t
}
}
