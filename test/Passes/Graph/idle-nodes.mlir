// RUN: xlac-opt %s --prune=fetch=y | FileCheck %s --implicit-check-not=NoOp

// Of three NoOps, only the one that waits for a real node stays.
// CHECK: "CheckNumerics"
// CHECK-NEXT: "NoOp"
// CHECK-NEXT: "Neg"
graph.func @main {
  %x, %0 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[]>} -> 1 loc("x")
  %1 = graph.node "NoOp"() {} -> 0 loc("first")
  %2 = graph.node "NoOp"() after(%1, %0) {} -> 0 loc("second")
  %3 = graph.node "CheckNumerics"(%x) after(%2) {} -> 0 loc("check")
  %4 = graph.node "NoOp"() after(%2, %3) {} -> 0 loc("barrier")
  %y, %5 = graph.node "Neg"(%x) after(%1, %4) {} -> 1 loc("y")
  graph.return()
}
