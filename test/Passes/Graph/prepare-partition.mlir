// RUN: not xlac-opt %s --split-input-file --prepare-partition 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t

// CHECK:      %[[FIRST:.*]], %{{.*}} = graph.node "Const"() {dtype = f32, value = dense<-1.000000e+00> : tensor<f32>}
// CHECK-NEXT: graph.node "VarHandleOp"(%[[FIRST]])
// CHECK-NEXT: %[[TWO:.*]]:2, %{{.*}} = graph.node "Custom"
// CHECK-NEXT: graph.return(%[[TWO]]#1, %[[TWO]]#0)
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["two:1"]} {
  %one, %0 = graph.node "Const"() {value = dense<1.0> : tensor<f32>} -> 1 loc("one")
  %first, %1 = graph.node "Neg"(%one) {} -> 1 loc("first")
  %v, %2 = graph.node "VarHandleOp"(%first) {} -> 1 loc("v")
  %two:2, %3 = graph.node "Custom"(%v) {} -> 2 loc("two")
  graph.return (%two#1)
}

// -----

// ERROR: loc("two"): it is fed, but the fetches also need it to run
graph.func @main attributes {feeds = ["two"], feed_types = [tensor<f32>], fetches = ["two:1"]} {
^bb0(%fed: !graph.tensor loc("two")):
  %two:2, %0 = graph.node "Custom"() {} -> 2 loc("two")
  graph.return (%two#1)
}
