// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: "max_x is not greater than min_x"
// CHECK: "max_y is not greater than min_y"
// CHECK: return {{.*}} : tensor<2x3xi32>
graph.func @main attributes {feeds = ["x", "y", "low", "high"], feed_types = [tensor<2x3xui8>, tensor<3xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  %out:2 = graph.node "QuantizedAdd"(%x, %y, %low, %high, %low, %high) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y", "low", "high"], feed_types = [tensor<2x3xui8>, tensor<2xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  // expected-error @below {{cannot broadcast}}
  %out:2 = graph.node "QuantizedMul"(%x, %y, %low, %high, %low, %high) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "low", "high"], feed_types = [tensor<2x3xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  %axis:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  // expected-error @below {{needs N >= 2 tensors, minima and maxima}}
  %out:2 = graph.node "QuantizedConcat"(%axis#0, %x, %x, %low, %high) {N = 2 : i64, T = ui8} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y", "low", "high"], feed_types = [tensor<2x3xui8>, tensor<2x4xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  %axis:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  // expected-error @below {{needs inputs that differ only in dimension 0}}
  %out:2 = graph.node "QuantizedConcat"(%axis#0, %x, %y, %low, %low, %high, %high) {N = 2 : i64, T = ui8} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "low", "high"], feed_types = [tensor<1x2x3x4xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  // expected-error @below {{needs its attribute 'given_y_min' to be less than 'given_y_max'}}
  %out:2 = graph.node "QuantizedInstanceNorm"(%x, %low, %high) {output_range_given = true} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "c", "low", "high"], feed_types = [tensor<1x2x3x4xui8>, tensor<3xui8>, tensor<f32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %c: !graph.tensor, %low: !graph.tensor, %high: !graph.tensor):
  // expected-error @below {{a 'm' for each channel}}
  %out:2 = graph.node "QuantizedBatchNormWithGlobalNormalization"(%x, %low, %high, %c, %low, %high, %c, %low, %high, %c, %low, %high, %c, %low, %high) {out_type = i32, scale_after_normalization = true, variance_epsilon = 0.5 : f32} -> 1
  graph.return(%out#0)
}
