// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Without vectors, there are only the loops over reflections, sweeps and steps.
// CHECK-LABEL: func.func @main
// CHECK-COUNT-3: core.while
// CHECK-NOT: core.while
// CHECK: return {{.*}} : tensor<2x20xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x300x20xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:4 = graph.node "Svd"(%x) {compute_uv = false} -> 3
  graph.return(%out#0)
}

// -----

// The values of a large matrix need no sweeps: a loop of reflections, and one over bits around one over rows.
// CHECK-LABEL: func.func @main
// CHECK-COUNT-3: core.while
// CHECK-NOT: core.{{while|sort}}
// CHECK: return {{.*}} : tensor<50xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<50x50xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:3 = graph.node "SelfAdjointEigV2"(%x) {compute_v = false} -> 2
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: "a value is NaN or infinite"
// CHECK: core.while
// CHECK: core.sort
// CHECK: return {{.*}} : tensor<2x4x3xf64>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3x3xf64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "SelfAdjointEig"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.while
// CHECK: "the input is not invertible"
// CHECK: return {{.*}} : tensor<3xi64>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:3 = graph.node "Lu"(%x) {output_idx_type = i64} -> 2
  graph.return(%out#1)
}

// -----

// Q of a matrix without columns is the identity.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.while
// CHECK: return {{.*}} : tensor<2x2xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:3 = graph.node "Qr"(%x) {full_matrices = true} -> 2
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Lu needs square matrices, but has f32[2,3]}}
  %out:3 = graph.node "Lu"(%x) {} -> 2
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{SelfAdjointEigV2 needs square matrices, but has f32[2,3]}}
  %out:3 = graph.node "SelfAdjointEigV2"(%x) {} -> 2
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y", "l"], feed_types = [tensor<4x3xf32>, tensor<3x1xf32>, tensor<f64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %l: !graph.tensor):
  // expected-error @below {{MatrixSolveLs needs the same batch and rows in f32[3,1] as in f32[4,3]}}
  %out:2 = graph.node "MatrixSolveLs"(%x, %y, %l) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: "the regularizer is negative"
// CHECK: "the matrix is rank deficient or ill-conditioned"
graph.func @main attributes {feeds = ["x", "y", "l"], feed_types = [tensor<4x3xf32>, tensor<4x1xf32>, tensor<f64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %l: !graph.tensor):
  %out:2 = graph.node "MatrixSolveLs"(%x, %y, %l) {} -> 1
  graph.return(%out#0)
}
