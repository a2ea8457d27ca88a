// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func.func @main
// CHECK: "one of output_scales is not positive"
// CHECK: "one of input_scales is not positive"
// CHECK: return {{.*}} : tensor<2x3xi8>
graph.func @main attributes {feeds = ["x", "ss", "zs", "s", "z"], feed_types = [tensor<2x3xi32>, tensor<3xf32>, tensor<3xi32>, tensor<f32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %ss: !graph.tensor, %zs: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  %out:2 = graph.node "UniformRequantize"(%x, %ss, %zs, %s, %z) {Tout = i8, input_quantization_min_val = -128 : i64, input_quantization_max_val = 127 : i64, input_quantization_axis = 1 : i64, output_quantization_min_val = -128 : i64, output_quantization_max_val = 127 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "s", "z"], feed_types = [tensor<2x3xf32>, tensor<f32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  // expected-error @below {{for its input 'scales'}}
  %out:2 = graph.node "UniformQuantize"(%x, %s, %z) {Tout = i8, quantization_min_val = -128 : i64, quantization_max_val = 127 : i64, quantization_axis = 1 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "s", "z"], feed_types = [tensor<3x3xi8>, tensor<3xf32>, tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  // expected-error @below {{needs the same quantization_axis for its operand and its result}}
  %out:2 = graph.node "UniformRequantize"(%x, %s, %z, %s, %z) {Tout = i8, input_quantization_min_val = -128 : i64, input_quantization_max_val = 127 : i64, input_quantization_axis = 1 : i64, output_quantization_min_val = -128 : i64, output_quantization_max_val = 127 : i64, output_quantization_axis = 0 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "w", "s", "z"], feed_types = [tensor<2x3xf32>, tensor<3x3xi8>, tensor<3xf32>, tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  // expected-error @below {{does not support rhs_quantization_axis = 0}}
  %out:2 = graph.node "UniformQuantizedDotHybrid"(%x, %w, %s, %z) {Tout = f32, rhs_quantization_min_val = -128 : i64, rhs_quantization_max_val = 127 : i64, rhs_quantization_axis = 0 : i64} -> 1
  graph.return(%out#0)
}

// -----

// Without dimension_numbers, the channels come first.
// CHECK-LABEL: func.func @main
// CHECK: core.conv {{.*}} -> tensor<2x5x6xi32>
// CHECK: return {{.*}} : tensor<2x6x5xf32>
graph.func @main attributes {feeds = ["x", "w", "s", "z"], feed_types = [tensor<2x4x9xf32>, tensor<6x2x3xi8>, tensor<f32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  %out:2 = graph.node "UniformQuantizedConvolutionHybrid"(%x, %w, %s, %z) {Tout = f32, padding = "SAME", window_strides = [2], feature_group_count = 2 : i64, rhs_quantization_min_val = -128 : i64, rhs_quantization_max_val = 127 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "w", "s", "z"], feed_types = [tensor<2x4x9xf32>, tensor<6x3x3xi8>, tensor<f32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  // expected-error @below {{cannot apply the filter}}
  %out:2 = graph.node "UniformQuantizedConvolutionHybrid"(%x, %w, %s, %z) {Tout = f32, padding = "VALID", rhs_quantization_min_val = -128 : i64, rhs_quantization_max_val = 127 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "w", "s", "z"], feed_types = [tensor<2x4x9xf32>, tensor<6x4x3xi8>, tensor<f32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor, %s: !graph.tensor, %z: !graph.tensor):
  // expected-error @below {{needs 2 amounts that are not negative in explicit_padding}}
  %out:2 = graph.node "UniformQuantizedConvolutionHybrid"(%x, %w, %s, %z) {Tout = f32, padding = "EXPLICIT", rhs_quantization_min_val = -128 : i64, rhs_quantization_max_val = 127 : i64} -> 1
  graph.return(%out#0)
}
