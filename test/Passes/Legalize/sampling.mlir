// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// A call moves the counter by 512 for each of 8 samples in each row.
// CHECK-LABEL: func.func @main
// CHECK: dense<8192> : tensor<ui64>
// CHECK: core.scan sum {{.*}} -> tensor<2x9xf64>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %out:2 = graph.node "Multinomial"(%x, %n#0) {seed = 1} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  // expected-error @below {{needs at least one class, but has f32[2,0]}}
  %out:2 = graph.node "Multinomial"(%x, %n#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  // expected-error @below {{has a negative size in [2,-1]}}
  %out:2 = graph.node "Multinomial"(%x, %n#0) {} -> 1
  graph.return(%out#0)
}

// -----

// The swaps are not made one by one. The only loop follows all their chains at once.
// CHECK-LABEL: func.func @main
// CHECK: core.while
// CHECK: core.gather %[[LINKS:.*]], %[[LINKS]] axis 0
// CHECK-NOT: core.while
// CHECK: core.sort
// CHECK-NOT: core.while
// CHECK: core.gather %arg0
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<100x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "RandomShuffle"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "k", "c"], feed_types = [tensor<5xf32>, tensor<1xui64>, tensor<2xui64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %k: !graph.tensor, %c: !graph.tensor):
  %a:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  // expected-error @below {{does not support alg = 2 (ThreeFry)}}
  %out:2 = graph.node "StatelessShuffle"(%x, %k, %c, %a#0) {} -> 1
  graph.return(%out#0)
}
