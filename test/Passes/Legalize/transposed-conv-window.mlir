// RUN: xlac-opt %s --legalize --fold-constants | FileCheck %s

// With both a stride and a dilation, a NaN reaches only the places of its taps.
// CHECK: dense<[0x7FC00000, 0.000000e+00, 0x7FC00000, 5.000000e+00, 0.000000e+00, 1.000000e+01]>
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  %sizes:2 = graph.node "Const"() {value = dense<[1, 1, 6, 1]> : tensor<4xi32>} -> 1
  %filter:2 = graph.node "Const"() {value = dense<[[[[1.0]], [[2.0]]]]> : tensor<1x2x1x1xf32>} -> 1
  %x:2 = graph.node "Const"() {value = dense<[[[[0x7FC00000], [5.0]]]]> : tensor<1x1x2x1xf32>} -> 1
  %y:2 = graph.node "Conv2DBackpropInput"(%sizes#0, %filter#0, %x#0) {strides = [1, 1, 3, 1], dilations = [1, 1, 2, 1], padding = "VALID"} -> 1
  %out:2 = graph.node "Squeeze"(%y#0) {} -> 1
  graph.return(%out#0)
}
