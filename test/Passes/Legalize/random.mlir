// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Six floats take two blocks, each of ten rounds.
// CHECK-LABEL: func.func @main
// CHECK: core.iota axis 0 : tensor<2xui64>
// CHECK-COUNT-20: core.binary mul
// CHECK-NOT: core.binary mul
// CHECK: core.slice {{.*}} -> tensor<6xf32>
graph.func @main attributes {feeds = ["key", "counter"], feed_types = [tensor<1xui64>, tensor<2xui64>], fetches = ["out"]} {
^bb0(%key: !graph.tensor, %counter: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[2, 3]> : tensor<2xi32>} -> 1
  %alg:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %out:2 = graph.node "StatelessRandomUniformV2"(%shape#0, %key, %counter, %alg#0) {} -> 1
  graph.return(%out#0)
}

// -----

// A call moves the counter by 256 for each number.
// CHECK-LABEL: func.func @main
// CHECK: core.variable 0 dense<0> : tensor<ui64>
// CHECK: core.variable 1 seed dense<0> : tensor<ui64>
// CHECK: dense<1536> : tensor<ui64>
// CHECK: "minval is not less than maxval"
// CHECK: core.binary rem {{.*}} -> tensor<2x4xui32>
// CHECK: core.assign
// CHECK-NOT: core.assign
graph.func @main attributes {feeds = ["low", "high"], feed_types = [tensor<i32>, tensor<i32>], fetches = ["out"]} {
^bb0(%low: !graph.tensor, %high: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[2, 3]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "RandomUniformInt"(%shape#0, %low, %high) {} -> 1
  graph.return(%out#0)
}

// -----

// An op with a seed of its own does not read the model's.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.variable {{[0-9]+}} seed
// CHECK: return
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  %shape:2 = graph.node "Const"() {value = dense<[2, 3]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "RandomUniform"(%shape#0) {seed2 = 5} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["key", "counter"], feed_types = [tensor<1xui64>, tensor<2xui64>], fetches = ["out"]} {
^bb0(%key: !graph.tensor, %counter: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[2, 3]> : tensor<2xi32>} -> 1
  %alg:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  // expected-error @below {{does not support alg = 2 (ThreeFry)}}
  %out:2 = graph.node "StatelessRandomNormalV2"(%shape#0, %key, %counter, %alg#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["seed"], feed_types = [tensor<3xi32>], fetches = ["out"]} {
^bb0(%seed: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[2, 3]> : tensor<2xi32>} -> 1
  // expected-error @below {{needs a seed of two elements}}
  %out:2 = graph.node "StatelessRandomUniform"(%shape#0, %seed) {} -> 1
  graph.return(%out#0)
}
