// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Indices wrap around, so they need no check.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.check
// CHECK: core.scatter replace
graph.func @main attributes {feeds = ["x", "i", "v"], feed_types = [tensor<4x3xf32>, tensor<2xi32>, tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor, %v: !graph.tensor):
  %out:2 = graph.node "InplaceUpdate"(%x, %i, %v) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "i", "v"], feed_types = [tensor<4x3xf32>, tensor<2xi32>, tensor<3x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor, %v: !graph.tensor):
  // expected-error @below {{InplaceAdd needs updates of shape [2,3] for f32[4,3], but has f32[3,3]}}
  %out:2 = graph.node "InplaceAdd"(%x, %i, %v) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{ParallelConcat needs one row in each input, but has f32[2,3]}}
  %out:2 = graph.node "ParallelConcat"(%x, %x) {shape = #graph.shape<[4, 3]>} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{ParallelConcat states the shape [3,3], but its inputs make [2,3]}}
  %out:2 = graph.node "ParallelConcat"(%x, %x) {shape = #graph.shape<[3, 3]>} -> 1
  graph.return(%out#0)
}
