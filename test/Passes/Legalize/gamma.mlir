// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// The loop ends as soon as every number is accepted.
// CHECK-LABEL: func.func @main
// CHECK: core.while
// CHECK: core.reduce min {{.*}} tensor<5x3xi1>
// CHECK: return {{.*}} : tensor<5x3xf32>
graph.func @main attributes {feeds = ["seed", "alpha"], feed_types = [tensor<2xi32>, tensor<3xf32>], fetches = ["out"]} {
^bb0(%seed: !graph.tensor, %alpha: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[5, 3]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "StatelessRandomGammaV2"(%shape#0, %seed, %alpha) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["seed", "alpha"], feed_types = [tensor<2xi32>, tensor<3xf32>], fetches = ["out"]} {
^bb0(%seed: !graph.tensor, %alpha: !graph.tensor):
  %shape:2 = graph.node "Const"() {value = dense<[3, 5]> : tensor<2xi32>} -> 1
  // expected-error @below {{needs a shape that ends with that of its 'alpha'}}
  %out:2 = graph.node "StatelessRandomGammaV2"(%shape#0, %seed, %alpha) {} -> 1
  graph.return(%out#0)
}
