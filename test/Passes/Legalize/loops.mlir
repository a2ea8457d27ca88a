// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// What the body returns unchanged is not carried, so it can be a size.
// CHECK-LABEL: func.func @main
// CHECK: core.while({{.*}}) : (tensor<i1>, tensor<i32>, tensor<4xf32>) ->
// CHECK: core.reshape {{.*}} -> tensor<2x2xf32>
// CHECK: core.compare lt %{{.*}}, %arg0
// CHECK-NEXT: core.yield
// CHECK-NOT: core.while
graph.func @main attributes {feeds = ["n", "x"], feed_types = [tensor<i32>, tensor<4xf32>], fetches = ["out0"]} {
^bb0(%n: !graph.tensor, %x: !graph.tensor):
  %zero, %zero.ran = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %shape, %shape.ran = graph.node "Const"() {value = dense<2> : tensor<2xi32>} -> 1
  %i, %limit, %size, %y, %i.ran = graph.node "While"(%zero, %n, %shape, %x) {cond = @below, body = @step} -> 4
  graph.return(%y)
}
graph.func @below {
^bb0(%i: !graph.tensor, %n: !graph.tensor, %shape: !graph.tensor, %x: !graph.tensor):
  %less, %less.ran = graph.node "Less"(%i, %n) {} -> 1
  graph.return(%less)
}
graph.func @step {
^bb0(%i: !graph.tensor, %n: !graph.tensor, %shape: !graph.tensor, %x: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next, %next.ran = graph.node "AddV2"(%i, %one) {} -> 1
  %matrix, %matrix.ran = graph.node "Reshape"(%x, %shape) {} -> 1
  %product, %product.ran = graph.node "MatMul"(%matrix, %matrix) {} -> 1
  %flat, %flat.ran = graph.node "Shape"(%x) {} -> 1
  %y, %y.ran = graph.node "Reshape"(%product, %flat) {} -> 1
  %same, %same.ran = graph.node "Identity"(%shape) {} -> 1
  graph.return(%next, %n, %same, %y)
}

// -----

// A value is carried even if the first round leaves it alone. The result of a
// loop on constants can be a size.
// CHECK-LABEL: func.func @main() -> (tensor<3xi32>
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %zero, %zero.ran = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %i, %late, %i.ran = graph.node "While"(%zero, %zero) {cond = @below, body = @step} -> 2
  %size, %size.ran = graph.node "Pack"(%late) {} -> 1
  %y, %y.ran = graph.node "Fill"(%size, %zero) {} -> 1
  graph.return(%y)
}
graph.func @below {
^bb0(%i: !graph.tensor, %late: !graph.tensor):
  %three, %three.ran = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %less, %less.ran = graph.node "Less"(%i, %three) {} -> 1
  graph.return(%less)
}
graph.func @step {
^bb0(%i: !graph.tensor, %late: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next, %next.ran = graph.node "AddV2"(%i, %one) {} -> 1
  %sum, %sum.ran = graph.node "AddV2"(%late, %i) {} -> 1
  graph.return(%next, %sum)
}

// -----

// The body of a loop of no rounds is never looked at.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: return %arg0
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  %y, %y.ran = graph.node "While"(%x) {cond = @never, body = @absent} -> 1
  graph.return(%y)
}
graph.func @never {
^bb0(%x: !graph.tensor):
  %no, %no.ran = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  graph.return(%no)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  %start, %start.ran = graph.node "ZerosLike"(%x) {} -> 1 loc("start")
  // expected-remark @below {{to compile the part before the error, use --fetch start}}
  // expected-error @below {{While changes 'start' from f32[2] to f32[2,2], but a value must keep its type and rank}}
  %y, %y.ran = graph.node "While"(%start) {cond = @always, body = @grow} -> 1
  graph.return(%y)
}
graph.func @always {
^bb0(%x: !graph.tensor):
  %yes, %yes.ran = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  graph.return(%yes)
}
graph.func @grow {
^bb0(%x: !graph.tensor):
  %y, %y.ran = graph.node "Pack"(%x, %x) {} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1xi32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<1xi32>} -> 1
  %y, %y.ran = graph.node "While"(%one) {cond = @always, body = @step} -> 1
  graph.return(%y)
}
graph.func @always {
^bb0(%size: !graph.tensor):
  %yes, %yes.ran = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  graph.return(%yes)
}
graph.func @step {
^bb0(%size: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  // expected-error @below {{but that changes from round to round of the loop}}
  %ones, %ones.ran = graph.node "Fill"(%size, %one) {} -> 1
  %next, %next.ran = graph.node "AddV2"(%size, %size) {} -> 1
  graph.return(%next)
}

// -----

// Feeds keep their names beside the arguments of a loop.
graph.func @main attributes {feeds = ["c", "n"], feed_types = [tensor<i1>, tensor<1xi32>], fetches = ["out0"]} {
^bb0(%c: !graph.tensor, %n: !graph.tensor):
  %zero, %zero.ran = graph.node "Const"() {value = dense<0> : tensor<1xi32>} -> 1
  %yes, %yes.ran = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  %size, %go, %size.ran = graph.node "While"(%zero, %yes) {cond = @going, body = @once} -> 2
  %sum, %sum.ran = graph.node "AddV2"(%size, %n) {} -> 1
  // expected-error @below {{depends on the value of the feed 'n'; fix it with --const n=VALUE}}
  %y, %y.ran = graph.node "Fill"(%sum, %c) {} -> 1
  graph.return(%y)
}
graph.func @going {
^bb0(%size: !graph.tensor, %go: !graph.tensor):
  graph.return(%go)
}
graph.func @once {
^bb0(%size: !graph.tensor, %go: !graph.tensor):
  %no, %no.ran = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  graph.return(%size, %no)
}

// -----

// A loop that never ends does not hang the compiler.
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %y, %y.ran = graph.node "While"(%one) {cond = @always, body = @negate} -> 1
  %size, %size.ran = graph.node "Pack"(%y) {} -> 1
  // expected-error @below {{or too long a loop}}
  %ones, %ones.ran = graph.node "Fill"(%size, %one) {} -> 1
  graph.return(%ones)
}
graph.func @always {
^bb0(%x: !graph.tensor):
  %yes, %yes.ran = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  graph.return(%yes)
}
graph.func @negate {
^bb0(%x: !graph.tensor):
  %y, %y.ran = graph.node "Neg"(%x) {} -> 1
  graph.return(%y)
}

// -----

// A Squeeze without axes does not unroll a loop that holds another.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.binary mul
// CHECK-COUNT-2: core.while
// CHECK: core.binary mul
// CHECK-NOT: core.binary mul
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %zero:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %start:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %loop:3 = graph.node "While"(%zero#0, %start#0) {cond = @twice, body = @outer} -> 2
  %out:2 = graph.node "AddV2"(%x, %loop#1) {} -> 1
  graph.return(%out#0)
}
graph.func @twice {
^bb0(%i: !graph.tensor, %x: !graph.tensor):
  %two:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  %less:2 = graph.node "Less"(%i, %two#0) {} -> 1
  graph.return(%less#0)
}
graph.func @outer {
^bb0(%i: !graph.tensor, %x: !graph.tensor):
  %zero:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %one:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next:2 = graph.node "AddV2"(%i, %one#0) {} -> 1
  %loop:3 = graph.node "While"(%zero#0, %x) {cond = @twice, body = @inner} -> 2
  %y:2 = graph.node "Squeeze"(%loop#1) {} -> 1
  graph.return(%next#0, %y#0)
}
graph.func @inner {
^bb0(%i: !graph.tensor, %x: !graph.tensor):
  %one:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next:2 = graph.node "AddV2"(%i, %one#0) {} -> 1
  %square:2 = graph.node "Mul"(%x, %x) {} -> 1
  %y:2 = graph.node "Squeeze"(%square#0) {} -> 1
  graph.return(%next#0, %y#0)
}
