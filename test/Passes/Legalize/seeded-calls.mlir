// TensorFlow inlines calls, so each call of a function with a seeded random op starts that op's sequence anew. Within
// a loop the sequence goes on from round to round. The numbers are those of TensorFlow 2.19.1.

// RUN: xlac-opt %s --legalize -o %t.mlir
// RUN: xlac run %t.mlir --backend interpreter --seed 1 | FileCheck %s
// CHECK: once: f32[2] = 0.15474987 0.85654056
// CHECK: again: f32[2] = 0.15474987 0.85654056
// CHECK: second_round: f32[2] = 0.10177398 0.3176216

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["once", "again", "second_round"]} {
  %zero:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %once:2 = graph.node "StatefulPartitionedCall"() {f = @draw} -> 1
  %again:2 = graph.node "StatefulPartitionedCall"() {f = @draw} -> 1
  %loop:3 = graph.node "While"(%zero#0, %once#0) {cond = @goes_on, body = @round} -> 2
  graph.return(%once#0, %again#0, %loop#1)
}

graph.func @draw {
  %shape:2 = graph.node "Const"() {value = dense<2> : tensor<1xi32>} -> 1
  %out:2 = graph.node "RandomUniform"(%shape#0) {seed = 5, seed2 = 5} -> 1
  graph.return(%out#0)
}

graph.func @goes_on {
^bb0(%i: !graph.tensor, %last: !graph.tensor):
  %two:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  %less:2 = graph.node "Less"(%i, %two#0) {} -> 1
  graph.return(%less#0)
}

graph.func @round {
^bb0(%i: !graph.tensor, %last: !graph.tensor):
  %one:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next:2 = graph.node "AddV2"(%i, %one#0) {} -> 1
  %out:2 = graph.node "StatefulPartitionedCall"() {f = @draw} -> 1
  graph.return(%next#0, %out#0)
}
