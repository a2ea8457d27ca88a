// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Each element of the result reads its value.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<3x5xf32>
// CHECK: core.check {{.*}} "the row splits are not sorted"
// CHECK: core.check {{.*}} "a row split is negative or past the values"
// CHECK: core.check {{.*}} "the row splits do not start at 0"
// CHECK-NOT: core.scatter
// CHECK: core.select
graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<7xf32>, tensor<f32>, tensor<4xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[-1, 5]> : tensor<2xi64>} -> 1
  %out:2 = graph.node "RaggedTensorToTensor"(%c0#0, %x0, %x1, %x2) {row_partition_types = ["ROW_SPLITS"]} -> 1
  graph.return(%out#0)
}

// -----

// No row is longer than all values.
// CHECK-LABEL: func.func @main
// CHECK-SAME: tensor<3x7xf32>
graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<7xf32>, tensor<f32>, tensor<4xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<-1> : tensor<i64>} -> 1
  %out:2 = graph.node "RaggedTensorToTensor"(%c0#0, %x0, %x1, %x2) {row_partition_types = ["ROW_SPLITS"]} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<7xf32>, tensor<f32>, tensor<7xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<-1> : tensor<i64>} -> 1
  // expected-error @below {{cannot take i64[7] as VALUE_ROWIDS in place 0 of its row_partition_types}}
  %out:2 = graph.node "RaggedTensorToTensor"(%c0#0, %x0, %x1, %x2) {row_partition_types = ["VALUE_ROWIDS"]} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<7x2xf32>, tensor<3xf32>, tensor<4xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<-1> : tensor<i64>} -> 1
  // expected-error @below {{cannot broadcast its default_value f32[3] to [2]}}
  %out:2 = graph.node "RaggedTensorToTensor"(%c0#0, %x0, %x1, %x2) {row_partition_types = ["ROW_SPLITS"]} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<7xf32>, tensor<f32>, tensor<4xi64>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<2> : tensor<3xi64>} -> 1
  // expected-error @below {{needs a shape of rank 2, but has [2,2,2]}}
  %out:2 = graph.node "RaggedTensorToTensor"(%c0#0, %x0, %x1, %x2) {row_partition_types = ["ROW_SPLITS"]} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<3xi32>, tensor<3xi32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  // expected-error @below {{needs a bound for the size of its result}}
  %out:2 = graph.node "RaggedRange"(%x0, %x1, %x2) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<3xf32>, tensor<3xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  // expected-error @below {{needs a bound for the size of its result}}
  %out:2 = graph.node "RaggedRange"(%x0, %x1, %x2) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1"], feed_types = [tensor<0xi64>, tensor<3xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor):
  // expected-error @below {{needs at least one row split, but has i64[0]}}
  %out:2 = graph.node "RaggedTensorToSparse"(%x0, %x1) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0", "x1", "x2"], feed_types = [tensor<4xi64>, tensor<3xf32>, tensor<2x2xi32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor, %x1: !graph.tensor, %x2: !graph.tensor):
  // expected-error @below {{has OUTPUT_RAGGED_RANK = 1, but needs 2}}
  %out:2 = graph.node "RaggedGather"(%x0, %x1, %x2) {OUTPUT_RAGGED_RANK = 1} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x0"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x0: !graph.tensor):
  // expected-error @below {{needs a ragged tensor, but has f32[3]}}
  %out:2 = graph.node "RaggedTensorFromVariant"(%x0) {Tvalues = f32, input_ragged_rank = 0, output_ragged_rank = 0} -> 1
  graph.return(%out#0)
}

// -----

// A scalar index drops the outer splits: row 1 of [[[1, 2]], [[3], [4, 5]]].
// CHECK-LABEL: func.func @main
// CHECK: return {{.*}} : tensor<3xi64>, tensor<3xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xf32>], fetches = ["out:0", "out:1"]} {
^bb0(%x: !graph.tensor):
  %outer:2 = graph.node "Const"() {value = dense<[0, 1, 3]> : tensor<3xi64>} -> 1
  %inner:2 = graph.node "Const"() {value = dense<[0, 2, 3, 5]> : tensor<4xi64>} -> 1
  %index:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %out:3 = graph.node "RaggedGather"(%outer#0, %inner#0, %x, %index#0) {OUTPUT_RAGGED_RANK = 1} -> 2
  graph.return(%out#0, %out#1)
}
