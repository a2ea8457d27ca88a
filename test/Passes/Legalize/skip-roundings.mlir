// RUN: xlac-opt %s --legalize --skip-roundings --split-input-file | FileCheck %s

// The softmax comes from a call and has another reader, which keeps it.
// CHECK-LABEL: func.func @main
// CHECK: %[[SHIFTED:.*]] = core.binary sub %arg0
// CHECK: %[[SUMS:.*]] = core.reduce sum
// CHECK: %[[SOFTMAX:.*]] = core.binary mul
// CHECK-NEXT: %[[LOG:.*]] = core.unary log %[[SUMS]]
// CHECK-NEXT: %[[WIDE:.*]] = core.broadcast %[[LOG]]
// CHECK-NEXT: %[[RESULT:.*]] = core.binary sub %[[SHIFTED]], %[[WIDE]]
// CHECK-NEXT: return %[[RESULT]], %[[SOFTMAX]]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x5xf32>], fetches = ["log", "p"]} {
^bb0(%x: !graph.tensor):
  %p:2 = graph.node "PartitionedCall"(%x) {f = @softmax} -> 1
  %log:2 = graph.node "Log"(%p#0) {} -> 1
  graph.return(%log#0, %p#0)
}
graph.func @softmax {
^bb0(%x: !graph.tensor):
  %p:2 = graph.node "Softmax"(%x) {} -> 1
  %out:2 = graph.node "Identity"(%p#0) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-NOT: core.binary div
// CHECK: core.unary log {{.*}} -> tensor<f32>
// CHECK: %[[RESULT:.*]] = core.binary sub
// CHECK-NEXT: core.convert %[[RESULT]] : tensor<5xf32> -> tensor<5xf16>
// CHECK-NEXT: return
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xf16>], fetches = ["log"]} {
^bb0(%x: !graph.tensor):
  %p:2 = graph.node "Softmax"(%x) {} -> 1
  %log:2 = graph.node "Log"(%p#0) {} -> 1
  graph.return(%log#0)
}

// -----

!t = tensor<2xf32>

// CHECK-LABEL: @formulas(
// CHECK-NEXT: %[[LOG:.*]] = core.unary log1p %arg0
// CHECK-NEXT: %[[EXP:.*]] = core.unary expm1 %arg0
// CHECK-NEXT: return %[[LOG]], %[[EXP]], %arg0
func.func @formulas(%x: !t) -> (!t, !t, !t) {
  %integer = core.constant dense<1> : tensor<i32>
  %one = core.convert %integer : tensor<i32> -> tensor<f32>
  %ones = core.broadcast %one dims [] : tensor<f32> -> !t
  %sum = core.binary add %ones, %x : !t -> !t
  %log = core.unary log %sum : !t -> !t
  %power = core.unary exp %x : !t -> !t
  %excess = core.binary sub %power, %ones : !t -> !t
  %inverse = core.binary div %ones, %x : !t -> !t
  %back = core.binary div %ones, %inverse : !t -> !t
  return %log, %excess, %back : !t, !t, !t
}

// CHECK-LABEL: @other_numbers(
// CHECK: core.unary log %
// CHECK: core.binary sub
// CHECK-COUNT-2: core.binary div
func.func @other_numbers(%x: !t) -> (!t, !t, !t) {
  %ones = core.constant dense<1.0> : !t
  %mixed = core.constant dense<[1.0, 2.0]> : !t
  %sum = core.binary add %x, %mixed : !t -> !t
  %log = core.unary log %sum : !t -> !t
  %power = core.unary exp %x : !t -> !t
  %excess = core.binary sub %power, %x : !t -> !t
  %inverse = core.binary div %ones, %x : !t -> !t
  %back = core.binary div %mixed, %inverse : !t -> !t
  return %log, %excess, %back : !t, !t, !t
}

// CHECK-LABEL: @search(
// CHECK-NEXT: core.reduce argmin %arg0
// CHECK-NEXT: return
func.func @search(%x: !t) -> tensor<i32> {
  %negated = core.unary neg %x : !t -> !t
  %p = core.unary logistic %negated : !t -> !t
  %best = core.reduce argmax %p dims [0] : !t -> tensor<i32>
  return %best : tensor<i32>
}

// The ties of a floor are real, and a result that is returned must agree with the position.
// CHECK-LABEL: @ties(
// CHECK-NEXT: %[[FLOOR:.*]] = core.unary floor
// CHECK-NEXT: core.reduce argmax %[[FLOOR]]
// CHECK-NEXT: %[[P:.*]] = core.unary logistic
// CHECK-NEXT: core.reduce argmax %[[P]]
func.func @ties(%x: !t) -> (tensor<i32>, tensor<i32>, !t) {
  %floor = core.unary floor %x : !t -> !t
  %first = core.reduce argmax %floor dims [0] : !t -> tensor<i32>
  %p = core.unary logistic %x : !t -> !t
  %second = core.reduce argmax %p dims [0] : !t -> tensor<i32>
  return %first, %second, %p : tensor<i32>, tensor<i32>, !t
}
