// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// However large the matrix, there are loops for at most 32 parts of its diagonal.
// CHECK-LABEL: func.func @main
// CHECK-COUNT-32: core.unary sqrt
// CHECK-NOT: core.unary sqrt
// CHECK: return
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x5000x5000xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Cholesky"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// Elimination with pivots beside the identity, then substitution.
// CHECK-LABEL: func.func @main
// CHECK: core.concat {{.*}} -> tensor<1x3x6xf64>
// CHECK: core.while
// CHECK: core.reduce argmax
// CHECK: "the input is not invertible"
// CHECK: core.while
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3x3xf64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "MatrixInverse"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// Batches broadcast.
// CHECK-LABEL: func.func @main
// CHECK: core.while
// CHECK: return {{.*}} tensor<2x5x3x4xf32>
graph.func @main attributes {feeds = ["a", "b"], feed_types = [tensor<2x1x3x3xf32>, tensor<5x3x4xf32>], fetches = ["out"]} {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "MatrixTriangularSolve"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// An empty matrix has the determinant 1.
// CHECK-LABEL: func.func @main
// CHECK: dense<1.000000e+00> : tensor<2xf32>
// CHECK-NOT: core.while
// CHECK: return
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x0x0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "MatrixDeterminant"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{needs square matrices}}
  %out:2 = graph.node "Cholesky"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["a", "b"], feed_types = [tensor<3x3xf32>, tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  // expected-error @below {{needs as many rows in}}
  %out:2 = graph.node "MatrixSolve"(%a, %b) {} -> 1
  graph.return(%out#0)
}
