// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// A round passes over the boxes of one class in each image.
// CHECK-LABEL: func.func @main
// CHECK: "iou_threshold is not in [0, 1]"
// CHECK: core.while
// CHECK: core.reduce argmax {{.*}} tensor<2x9xf32>
// CHECK: core.reduce argmax {{.*}} tensor<2x50xf32>
// CHECK: core.scatter replace {{.*}} tensor<2x50xf32> -> tensor<18x50xf32>
// CHECK: return {{.*}} : tensor<2x27x4xf32>
graph.func @main attributes {feeds = ["boxes", "scores", "t"], feed_types = [tensor<2x50x1x4xf32>, tensor<2x50x9xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%boxes: !graph.tensor, %scores: !graph.tensor, %t: !graph.tensor):
  %quota:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %total:2 = graph.node "Const"() {value = dense<40> : tensor<i32>} -> 1
  %out:2 = graph.node "CombinedNonMaxSuppression"(%boxes, %scores, %quota#0, %total#0, %t, %t) {pad_per_class = true} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["boxes", "scores", "t"], feed_types = [tensor<2x50x3x4xf32>, tensor<2x50x9xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%boxes: !graph.tensor, %scores: !graph.tensor, %t: !graph.tensor):
  %quota:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %total:2 = graph.node "Const"() {value = dense<40> : tensor<i32>} -> 1
  // expected-error @below {{needs a box of 4 numbers for each of its 'scores'}}
  %out:2 = graph.node "CombinedNonMaxSuppression"(%boxes, %scores, %quota#0, %total#0, %t, %t) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["boxes", "scores", "t"], feed_types = [tensor<2x50x1x4xf32>, tensor<2x50x9xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%boxes: !graph.tensor, %scores: !graph.tensor, %t: !graph.tensor):
  %quota:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %total:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  // expected-error @below {{needs a positive max_total_size}}
  %out:2 = graph.node "CombinedNonMaxSuppression"(%boxes, %scores, %quota#0, %total#0, %t, %t) {} -> 1
  graph.return(%out#0)
}
