// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Shrinking four times takes 9 taps, and keeping the size takes 3.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.check
// CHECK: core.gather {{.*}} -> tensor<1x10x9x8x3xf32>
// CHECK: core.gather {{.*}} -> tensor<1x10x8x3x3xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x40x8x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[10, 8]> : tensor<2xi32>} -> 1
  %scale:2 = graph.node "Const"() {value = dense<[0.25, 1.0]> : tensor<2xf32>} -> 1
  %shift:2 = graph.node "Const"() {value = dense<0.0> : tensor<2xf32>} -> 1
  %out:2 = graph.node "ScaleAndTranslate"(%x, %size#0, %scale#0, %shift#0) {kernel_type = "triangle"} -> 1
  graph.return(%out#0)
}

// -----

// Without antialiasing the number of taps does not depend on the scale.
// CHECK-LABEL: func.func @main
// CHECK: "a scale is not positive"
// CHECK: core.gather {{.*}} -> tensor<1x10x7x8x3xf32>
graph.func @main attributes {feeds = ["x", "scale", "shift"], feed_types = [tensor<1x40x8x3xf32>, tensor<2xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %scale: !graph.tensor, %shift: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[10, 8]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ScaleAndTranslate"(%x, %size#0, %scale, %shift) {antialias = false} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "scale", "shift"], feed_types = [tensor<1x40x8x3xf32>, tensor<2xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %scale: !graph.tensor, %shift: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[10, 8]> : tensor<2xi32>} -> 1
  // expected-error @below {{does not support kernel_type = "sinc"}}
  %out:2 = graph.node "ScaleAndTranslate"(%x, %size#0, %scale, %shift) {kernel_type = "sinc"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "scale", "shift"], feed_types = [tensor<1x40x8x3xf32>, tensor<3xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %scale: !graph.tensor, %shift: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[10, 8]> : tensor<2xi32>} -> 1
  // expected-error @below {{needs 2 elements in its input 'scale'}}
  %out:2 = graph.node "ScaleAndTranslate"(%x, %size#0, %scale, %shift) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-COUNT-4: core.gather {{.*}} -> tensor<2x4x6x3xui8>
graph.func @main attributes {feeds = ["x", "t"], feed_types = [tensor<2x5x7x3xui8>, tensor<1x8xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %t: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[4, 6]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ImageProjectiveTransformV2"(%x, %t, %size#0) {interpolation = "BILINEAR"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "t"], feed_types = [tensor<2x5x7x3xf32>, tensor<3x8xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %t: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[4, 6]> : tensor<2xi32>} -> 1
  // expected-error @below {{needs a transform of 8 numbers for each or for all of the images}}
  %out:2 = graph.node "ImageProjectiveTransformV2"(%x, %t, %size#0) {interpolation = "NEAREST"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "t"], feed_types = [tensor<2x5x7x3xf32>, tensor<2x8xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %t: !graph.tensor):
  %size:2 = graph.node "Const"() {value = dense<[4, 0]> : tensor<2xi32>} -> 1
  // expected-error @below {{needs a positive height and width}}
  %out:2 = graph.node "ImageProjectiveTransformV2"(%x, %t, %size#0) {interpolation = "NEAREST"} -> 1
  graph.return(%out#0)
}
