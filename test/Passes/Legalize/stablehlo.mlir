// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// The values of these lowerings are checked in test/EndToEnd/Cases/jax. Here, they must give the core ops that are fast.
// CHECK-LABEL: func.func @main
// CHECK: %[[SUM:.*]] = core.reduce sum %arg0
// CHECK-NEXT: return %[[SUM]]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3x5xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %zero:2 = graph.node "stablehlo.constant"() {value = dense<0.0> : tensor<f32>} -> 1
  %out:2 = graph.node "stablehlo.reduce"(%x, %zero#0) {_output_types = [f32], body = @f, dimensions = [1]} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.add"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// An initial value that is no identity counts once.
// CHECK-LABEL: func.func @main
// CHECK: core.reduce sum %arg0
// CHECK: core.binary add
// CHECK-NEXT: return
graph.func @main attributes {feeds = ["x", "v"], feed_types = [tensor<3x5xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %v: !graph.tensor):
  %out:2 = graph.node "stablehlo.reduce"(%x, %v) {_output_types = [f32], body = @f, dimensions = [1]} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.add"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// A window that reaches back to the start is a scan.
// CHECK-LABEL: func.func @main
// CHECK: core.scan sum %arg0
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3x5xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %zero:2 = graph.node "stablehlo.constant"() {value = dense<0.0> : tensor<f32>} -> 1
  %out:2 = graph.node "stablehlo.reduce_window"(%x, %zero#0) {_output_types = [f32], body = @f, window_dimensions = [1, 5], window_strides = [1, 1], padding = [0, 0, 4, 0],
      base_dilations = [1, 1], window_dilations = [1, 1]} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.add"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// Pooling has the channels last.
// CHECK-LABEL: func.func @main
// CHECK: core.window sum {{.*}} -> tensor<1x4x4x3xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1x3x8x8xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %zero:2 = graph.node "stablehlo.constant"() {value = dense<0.0> : tensor<f32>} -> 1
  %out:2 = graph.node "stablehlo.reduce_window"(%x, %zero#0) {_output_types = [f32], body = @f, window_dimensions = [1, 1, 2, 2], window_strides = [1, 1, 2, 2], padding = [0, 0, 0, 0, 0, 0, 0, 0],
      base_dilations = [1, 1, 1, 1], window_dilations = [1, 1, 1, 1]} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.add"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// So has a convolution.
// CHECK-LABEL: func.func @main
// CHECK: core.conv {{.*}} -> tensor<1x8x4xf32>
graph.func @main attributes {feeds = ["x", "w"], feed_types = [tensor<1x3x8xf32>, tensor<4x3x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor):
  %out:2 = graph.node "stablehlo.convolution"(%x, %w) {_output_types = [f32], window_strides = [1], padding = [1, 1], lhs_dilation = [1], rhs_dilation = [1],
      feature_group_count = 1, batch_group_count = 1, input_batch_dimension = 0, input_feature_dimension = 1,
      input_spatial_dimensions = [2], kernel_output_feature_dimension = 0, kernel_input_feature_dimension = 1,
      kernel_spatial_dimensions = [2], output_batch_dimension = 0, output_feature_dimension = 1, output_spatial_dimensions = [2]} -> 1
  graph.return(%out#0)
}

// -----

// A dynamic update writes only its row.
// CHECK-LABEL: func.func @main
// CHECK: core.scatter replace {{.*}} : tensor<9x4xf32>, tensor<1xi64>, tensor<1x4xf32>
graph.func @main attributes {feeds = ["x", "u", "i"], feed_types = [tensor<9x4xf32>, tensor<1x4xf32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %u: !graph.tensor, %i: !graph.tensor):
  %out:2 = graph.node "stablehlo.dynamic_update_slice"(%x, %u, %i, %i) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.sort
// CHECK-NOT: core.sort
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "stablehlo.sort"(%x) {comparator = @f, dimension = 0} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.compare"(%a, %b) {comparison_direction = "LT"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<9xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{needs its 'comparator' to compare keys with < or >}}
  %out:2 = graph.node "stablehlo.sort"(%x) {comparator = @f, dimension = 0} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.compare"(%a, %b) {comparison_direction = "NE"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{stablehlo.tanh at model.py:4 gives f32[3], but the program states f32[4]}}
  %out:2 = graph.node "stablehlo.tanh"(%x) {_output_types = [f32], _output_shapes = [#graph.shape<[4]>], _source = "model.py:4"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{cannot slice f32[3] from [1] to [4]}}
  %out:2 = graph.node "stablehlo.slice"(%x) {start_indices = [1], limit_indices = [4], strides = [1]} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{has 1 input(s), but captures 2}}
  %out:2 = graph.node "stablehlo.reduce"(%x) {_captures = 2, body = @f, dimensions = [0]} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "stablehlo.add"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// A program that could not be read is refused once it is needed.
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{the StableHLO program is damaged}}
  %out:2 = graph.node "XlaCallModule"(%x) {unreadable = "the StableHLO program is damaged"} -> 1
  graph.return(%out#0)
}
