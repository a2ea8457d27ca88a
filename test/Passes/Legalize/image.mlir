// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: dense<[0, 0, 0, 1]>
// CHECK: core.gather %arg0, {{.*}} axis 2
// CHECK: dense<[0, 1, 1, 1]>
// CHECK: dense<[7.500000e-01, 2.500000e-01, 7.500000e-01, 2.500000e-01]>
// CHECK: core.gather {{.*}} axis 1
// CHECK: return {{.*}} tensor<1x3x4x1xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x2x2x1xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 4]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ResizeBilinear"(%x, %c0#0) {half_pixel_centers = true} -> 1
  graph.return(%out#0)
}

// -----

// Shrinking converts only the pixels that it takes.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.convert {{.*}}x400x
// CHECK: core.gather %arg0, {{.*}} -> tensor<1x3x400x3xui8>
// CHECK-NOT: core.convert {{.*}}x400x
// CHECK: return {{.*}} tensor<1x3x4x3xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x400x400x3xui8>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[3, 4]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ResizeBilinear"(%x, %c0#0) {half_pixel_centers = true} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: dense<[0, 2]>
// CHECK: core.gather %arg0, {{.*}} axis 1
// CHECK: dense<[0, 1, 1, 2]>
// CHECK: core.gather {{.*}} axis 2 {{.*}} -> tensor<1x2x4x1xui8>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x3x3x1xui8>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[2, 4]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ResizeNearestNeighbor"(%x, %c0#0) {align_corners = true} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x2x2x1xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[0, 4]> : tensor<2xi32>} -> 1
  // expected-error @below {{ResizeBilinear needs heights and widths in [1, 16777216], but resizes f32[1,2,2,1] to [0,4]}}
  %out:2 = graph.node "ResizeBilinear"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

// Four taps along each axis.
// CHECK-LABEL: func.func @main
// CHECK: core.reduce sum {{.*}} : tensor<1x7x4x6x3xf32>
// CHECK: core.reduce sum {{.*}} : tensor<1x7x9x4x3xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x5x6x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %s:2 = graph.node "Const"() {value = dense<[7, 9]> : tensor<2xi32>} -> 1
  %out:2 = graph.node "ResizeBicubic"(%x, %s#0) {} -> 1
  graph.return(%out#0)
}
