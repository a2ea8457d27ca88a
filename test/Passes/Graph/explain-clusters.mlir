// RUN: not xlac-opt %s --split-input-file --explain-clusters -o /dev/null 2>%t | FileCheck %s --match-full-lines
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: not xlac-opt %s --split-input-file --explain-clusters=min-size=2 -o /dev/null | FileCheck %s --check-prefix=SMALL

// Nodes without an edge between them merge too. Constants are in no cluster.
// CHECK: cluster 0: a apart
// CHECK-NEXT: cluster 1: c
// CHECK-NEXT: outside b: Foo is not supported
// CHECK-NEXT: between a and c: a path between them runs through 'b'
// SMALL: cluster 0: a apart
// SMALL: outside c: its cluster has a size of 1, and the least is 2
// SMALL-NOT: between a and c
graph.func @main {
^bb0(%x: !graph.tensor):
  %k, %0 = graph.node "Const"() {} -> 1 loc("k")
  %a, %1 = graph.node "Mul"(%x, %k) {} -> 1 loc("a")
  %p, %2 = graph.node "Neg"(%x) {} -> 1 loc("apart")
  %b, %3 = graph.node "Foo"(%a, %p) {} -> 1 loc("b")
  %c, %4 = graph.node "AddN"(%a, %b, %k) {} -> 1 loc("c")
  graph.return (%c)
}

// -----

// SMALL: cluster 0: left plain
// CHECK-NEXT: cluster 0: left plain
// CHECK-NEXT: cluster 1: right
// CHECK-NEXT: outside refused: its _XlaCompile is false
// CHECK-NEXT: between plain and right: their _XlaScope differs: 'one' and 'two'
graph.func @main {
^bb0(%x: !graph.tensor):
  %a, %0 = graph.node "Neg"(%x) {_XlaScope = "one"} -> 1 loc("left")
  %b, %1 = graph.node "Neg"(%a) {} -> 1 loc("plain")
  %c, %2 = graph.node "Neg"(%b) {_XlaScope = "two"} -> 1 loc("right")
  %d, %3 = graph.node "Neg"(%c) {_XlaCompile = false} -> 1 loc("refused")
  graph.return (%d)
}

// -----

// What follows the Merge is as live as what comes before the Switch.
// CHECK-NEXT: cluster 0: before
// CHECK-NEXT: cluster 1: else
// CHECK-NEXT: cluster 2: then both
// CHECK-NEXT: cluster 3: after
// CHECK-NEXT: outside switch: it is TF1 control flow
// CHECK-NEXT: outside merge: it is TF1 control flow
// CHECK-NEXT: between before and both: they run under different conditions
// CHECK-NEXT: between before and after: a path between them runs through '{{.*}}'
graph.func @main {
^bb0(%x: !graph.tensor, %p: !graph.tensor):
  %a, %0 = graph.node "Neg"(%x) {} -> 1 loc("before")
  %f, %t, %1 = graph.node "Switch"(%x, %p) {} -> 2 loc("switch")
  %e, %2 = graph.node "Abs"(%f) {} -> 1 loc("else")
  %n, %3 = graph.node "Neg"(%t) {} -> 1 loc("then")
  %b, %4 = graph.node "Mul"(%n, %a) {} -> 1 loc("both")
  %m, %5 = graph.node "Merge"(%e, %b) {} -> 1 loc("merge")
  %y, %6 = graph.node "Mul"(%m, %a) {} -> 1 loc("after")
  graph.return (%y)
}

// -----

// The read and the write of `count` would be in two clusters.
// CHECK-NEXT: cluster 0: scaled
// CHECK-NEXT: outside foo: Foo is not supported
// CHECK-NEXT: outside count: the uses of the variable 'count' are not in one cluster
// CHECK-DAG: outside read: the uses of the variable 'count' are not in one cluster
// CHECK-DAG: outside write: the uses of the variable 'count' are not in one cluster
graph.func @main {
  %k, %0 = graph.node "Const"() {} -> 1 loc("k")
  %w, %1 = graph.node "VarHandleOp"(%k) {} -> 1 loc("weights")
  %wr, %2 = graph.node "ReadVariableOp"(%w) {} -> 1 loc("weights/read")
  %v, %3 = graph.node "VarHandleOp"(%k) {} -> 1 loc("count")
  %r, %4 = graph.node "ReadVariableOp"(%v) {} -> 1 loc("read")
  %s, %5 = graph.node "Mul"(%r, %wr) {} -> 1 loc("scaled")
  %f, %6 = graph.node "Foo"(%s) {} -> 1 loc("foo")
  %7 = graph.node "AssignVariableOp"(%v, %f) {} -> 0 loc("write")
  graph.return () after(%7)
}

// -----

// ERROR: loc("call"): it has _XlaMustCompile, but Foo cannot be compiled; it runs 'again' of function 'outer', which runs 'foo' of function 'inner'
graph.func @main {
  %y, %0 = graph.node "PartitionedCall"() {_XlaMustCompile = true, f = @outer} -> 1 loc("call")
  graph.return (%y)
}
graph.func @outer {
  %y, %0 = graph.node "PartitionedCall"() {f = @inner} -> 1 loc("again")
  graph.return (%y)
}
graph.func @inner {
  %y, %0 = graph.node "Foo"() {} -> 1 loc("foo")
  graph.return (%y)
}
