// DEFINE: %{opt} = not xlac-opt %s --split-input-file --mlir-print-debuginfo --mlir-print-local-scope
// RUN: %{opt} --cluster=mode=split 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t
// RUN: %{opt} --cluster="mode=split min-size=2" | FileCheck %s --check-prefix=SMALL

// Nodes without an edge between them merge too. Each cluster takes a copy of a
// constant, which leaves `@main` if nothing there reads it.

// CHECK-LABEL: graph.func @main
// CHECK-NEXT:  ^bb0(%[[X:.*]]: !graph.tensor loc("x")):
// CHECK-NEXT:    %[[FIRST:.*]]:2 = graph.launch @cluster_0(%[[X]]) -> (!graph.tensor, !graph.tensor)
// CHECK-NEXT:    %[[B:.*]], %{{.*}} = graph.node "Foo"(%[[FIRST]]#0, %[[FIRST]]#1) {} -> 1 {graph.outside = "Foo is not supported"}
// CHECK-NEXT:    %[[C:.*]] = graph.launch @cluster_1(%[[FIRST]]#0, %[[B]]) -> (!graph.tensor)
// CHECK-SAME:      boundaries = [#graph.boundary<"a" -> "c", "a path between them runs through 'b'">]
// CHECK-NEXT:    graph.return(%[[C]])
// CHECK:       graph.func @cluster_0 {{.*}} feeds = ["x:0"], fetches = ["a:0", "apart:0"]
// CHECK-NEXT:  ^bb0(%[[X:.*]]: !graph.tensor loc("x")):
// CHECK-NEXT:    %[[K:.*]], %{{.*}} = graph.node "Const"() {} -> 1 {graph.copied} loc("k")
// CHECK-NEXT:    %[[A:.*]], %{{.*}} = graph.node "Mul"(%[[X]], %[[K]])
// CHECK-NEXT:    %[[APART:.*]], %{{.*}} = graph.node "Neg"(%[[X]])
// CHECK-NEXT:    graph.return(%[[A]], %[[APART]])
// CHECK:       graph.func @cluster_1 {{.*}} feeds = ["a:0", "b:0"], fetches = ["c:0"]
// CHECK-NEXT:  ^bb0(%[[A:.*]]: !graph.tensor loc("a"), %[[B:.*]]: !graph.tensor loc("b")):
// CHECK-NEXT:    %[[K:.*]], %{{.*}} = graph.node "Const"() {} -> 1 {graph.copied} loc("k")
// CHECK-NEXT:    graph.node "AddN"(%[[A]], %[[B]], %[[K]])

// SMALL:      graph.node "Const"() {} -> 1 loc("k")
// SMALL-NEXT: graph.launch @cluster_0
// SMALL-NEXT: graph.node "Foo"
// SMALL-NEXT: graph.outside = "its cluster has a size of 1, and the least is 2"} loc("c")
// SMALL-NEXT: graph.return
graph.func @main attributes {feeds = ["x"], feed_types = [none], fetches = ["c"]} {
^bb0(%x: !graph.tensor loc("x")):
  %k, %0 = graph.node "Const"() {} -> 1 loc("k")
  %a, %1 = graph.node "Mul"(%x, %k) {} -> 1 loc("a")
  %p, %2 = graph.node "Neg"(%x) {} -> 1 loc("apart")
  %b, %3 = graph.node "Foo"(%a, %p) {} -> 1 loc("b")
  %c, %4 = graph.node "AddN"(%a, %b, %k) {} -> 1 loc("c")
  graph.return (%c)
}

// -----

// CHECK-LABEL: graph.func @main
// CHECK:       #graph.boundary<"plain" -> "right", "their _XlaScope differs: 'one' and 'two'">
// CHECK-NEXT:  graph.outside = "its _XlaCompile is false"} loc("refused")
// CHECK:       graph.func @cluster_0
// CHECK:         graph.node {{.*}} loc("left")
// CHECK-NEXT:    graph.node {{.*}} loc("plain")
// CHECK:       graph.func @cluster_1
// CHECK:         graph.node {{.*}} loc("right")
graph.func @main attributes {feeds = ["x"], feed_types = [none], fetches = ["refused"]} {
^bb0(%x: !graph.tensor loc("x")):
  %a, %0 = graph.node "Neg"(%x) {_XlaScope = "one"} -> 1 loc("left")
  %b, %1 = graph.node "Neg"(%a) {} -> 1 loc("plain")
  %c, %2 = graph.node "Neg"(%b) {_XlaScope = "two"} -> 1 loc("right")
  %d, %3 = graph.node "Neg"(%c) {_XlaCompile = false} -> 1 loc("refused")
  graph.return (%d)
}

// -----

// What follows the Merge is as live as what comes before the Switch.
// CHECK-LABEL: graph.func @main
// CHECK:       graph.outside = "it is TF1 control flow"} loc("switch")
// CHECK:       launch @cluster_2{{.*}}"before" -> "both", "they run under different conditions"
// CHECK-NEXT:  graph.outside = "it is TF1 control flow"} loc("merge")
// CHECK-NEXT:  launch @cluster_3{{.*}}"before" -> "after", "a path between them runs through
// CHECK:       graph.func @cluster_0 {{.*}} fetches = ["before:0"]
// CHECK:       graph.func @cluster_1 {{.*}} fetches = ["else:0"]
// CHECK:       graph.func @cluster_2 {{.*}} feeds = ["switch:1", "before:0"], fetches = ["both:0"]
// CHECK:       graph.func @cluster_3 {{.*}} fetches = ["after:0"]
graph.func @main attributes {feeds = ["x", "p"], feed_types = [none, none], fetches = ["after"]} {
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
// CHECK-LABEL: graph.func @main
// CHECK-NEXT:  graph.node "Const"
// CHECK-NEXT:  graph.outside = "[[WHY:the uses of the variable 'count' are not in one cluster]]"} loc("count")
// CHECK-NEXT:  graph.outside = "[[WHY]]"} loc("read")
// CHECK-NEXT:  graph.launch @cluster_0
// CHECK-NEXT:  graph.outside = "Foo is not supported"} loc("foo")
// CHECK-NEXT:  graph.outside = "[[WHY]]"} loc("write")
// CHECK:       graph.func @cluster_0
// CHECK:         {graph.copied} loc("weights")
// CHECK-NEXT:    {graph.copied} loc("weights/read")
// CHECK-NEXT:    loc("scaled")
graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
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

// Control edges go to and from the launch, except those from a constant. A node
// that a launch waits for comes before it, wherever it was.

// CHECK-LABEL: graph.func @main
// CHECK-NEXT:    %[[BEFORE:.*]] = graph.node "Foo"() {}
// CHECK-NEXT:    %[[RAN:.*]]:2 = graph.launch @cluster_0() after(%[[BEFORE]]) -> (!graph.control, !graph.control)
// CHECK-NEXT:    %[[AFTER:.*]] = graph.node "Bar"() after(%[[RAN]]#0) {}
// CHECK-NEXT:    graph.return() after(%[[AFTER]], %[[RAN]]#1)
// CHECK:       graph.func @cluster_0
// CHECK-NEXT:    %[[A:.*]] = graph.node "NoOp"() {}
// CHECK-NEXT:    %[[B:.*]] = graph.node "NoOp"() after(%[[A]]) {}
// CHECK-NEXT:    graph.return() after(%[[A]], %[[B]])
graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  %k = graph.node "Const"() {} -> 0 loc("k")
  %a = graph.node "NoOp"() after(%k) {} -> 0 loc("a")
  %after = graph.node "Bar"() after(%a, %k) {} -> 0 loc("after")
  %before = graph.node "Foo"() {} -> 0 loc("before")
  %b = graph.node "NoOp"() after(%a, %before) {} -> 0 loc("b")
  graph.return () after(%after, %b)
}

// -----

// ERROR: loc("call"): it has _XlaMustCompile, but Foo cannot be compiled; it runs 'again' of function 'outer', which runs 'foo' of function 'inner'
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["call"]} {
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

// -----

// Of a chain of constant Identity nodes, a cluster copies the start and what it reads, so the copies stay linear in number.
// CHECK-LABEL: graph.func @main
// CHECK:       graph.func @cluster_0
// CHECK-NEXT:  ^bb0
// CHECK-NEXT:    %[[K:.*]], %{{.*}} = graph.node "Const"
// CHECK-NEXT:    %[[LAST:.*]], %{{.*}} = graph.node "Identity"(%[[K]]) {{.*}} loc("last")
// CHECK-NEXT:    graph.node "Mul"(%{{.*}}, %[[LAST]])
graph.func @main attributes {feeds = ["x"], feed_types = [none], fetches = ["y"]} {
^bb0(%x: !graph.tensor loc("x")):
  %k, %0 = graph.node "Const"() {} -> 1 loc("k")
  %a, %1 = graph.node "Identity"(%k) {} -> 1 loc("first")
  %b, %2 = graph.node "Identity"(%a) {} -> 1 loc("second")
  %c, %3 = graph.node "Identity"(%b) {} -> 1 loc("last")
  %y, %4 = graph.node "Mul"(%x, %c) {} -> 1 loc("y")
  graph.return (%y)
}
