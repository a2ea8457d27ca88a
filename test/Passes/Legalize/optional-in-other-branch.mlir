// A branch may read an optional that the other side of an earlier conditional has filled.

// RUN: xlac-opt %s --legalize -o %t.mlir
// RUN: xlac run %t.mlir --backend interpreter | FileCheck %s
// CHECK: y: f32[] = -3{{$}}

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["y"]} {
  %x, %0 = graph.node "Const"() {value = dense<3.0> : tensor<f32>} -> 1
  // Variables keep the predicates from being known at compile time.
  %false, %1 = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  %flag, %2 = graph.node "VarHandleOp"(%false) {dtype = i1} -> 1
  %no, %3 = graph.node "ReadVariableOp"(%flag) {} -> 1
  %yes, %4 = graph.node "LogicalNot"(%no) {} -> 1
  %flipped = graph.node "AssignVariableOp"(%flag, %yes) {} -> 0
  %some, %5 = graph.node "If"(%no, %x) {then_branch = @plain, else_branch = @negated} -> 1
  %y, %6 = graph.node "If"(%yes, %some) {then_branch = @open, else_branch = @open} -> 1
  graph.return(%y) after(%flipped)
}
graph.func @plain {
^bb0(%x: !graph.tensor):
  %some, %0 = graph.node "OptionalFromValue"(%x) {} -> 1
  graph.return(%some)
}
graph.func @negated {
^bb0(%x: !graph.tensor):
  %negated, %0 = graph.node "Neg"(%x) {} -> 1
  %some, %1 = graph.node "OptionalFromValue"(%negated) {} -> 1
  graph.return(%some)
}
graph.func @open {
^bb0(%some: !graph.tensor):
  %x, %0 = graph.node "OptionalGetValue"(%some) {output_types = [f32], output_shapes = [#graph.shape<[]>]} -> 1
  graph.return(%x)
}
