// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Any scalar is a condition.
// CHECK-LABEL: func.func @main
// CHECK: core.convert %arg0 : tensor<i32> -> tensor<i1>
// CHECK: core.if %0
// CHECK-NEXT: core.unary neg %arg1
// CHECK-NEXT: core.yield
// CHECK-NEXT: else
// CHECK-NEXT: core.yield %arg1
// CHECK-NOT: graph.func
graph.func @main attributes {feeds = ["c", "x"], feed_types = [tensor<i32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%c: !graph.tensor, %x: !graph.tensor):
  %out:2 = graph.node "StatelessIf"(%c, %x) {then_branch = @negate, else_branch = @same} -> 1
  graph.return(%out#0)
}
graph.func @negate {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Neg"(%x) {} -> 1
  graph.return(%out#0)
}
graph.func @same {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Identity"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// The branch that a constant rules out is never looked at.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: core.unary neg %arg0
// CHECK-NEXT: return
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %out:2 = graph.node "If"(%c0#0, %x) {then_branch = @unknown, else_branch = @negate} -> 1
  graph.return(%out#0)
}
graph.func @unknown {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Frobnicate"(%x) {} -> 1
  graph.return(%out#0)
}
graph.func @negate {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Neg"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["c", "x"], feed_types = [tensor<i1>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%c: !graph.tensor, %x: !graph.tensor):
  // expected-error @below {{If gives f32[2] or f32[] as result 0, but needs one type and rank}}
  %out:2 = graph.node "If"(%c, %x) {then_branch = @same, else_branch = @total} -> 1
  graph.return(%out#0)
}
graph.func @same {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Identity"(%x) {} -> 1
  graph.return(%out#0)
}
graph.func @total {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "L2Loss"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{PartitionedCall calls 'absent', which is not in the graph's library}}
  %out:2 = graph.node "PartitionedCall"(%x) {f = @absent} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{PartitionedCall passes 2 argument(s) to 'same', which takes 1}}
  %out:2 = graph.node "PartitionedCall"(%x, %x) {f = @same} -> 1
  graph.return(%out#0)
}
graph.func @same {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Identity"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  %ran = graph.node "PartitionedCall"() {f = @again} -> 0
  graph.return() after(%ran)
}
graph.func @again {
  // expected-error @below {{calls 'again' from within itself; recursion is not supported}}
  %ran = graph.node "PartitionedCall"() {f = @again} -> 0
  graph.return() after(%ran)
}

// -----

// As an unsigned number, a negative index takes the last branch too.
// CHECK-LABEL: func.func @main
// CHECK: core.convert %arg0 : tensor<i32> -> tensor<ui32>
// CHECK: core.if
// CHECK-NEXT: core.yield %arg1
// CHECK: core.if
// CHECK-NEXT: core.unary neg
// CHECK: core.yield %arg1
graph.func @main attributes {feeds = ["index", "x"], feed_types = [tensor<i32>, tensor<2xf32>], fetches = ["out0"]} {
^bb0(%index: !graph.tensor, %x: !graph.tensor):
  %y, %y.ran = graph.node "Case"(%index, %x) {branches = [@same, @negate, @same]} -> 1
  graph.return(%y)
}
graph.func @same {
^bb0(%x: !graph.tensor):
  graph.return(%x)
}
graph.func @negate {
^bb0(%x: !graph.tensor):
  %y, %y.ran = graph.node "Neg"(%x) {} -> 1
  graph.return(%y)
}

// -----

// A size on which the branches agree stays known.
// CHECK-LABEL: func.func @main
// CHECK: core.broadcast {{.*}} -> tensor<2xi1>
graph.func @main attributes {feeds = ["c", "x"], feed_types = [tensor<i1>, tensor<2xf32>], fetches = ["out0"]} {
^bb0(%c: !graph.tensor, %x: !graph.tensor):
  %size, %size.ran = graph.node "If"(%c, %x) {then_branch = @measure, else_branch = @measure} -> 1
  %y, %y.ran = graph.node "Fill"(%size, %c) {} -> 1
  graph.return(%y)
}
graph.func @measure {
^bb0(%x: !graph.tensor):
  %size, %size.ran = graph.node "Shape"(%x) {} -> 1
  graph.return(%size)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.check %arg0, "too big"
graph.func @main attributes {feeds = ["c"], feed_types = [tensor<i1>], fetches = []} {
^bb0(%c: !graph.tensor):
  %check.ran = graph.node "Assert"(%c) {_message = "too big"} -> 0
  graph.return() after(%check.ran)
}

// -----

// A constant that cannot be read may be passed on, but not computed on.
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %big, %ran = graph.node "Const"() {dtype = !graph.opaque<"DT_FLOAT8_E5M2">, value = #graph.invalid<"no such type">} -> 1 loc("big")
  %same, %same.ran = graph.node "Identity"(%big) {T = !graph.opaque<"DT_FLOAT8_E5M2">} -> 1
  // expected-error @below {{Neg needs a tensor for its input 'x', but has the constant 'big', of the unsupported type DT_FLOAT8_E5M2}}
  %y, %y.ran = graph.node "Neg"(%same) {} -> 1
  graph.return(%y)
}
