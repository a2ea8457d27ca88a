// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: core.reduce max %arg0 dims [1]
// CHECK: core.binary sub %arg0
// CHECK: core.unary exp
// CHECK: core.reduce sum
// CHECK: core.binary div {{.*}} -> tensor<2xf32>
// CHECK: core.binary mul
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x5xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Softmax"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// The mean is subtracted first, and the factor is computed once for each channel.
// CHECK-LABEL: func.func @main
// CHECK: %[[CENTERED:.*]] = core.binary sub %arg0
// CHECK: core.unary rsqrt {{.*}} -> tensor<3xf32>
// CHECK: core.broadcast {{.*}} dims [3]
// CHECK: core.binary mul %[[CENTERED]]
// CHECK: core.binary add {{.*}} -> tensor<1x4x4x3xf32>
graph.func @main attributes {feeds = ["x", "c"], feed_types = [tensor<1x4x4x3xf32>, tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %c: !graph.tensor):
  %out:2 = graph.node "FusedBatchNormV3"(%x, %c, %c, %c, %c) {is_training = false} -> 1
  graph.return(%out#0)
}

// -----

// Training is the default, and does not read the running statistics.
// CHECK-LABEL: func.func @main
// CHECK: dense<3.200000e+01>
// CHECK: core.reduce sum %arg0 dims [0, 2, 3]
// CHECK: core.binary sub %arg0
// CHECK: core.reduce sum
// CHECK: core.unary rsqrt
graph.func @main attributes {feeds = ["x", "c", "none"], feed_types = [tensor<2x3x4x4xf32>, tensor<3xf32>, tensor<0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %c: !graph.tensor, %none: !graph.tensor):
  %out:2 = graph.node "FusedBatchNorm"(%x, %c, %c, %none, %none) {data_format = "NCHW"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "c", "none"], feed_types = [tensor<1x4x4x3xf32>, tensor<3xf32>, tensor<0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %c: !graph.tensor, %none: !graph.tensor):
  // expected-error @below {{FusedBatchNorm needs a 'mean' for each of the 3 channels of f32[1,4,4,3], but has f32[0]}}
  %out:2 = graph.node "FusedBatchNorm"(%x, %c, %c, %none, %none) {is_training = false} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.check {{.*}} "a label is not in [0, 5)"
// CHECK: core.reduce max
// CHECK: core.select
// CHECK: core.reduce sum
graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<2x5xf32>, tensor<2xi64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  %out:2 = graph.node "SparseSoftmaxCrossEntropyWithLogits"(%x, %y) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<5xf32>, tensor<5xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  // expected-error @below {{needs features and labels that broadcast to a matrix, but has f32[5] and f32[5]}}
  %out:2 = graph.node "SoftmaxCrossEntropyWithLogits"(%x, %y) {} -> 1
  graph.return(%out#0)
}
