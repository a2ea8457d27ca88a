// DEFINE: %{opt} = xlac-opt %s --select-tensors=fetch=y
// RUN: %{opt} | FileCheck %s --check-prefix=SELECT
// RUN: %{opt} --load-variables | FileCheck %s --check-prefix=LOAD
// RUN: %{opt} --load-variables --remove-unneeded > %t && FileCheck %s --check-prefix=REMOVE < %t
// RUN: xlac-opt %s --prune=fetch=y | diff - %t
// RUN: not %{opt} --remove-unneeded=add-feeds=false 2>&1 | FileCheck %s --check-prefix=UNFED
// RUN: not xlac-opt %s --load-variables 2>&1 | FileCheck %s --check-prefix=ORDER
// RUN: not xlac-opt %s --remove-unneeded 2>&1 | FileCheck %s --check-prefix=ORDER

// SELECT: feeds = [], fetches = ["y"]
// SELECT: graph.node "VarHandleOp"() {} -> 1{{$}}
// SELECT: %[[Y:.*]], %{{.*}} = graph.node "Mul"
// SELECT: graph.return(%[[Y]])

// LOAD: %[[ONE:.*]], %{{.*}} = graph.node "Const"
// LOAD: graph.node "VarHandleOp"(%[[ONE]]) {} -> 1 {graph.unsaved = "initializer"}
// LOAD: graph.node "AssignVariableOp"

// REMOVE:     feeds = ["x"], fetches = ["y"]
// REMOVE-NOT: {{Placeholder|AssignVariableOp}}

// UNFED: the fetches need this placeholder; add --feed x
// ORDER: expected a graph.func @main that has its feeds and fetches
graph.func @main {
  %x, %0 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[]>} -> 1 loc("x")
  %one, %1 = graph.node "Const"() {value = dense<1.0> : tensor<f32>} -> 1 loc("one")
  %v, %2 = graph.node "VarHandleOp"() {} -> 1 loc("v")
  %3 = graph.node "AssignVariableOp"(%v, %one) {} -> 0 loc("v/Assign")
  %read, %4 = graph.node "ReadVariableOp"(%v) {} -> 1 loc("read")
  %y, %5 = graph.node "Mul"(%x, %read) {} -> 1 loc("y")
  graph.return ()
}
