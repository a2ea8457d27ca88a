// RUN: not xlac-opt %s --split-input-file --cluster 2>&1 | FileCheck %s --check-prefix=ERROR

// ERROR: error: unsupported ops: Foo (3 nodes, such as 'a'), Bar (1 node, 'e' in function 'callee');
graph.func @main {
  %a, %0 = graph.node "Foo"() {} -> 1 loc("a")
  %b, %1 = graph.node "Neg"(%a) {} -> 1 loc("b")
  %c, %2 = graph.node "Foo"(%b) {f = @callee} -> 1 loc("c")
  graph.return (%c)
}
graph.func @callee {
  %d, %0 = graph.node "Foo"() {} -> 1 loc("d")
  %e, %1 = graph.node "Bar"(%d) {} -> 1 loc("e")
  graph.return (%e)
}

// -----

// Feeds, constants, lists and what follows an unsupported op are not offered.
// ERROR: error: unsupported ops: Foo (1 node, 'foo'), Bar
// ERROR: to compile the part before 'call', use --fetch halves:1 --fetch scores{{$}}
graph.func @main {
^bb0(%x: !graph.tensor):
  %axis, %0 = graph.node "Const"() {} -> 1 loc("axis")
  %h:2, %1 = graph.node "Split"(%axis, %x) {} -> 2 loc("halves")
  %s, %2 = graph.node "Neg"(%h#0) {} -> 1 loc("scores")
  %f, %3 = graph.node "Foo"(%axis) {} -> 1 loc("foo")
  %g, %4 = graph.node "Mul"(%f, %s) {} -> 1 loc("late")
  %list, %6 = graph.node "TensorListFromTensor"(%x, %axis) {} -> 1 loc("list")
  %y, %5 = graph.node "PartitionedCall"(%h#1, %g, %axis, %list) {f = @callee} -> 1 loc("call")
  graph.return (%y)
}
graph.func @callee {
^bb0(%a: !graph.tensor, %b: !graph.tensor, %axis: !graph.tensor, %x: !graph.tensor):
  %y, %0 = graph.node "Bar"(%a, %axis) {} -> 1 loc("bar")
  graph.return (%y)
}

// -----

// ERROR: unsupported op: stablehlo.all_reduce (1 node, 'psum' at model.py:7)
graph.func @main {
  %y, %0 = graph.node "stablehlo.all_reduce"() {_source = "model.py:7"} -> 1 loc("psum")
  graph.return (%y)
}

// -----

// ERROR: error: expected a graph.func @main that has its feeds and fetches, and has not been clustered
graph.func @main {
  graph.return ()
}
