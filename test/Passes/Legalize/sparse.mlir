// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// The work follows the listed elements, and not the dense shape.
// CHECK-LABEL: func.func @main
// CHECK: core.check {{.*}} "an index is not in [0, 3)"
// CHECK: core.check {{.*}} "an index is not in [0, 1000)"
// CHECK: core.gather {{.*}} -> tensor<5x8xf32>
// CHECK-NOT: core.dot
// CHECK: core.scatter sum {{.*}} -> tensor<3x8xf32>
graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<5x2xi64>, tensor<5xf32>, tensor<1000x8xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  %out:2 = graph.node "SparseTensorDenseMatMul"(%x0, %x1, %c0#0, %x2) {} -> 1
  graph.return(%out#0)
}

// -----

// Only a run whose indices are out of order sorts them.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.sort
// CHECK: core.while
// CHECK-COUNT-2: core.sort
// CHECK: core.yield
graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<5x2xi64>, tensor<5xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  %out:3 = graph.node "SparseReorder"(%x0, %x1, %c0#0) {} -> 2
  graph.return(%out#1)
}

// -----

// Constant indices give a fixed size, and need no checks.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<4xf32>
// CHECK-NOT: {{core.check|core.sort}}
// CHECK: return
graph.func @main attributes {feeds = ["x0"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  %c1:2 = graph.node "Const"() {value = dense<[[0, 4], [0, 7]]> : tensor<2x2xi64>} -> 1
  %c2:2 = graph.node "Const"() {value = dense<0.0> : tensor<f32>} -> 1
  %out:3 = graph.node "SparseFillEmptyRows"(%c1#0, %x0, %c0#0, %c2#0) {} -> 2
  graph.return(%out#1)
}

// -----

// So do dense features.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<24xi64>
graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<4x2xi64>, tensor<4x3xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  %out:3 = graph.node "SparseCross"(%x0, %x1) {N = 0, sparse_types = [], dense_types = [i64, i64], hashed_output = true, num_buckets = 7, hash_key = 1, out_type = i64, internal_type = i64} -> 2
  graph.return(%out#1)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<5x2xi64>, tensor<4xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  // expected-error @below {{needs the indices, values and shape of a sparse tensor, but has i64[5,2], f32[4] and i64[2]}}
  %out:2 = graph.node "SparseReorder"(%x0, %x1, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2", "x3"], feed_types = [tensor<5x2xi64>, tensor<5xf32>, tensor<2xi64>, tensor<f32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor, %x3: !graph.tensor):
  // expected-error @below {{needs a bound for the size of its result}}
  %out:2 = graph.node "SparseFillEmptyRows"(%x0, %x1, %x2, %x3) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<5x2xi64>, tensor<5xf32>, tensor<9x8xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  // expected-error @below {{cannot multiply matrices of the shapes [3,1000] and [9,8]}}
  %out:2 = graph.node "SparseTensorDenseMatMul"(%x0, %x1, %c0#0, %x2) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<5x2xi64>, tensor<5xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  // expected-error @below {{cannot broadcast f32[2] to the sparse shape [3,1000]}}
  %out:2 = graph.node "SparseDenseCwiseMul"(%x0, %x1, %c0#0, %x2) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<5x2xi64>, tensor<5xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 1000]> : tensor<2xi64>} -> 1
  %c1:2 = graph.node "Const"() {value = dense<0> : tensor<i64>} -> 1
  // expected-error @below {{cannot split a size of 3 into 4 parts}}
  %out:2 = graph.node "SparseSplit"(%c1#0, %x0, %x1, %c0#0) {num_split = 4} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<2x3xi32>, tensor<3x3xi32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  // expected-error @below {{needs sets in one shape, but has [2] and [3]}}
  %out:2 = graph.node "DenseToDenseSetOperation"(%x0, %x1) {set_operation = "union"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<2x3xi32>, tensor<2x3xi32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  // expected-error @below {{does not support set_operation = "xor"}}
  %out:2 = graph.node "DenseToDenseSetOperation"(%x0, %x1) {set_operation = "xor"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<4x2xi64>, tensor<5x3xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  // expected-error @below {{has features of 4 and of 5 rows}}
  %out:2 = graph.node "SparseCross"(%x0, %x1) {N = 0, sparse_types = [], dense_types = [i64, i64], hashed_output = true, num_buckets = 7, hash_key = 1, out_type = i64, internal_type = i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<5x2xi64>, tensor<5xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<3> : tensor<2xi64>} -> 1
  %start:2 = graph.node "Const"() {value = dense<0> : tensor<2xi64>} -> 1
  %size:2 = graph.node "Const"() {value = dense<[-1, 2]> : tensor<2xi64>} -> 1
  // expected-error @below {{needs sizes that are not negative, but has [-1,2]}}
  %out:4 = graph.node "SparseSlice"(%x0, %x1, %shape#0, %start#0, %size#0) {} -> 3
  graph.return(%out#1)
}
