// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// The input's product is done for all steps before the loop.
// CHECK-LABEL: func.func @main
// CHECK: "seq_len_max is not in [0, 6]"
// CHECK: core.dot {{.*}} -> tensor<12x20xf32>
// CHECK: core.while
// CHECK: core.dot {{.*}} tensor<5x20xf32> -> tensor<2x20xf32>
// CHECK-NOT: core.dot
graph.func @main attributes {feeds = ["x", "h", "p", "b", "w", "n"], feed_types = [tensor<6x2x3xf32>, tensor<2x5xf32>, tensor<5xf32>, tensor<20xf32>, tensor<8x20xf32>, tensor<i64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %p: !graph.tensor, %b: !graph.tensor, %w: !graph.tensor, %n: !graph.tensor):
  %out:2 = graph.node "BlockLSTM"(%n, %x, %h, %h, %w, %p, %p, %p, %b) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "p", "b", "w"], feed_types = [tensor<6x2x3xf32>, tensor<2x5xf32>, tensor<5xf32>, tensor<20xf32>, tensor<8x20xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %p: !graph.tensor, %b: !graph.tensor, %w: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<7> : tensor<i64>} -> 1
  // expected-error @below {{needs a seq_len_max in [0, 6], but has 7}}
  %out:2 = graph.node "BlockLSTM"(%n#0, %x, %h, %h, %w, %p, %p, %p, %b) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "p", "b", "w"], feed_types = [tensor<6x2x3xf32>, tensor<2x5xf32>, tensor<5xf32>, tensor<20xf32>, tensor<9x20xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %p: !graph.tensor, %b: !graph.tensor, %w: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<6> : tensor<i64>} -> 1
  // expected-error @below {{for its input 'w'}}
  %out:2 = graph.node "BlockLSTMV2"(%n#0, %x, %h, %h, %w, %p, %p, %p, %b) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "w", "b"], feed_types = [tensor<2x3xf32>, tensor<2x5xf32>, tensor<8x10xf32>, tensor<10xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %w: !graph.tensor, %b: !graph.tensor):
  // expected-error @below {{for its input 'w_c'}}
  %out:2 = graph.node "GRUBlockCell"(%x, %h, %w, %w, %b, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: "a sequence length is not in [0, 6]"
// CHECK: core.dot {{.*}} -> tensor<12x15xf32>
// CHECK: core.while
// CHECK: core.dot {{.*}} -> tensor<2x15xf32>
// CHECK: return {{.*}} : tensor<6x2x5xf32>
graph.func @main attributes {feeds = ["x", "h", "params", "n"], feed_types = [tensor<6x2x3xf32>, tensor<1x2x5xf32>, tensor<150xf32>, tensor<2xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %params: !graph.tensor, %n: !graph.tensor):
  %out:2 = graph.node "CudnnRNNV3"(%x, %h, %h, %params, %n) {rnn_mode = "gru"} -> 1
  graph.return(%out#0)
}

// -----

// With as many inputs as units, the first layer has no matrices for them.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.dot
// CHECK: core.while
// CHECK: core.dot
graph.func @main attributes {feeds = ["x", "h", "params"], feed_types = [tensor<6x2x5xf32>, tensor<1x2x5xf32>, tensor<140xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %params: !graph.tensor):
  %out:2 = graph.node "CudnnRNN"(%x, %h, %h, %params) {input_mode = "auto_select"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "params"], feed_types = [tensor<6x2x3xf32>, tensor<1x2x5xf32>, tensor<150xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %params: !graph.tensor):
  // expected-error @below {{for its input 'params'}}
  %out:2 = graph.node "CudnnRNN"(%x, %h, %h, %params) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "params"], feed_types = [tensor<6x2x3xf32>, tensor<1x2x5xf32>, tensor<200xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %params: !graph.tensor):
  // expected-error @below {{needs as many inputs as units for skip_input}}
  %out:2 = graph.node "CudnnRNN"(%x, %h, %h, %params) {input_mode = "skip_input"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "h", "params"], feed_types = [tensor<6x2x3xf32>, tensor<2x2x5xf32>, tensor<440xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %h: !graph.tensor, %params: !graph.tensor):
  // expected-error @below {{does not support dropout between layers in training}}
  %out:2 = graph.node "CudnnRNN"(%x, %h, %h, %params) {dropout = 0.5 : f32} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: dense<150> : tensor<1xi32>
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  %layers:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %units:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %inputs:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %out:2 = graph.node "CudnnRNNParamsSize"(%layers#0, %units#0, %inputs#0) {S = i32, T = f32, num_proj = 2 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  %layers:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %units:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %inputs:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  // expected-error @below {{can only project an LSTM}}
  %out:2 = graph.node "CudnnRNNParamsSize"(%layers#0, %units#0, %inputs#0) {S = i32, T = f32, num_proj = 2 : i64, rnn_mode = "gru"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["params"], feed_types = [tensor<200xf32>], fetches = ["out"]} {
^bb0(%params: !graph.tensor):
  %layers:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %units:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %inputs:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  // expected-error @below {{needs num_params = 8 for its layers, but has 6}}
  %out:2 = graph.node "CudnnRNNParamsToCanonical"(%layers#0, %units#0, %inputs#0, %params) {num_params = 6 : i64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["w", "b"], feed_types = [tensor<5x3xf32>, tensor<5xf32>], fetches = ["out"]} {
^bb0(%w: !graph.tensor, %b: !graph.tensor):
  %layers:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %units:2 = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %inputs:2 = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  // expected-error @below {{in parameter 1}}
  %out:2 = graph.node "CudnnRNNCanonicalToParams"(%layers#0, %units#0, %inputs#0, %w, %w, %b, %b) {num_params = 2 : i64, rnn_mode = "rnn_tanh"} -> 1
  graph.return(%out#0)
}
