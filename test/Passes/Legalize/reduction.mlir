// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: core.reduce sum %arg0 dims [0, 2]
// CHECK: core.reshape {{.*}} -> tensor<1x3x1xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3x4xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[-1, 0]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "Sum"(%x, %c0#0) {keep_dims = true} -> 1
  graph.return(%out#0)
}

// -----

// Integers are summed in 64 bits.
// CHECK-LABEL: func.func @main
// CHECK: core.convert {{.*}} -> tensor<2x3xi64>
// CHECK: core.reduce sum
// CHECK: dense<3>
// CHECK: core.binary div
// CHECK: core.convert {{.*}} -> tensor<2xi8>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xi8>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %out:2 = graph.node "Mean"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.reduce argmax %arg0 dims [0] {{.*}} -> tensor<3xi64>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %out:2 = graph.node "ArgMax"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: strides [-1]
// CHECK: dense<1.000000e+00>
// CHECK: core.pad {{.*}} low [1]
// CHECK: core.scan product
// CHECK: strides [-1]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<4xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %out:2 = graph.node "Cumprod"(%x, %c0#0) {exclusive = true, reverse = true} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.sort %arg0 {{.*}} -> tensor<2x3xi32>
// CHECK: core.gather %arg0, %0 axis 1 batch_dims 1
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %out:2 = graph.node "TopKV2"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  // expected-error @below {{Max has axis 2, but needs one in [-2, 2)}}
  %out:2 = graph.node "Max"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x0xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  // expected-error @below {{ArgMin has nothing to choose from in dimension 1 of f32[2,0]}}
  %out:2 = graph.node "ArgMin"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  // expected-error @below {{TopKV2 cannot take k = 3 elements from each row of f32[2]}}
  %out:2 = graph.node "TopKV2"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

// A target out of range is no error.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.check
// CHECK: core.gather %arg0, %arg1 axis 1 batch_dims 1
// CHECK: core.compare gt %arg0
// CHECK: core.reduce sum
graph.func @main attributes {feeds = ["x", "y", "z"], feed_types = [tensor<2x5xf32>, tensor<2xi32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor, %z: !graph.tensor):
  %out:2 = graph.node "InTopKV2"(%x, %y, %z) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<2x5xf32>, tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  // expected-error @below {{needs a target for each row of f32[2,5], but has i32[3]}}
  %out:2 = graph.node "InTopK"(%x, %y) {k = 1} -> 1
  graph.return(%out#0)
}

// -----

// Only the elements up to the one that is wanted are sorted.
// CHECK-LABEL: func.func @main
// CHECK: core.sort {{.*}} -> tensor<2x3xi32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n, %n.ran = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  %out:2 = graph.node "NthElement"(%x, %n) {reverse = true} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n, %n.ran = graph.node "Const"() {value = dense<9> : tensor<i32>} -> 1
  // expected-error @below {{NthElement has no element n = 9 in the rows of f32[2,9]}}
  %out:2 = graph.node "NthElement"(%x, %n) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: "the range is empty"
// CHECK: "a value is NaN"
// CHECK: core.scatter sum
graph.func @main attributes {feeds = ["x", "r"], feed_types = [tensor<9xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %r: !graph.tensor):
  %n, %n.ran = graph.node "Const"() {value = dense<4> : tensor<i32>} -> 1
  %out:2 = graph.node "HistogramFixedWidth"(%x, %r, %n) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "r"], feed_types = [tensor<9xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %r: !graph.tensor):
  %n, %n.ran = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  // expected-error @below {{HistogramFixedWidth needs a positive 'nbins', but has 0}}
  %out:2 = graph.node "HistogramFixedWidth"(%x, %r, %n) {} -> 1
  graph.return(%out#0)
}
