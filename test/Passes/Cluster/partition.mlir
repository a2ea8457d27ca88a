// DEFINE: %{opt} = xlac-opt %s --prune="fetch=y partition" --resolve-calls --prepare-partition
// RUN: %{opt} --cluster="mode=partition shape=own=3x1" | FileCheck %s
// RUN: %{opt} --cluster="mode=partition shape=own=4" | FileCheck %s --check-prefix=REFUSED
// RUN: %{opt} --cluster="mode=partition" 2>%t | FileCheck %s --check-prefix=UNKNOWN
// RUN: FileCheck %s --check-prefix=NOTE < %t
// RUN: %{opt} --cluster="mode=partition assume-shapes" | FileCheck %s --check-prefix=ASSUMED
// RUN: %{opt} --cluster="mode=partition shape=own=3x1 quantized=shape" | FileCheck %s --check-prefix=QUANTIZED
// RUN: not %{opt} --cluster="mode=partition shape=own" 2>&1 | FileCheck %s --check-prefix=SYNTAX

// CHECK:      graph.func @main
// CHECK-NEXT: ^bb0(%[[X:.*]]: !graph.tensor):
// CHECK-NEXT:   %[[FIRST:.*]]:2 = graph.launch @cluster_0(%[[X]])
// CHECK-SAME:     {output_types = [tensor<3xf32>, tensor<1xi32>]}
// CHECK-NEXT:   %[[OWN:.*]], %{{.*}} = graph.node "Custom"(%[[FIRST]]#0, %[[FIRST]]#1)
// CHECK-SAME:     {graph.outside = "Custom is not supported"}
// CHECK-NEXT:   %[[Y:.*]] = graph.launch @cluster_1(%[[OWN]], %[[FIRST]]#1)
// CHECK-SAME:     output_types = [tensor<3xf32>]
// CHECK-NEXT:   graph.return(%[[Y]])
// CHECK:      graph.func @cluster_0 attributes {feed_types = [tensor<3xf32>], feeds = ["x:0"], fetches = ["negated:0", "shape:0"]}

// A shape that the first cluster computes is a constant in the second.
// CHECK:      graph.func @cluster_1 attributes {feed_types = [tensor<3x1xf32>, tensor<1xi32>], feeds = ["own:0", "shape:0"], fetches = ["y:0"]}
// CHECK-NEXT: ^bb0(%[[OWN:.*]]: !graph.tensor, %{{.*}}: !graph.tensor):
// CHECK-NEXT:   %[[SHAPE:.*]], %{{.*}} = graph.node "Const"() {dtype = i32, value = dense<3> : tensor<1xi32>} -> 1 {graph.copied}
// CHECK-NEXT:   graph.node "Reshape"(%[[OWN]], %[[SHAPE]])

// REFUSED: graph.node "Reshape"{{.*}}graph.outside = "Reshape {{.*}}f32[4]

// UNKNOWN: graph.node "Reshape"{{.*}}graph.outside = "the shape or type of 'own:0' is unknown"
// NOTE: add --shape own:0=SHAPE

// ASSUMED: graph.func @cluster_1 attributes {feed_types = [none, tensor<1xi32>]

// QUANTIZED: graph.node "Shape"{{.*}}graph.outside = "'shape:0' is a quantized tensor,

// SYNTAX: error: --shape 'own': expected NAME=SHAPE

graph.func @main {
  %x, %0 = graph.node "Placeholder"() {dtype = f32, shape = #graph.shape<[3]>} -> 1 loc("x")
  %n, %1 = graph.node "Neg"(%x) {} -> 1 loc("negated")
  %s, %2 = graph.node "Shape"(%n) {} -> 1 loc("shape")
  %own, %3 = graph.node "Custom"(%n, %s) {} -> 1 loc("own")
  %y, %4 = graph.node "Reshape"(%own, %s) {T = f32} -> 1 loc("y")
  graph.return ()
}
