// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: dense<0.000000e+00>
// CHECK: core.binary max %arg0
// CHECK: dense<6.000000e+00>
// CHECK: core.binary min
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Relu6"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// The attribute has a default.
// CHECK-LABEL: func.func @main
// CHECK: core.compare gt %arg0
// CHECK: dense<2.000000e-01>
// CHECK: core.binary mul %arg0
// CHECK: core.select
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "LeakyRelu"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// A composition of half-precision numbers is rounded once.
// CHECK-LABEL: func.func @main
// CHECK: core.convert %arg0 : tensor<3xf16> -> tensor<3xf32>
// CHECK: core.unary abs
// CHECK: core.binary add
// CHECK: core.binary div
// CHECK: core.convert {{.*}} -> tensor<3xf16>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf16>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Softsign"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: return %arg0
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "Round"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.unary popcount %arg0
// CHECK: core.convert {{.*}} -> tensor<3xui8>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xi64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "PopulationCount"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Real does not support f32 for its input 'x'; it takes c64 or c128}}
  %out:2 = graph.node "Real"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.unary cos
// CHECK: core.binary complex
graph.func @main attributes {feeds = ["z"], feed_types = [tensor<2xcomplex<f32>>], fetches = ["out"]} {
^bb0(%z: !graph.tensor):
  %out:2 = graph.node "Cosh"(%z) {} -> 1
  graph.return(%out#0)
}
