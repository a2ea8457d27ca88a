// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics

// Nodes that do not fit their op's registration.
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{the op Frobnicate is not supported}}
  %out:2 = graph.node "Frobnicate"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Add takes 2 input(s), but has 1}}
  %out:2 = graph.node "Add"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  // expected-error @below {{Pack takes at least 1 input(s), but has 0}}
  %out:2 = graph.node "Pack"() {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{AddN has N = 3, but 2 such input(s)}}
  %out:2 = graph.node "AddN"(%x, %x) {N = 3} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Tanh has 1 output(s), but the graph uses output 1}}
  %out:3 = graph.node "Tanh"(%x) {} -> 2
  graph.return(%out#1)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Tanh does not support the attribute 'fast'}}
  %out:2 = graph.node "Tanh"(%x) {fast = true} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Tanh has T = f64, but the tensor is f32[2]}}
  %out:2 = graph.node "Tanh"(%x) {T = f64} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Cast does not support DstT = DT_FLOAT8_E5M2}}
  %out:2 = graph.node "Cast"(%x) {DstT = !graph.opaque<"DT_FLOAT8_E5M2">} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Cast lacks its attribute 'DstT'}}
  %out:2 = graph.node "Cast"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{Floor does not support i32 for its input 'x'; it takes f16, bf16, f32 or f64}}
  %out:2 = graph.node "Floor"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<2xf32>, tensor<2xf64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  // expected-error @below {{Add needs inputs of one type, but has f32[2] and f64[2]}}
  %out:2 = graph.node "Add"(%x, %y) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{MatMul needs its input 'a' to have rank 2, but has f32[2]}}
  %out:2 = graph.node "MatMul"(%x, %x) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<[0, 1]> : tensor<2xi32>} -> 1
  // expected-error @below {{ExpandDims needs one element in its input 'dim', but has i32[2]}}
  %out:2 = graph.node "ExpandDims"(%x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{LeakyRelu needs a float for its attribute 'alpha'}}
  %out:2 = graph.node "LeakyRelu"(%x) {alpha = "much"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "b"], feed_types = [tensor<2x2xf32>, tensor<2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %b: !graph.tensor):
  // expected-error @below {{BiasAdd does not support data_format = "HWNC"; it takes NHWC, NCHW}}
  %out:2 = graph.node "BiasAdd"(%x, %b) {data_format = "HWNC"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  // expected-error @below {{Const has an attribute 'value' that cannot be read: 3 bytes for 2 floats}}
  %out:2 = graph.node "Const"() {value = #graph.invalid<"3 bytes for 2 floats">} -> 1
  graph.return(%out#0)
}

// -----

// The feed is named even through other nodes.
graph.func @main attributes {feeds = ["x", "n"], feed_types = [tensor<4x2xf32>, tensor<2xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %n: !graph.tensor):
  %n0:2 = graph.node "Neg"(%n) {} -> 1
  // expected-error @below {{needs its input 'perm' at compile time, but that depends on the value of the feed 'n'; fix it with --const n=VALUE}}
  %out:2 = graph.node "Transpose"(%x, %n0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out"]} {
  %c0:2 = graph.node "Const"() {value = dense<[100000, 100000]> : tensor<2xi32>} -> 1
  %c1:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %n0:2 = graph.node "Fill"(%c0#0, %c1#0) {} -> 1
  %c2:2 = graph.node "Const"() {value = dense<[0, 1]> : tensor<2xi32>} -> 1
  %n1:2 = graph.node "Sum"(%n0#0, %c2#0) {} -> 1
  %c3:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  // expected-error @below {{or else that size at compile time, but computing that takes more than 512 MiB}}
  %out:2 = graph.node "Fill"(%n1#0, %c3#0) {} -> 1
  graph.return(%out#0)
}

// -----

// The lowering has no check of its own for this.
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<1099511627776xi8>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %c0:2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  // expected-error @below {{the tensor i8[2199023255552] is too large}}
  %out:2 = graph.node "ConcatV2"(%x, %x, %c0#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["y"]} {
  // expected-error @below {{an input comes from a later node}}
  %y, %ran = graph.node "Neg"(%y) {} -> 1
  graph.return(%y)
}

// -----

// expected-error @below {{legalize needs the feeds and fetches that prune sets}}
graph.func @main {
  graph.return()
}
