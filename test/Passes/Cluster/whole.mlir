// RUN: xlac-opt %s --split-input-file --cluster | FileCheck %s
// RUN: xlac-opt %s --split-input-file --cluster | xlac-opt --split-input-file --legalize > %t.clustered
// RUN: xlac-opt %s --split-input-file --legalize | diff - %t.clustered
// RUN: not xlac-opt %s --split-input-file --cluster --cluster 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not xlac-opt %s --split-input-file --cluster --functionalize 2>&1 | FileCheck %s --check-prefix=TWICE
// TWICE: has not been clustered

// The cluster has the interface of the graph, with unused feeds, repeated
// fetches and effects. Hints do not split a graph that is compiled whole.

// CHECK:      graph.func @main attributes {[[INTERFACE:feed_types = .*]]} {
// CHECK-NEXT: ^bb0(%[[X:.*]]: !graph.tensor, %[[UNUSED:.*]]: !graph.tensor):
// CHECK-NEXT:   %[[R:.*]]:4 = graph.launch @cluster_0(%[[X]], %[[UNUSED]]) -> (!graph.tensor, !graph.tensor, !graph.tensor, !graph.control)
// CHECK-NEXT:   graph.return(%[[R]]#0, %[[R]]#1, %[[R]]#2) after(%[[R]]#3)
// CHECK-NEXT: }
// CHECK-NEXT: graph.func @cluster_0 attributes {[[INTERFACE]]} {
// CHECK-NEXT: ^bb0(%[[X:.*]]: !graph.tensor, %{{.*}}: !graph.tensor):
// CHECK-NEXT:   %[[Y:.*]], %{{.*}} = graph.node "Neg"(%[[X]])
// CHECK-NEXT:   %[[RAN:.*]] = graph.node "NoOp"()
// CHECK-NEXT:   graph.return(%[[Y]], %[[Y]], %[[X]]) after(%[[RAN]])
graph.func @main attributes {feeds = ["x", "unused"], fetches = ["y", "y", "x"],
                             feed_types = [tensor<2xf32>, tensor<i32>]} {
^bb0(%x: !graph.tensor, %unused: !graph.tensor):
  %y, %0 = graph.node "Neg"(%x) {_XlaCompile = false} -> 1 loc("y")
  %1 = graph.node "NoOp"() after(%0) {} -> 0 loc("done")
  graph.return (%y, %y, %x) after(%1)
}

// -----

// A function of the library keeps its name.

// CHECK:      graph.launch @[[NAME:cluster_0_[0-9]+]](
// CHECK:      graph.func @[[NAME]] attributes
// CHECK:        graph.node "PartitionedCall"({{.*}}) {f = @cluster_0}
// CHECK:      graph.func @cluster_0 {
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %y, %0 = graph.node "PartitionedCall"(%x) {f = @cluster_0} -> 1 loc("y")
  graph.return (%y)
}
graph.func @cluster_0 {
^bb0(%x: !graph.tensor):
  %y, %0 = graph.node "Abs"(%x) {} -> 1 loc("abs")
  graph.return (%y)
}

// -----

// CHECK:      graph.launch @cluster_0(){{$}}
// CHECK-NEXT: graph.return()
graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  graph.return ()
}
