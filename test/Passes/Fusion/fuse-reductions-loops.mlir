// RUN: xlac-opt %s --fuse --fuse-reductions=merge-loops | FileCheck %s
// RUN: xlac-opt %s --fuse --fuse-reductions | FileCheck %s --check-prefix=APART
// RUN: xlac verify %s --backend cuda-sim

// With merge-loops, a loop joins the one whose result it reads in order, but not one that it reads backwards.

// CHECK: core.fusion loop
// CHECK: core.unary tanh
// CHECK-NEXT: core.unary exp
// CHECK: core.fusion loop
// CHECK: core.slice
// APART-COUNT-3: core.fusion loop
!t = tensor<256xf32>
func.func @main(%x: !t) -> (!t, !t, !t) {
  %a = core.unary tanh %x : !t -> !t
  %b = core.unary exp %a : !t -> !t
  %c = core.slice %b starts [255] strides [-1] : !t -> !t
  return %a, %b, %c : !t, !t, !t
}
