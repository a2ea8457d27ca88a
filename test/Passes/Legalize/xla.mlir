// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Only the rows of the update are written.
// CHECK-LABEL: func.func @main
// CHECK: core.scatter replace {{.*}} : tensor<27x4xf32>, tensor<3xi64>, tensor<3x4xf32>
graph.func @main attributes {feeds = ["x", "u", "i"], feed_types = [tensor<3x9x4xf32>, tensor<3x1x4xf32>, tensor<3xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %u: !graph.tensor, %i: !graph.tensor):
  %out:2 = graph.node "XlaDynamicUpdateSlice"(%x, %u, %i) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "u", "i"], feed_types = [tensor<3x9xf32>, tensor<4x1xf32>, tensor<2xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %u: !graph.tensor, %i: !graph.tensor):
  // expected-error @below {{cannot fit a window of [4,1] into f32[3,9]}}
  %out:2 = graph.node "XlaDynamicUpdateSlice"(%x, %u, %i) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "i"], feed_types = [tensor<3x9xf32>, tensor<1xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor):
  %s:2 = graph.node "Const"() {value = dense<1> : tensor<2xi32>} -> 1
  // expected-error @below {{needs an index for each dimension of f32[3,9], but has i32[1]}}
  %out:2 = graph.node "XlaDynamicSlice"(%x, %i, %s#0) {} -> 1
  graph.return(%out#0)
}

// -----

// A list may be packed or not.
// CHECK-LABEL: func.func @main
// CHECK: core.dot {{.*}} : tensor<2x3xf32>, tensor<3x5xf32>
graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<2x3xf32>, tensor<5x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  %out:2 = graph.node "XlaDot"(%x, %y) {dimension_numbers = "\0A\01\01\10\01"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{has an attribute 'dimension_numbers' that cannot be read}}
  %out:2 = graph.node "XlaDot"(%x, %x) {dimension_numbers = "\0A\05\01"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{needs distinct axes in [0, 2) as the batch and contracting dimensions, but has [2]}}
  %out:2 = graph.node "XlaDot"(%x, %x) {dimension_numbers = "\08\02\10\01"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{cannot pair the dimensions [0] of f32[2,3] with [1] of f32[2,3]}}
  %out:2 = graph.node "XlaDot"(%x, %x) {dimension_numbers = "\08\00\10\01"} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.conv {{.*}} groups 2 {{.*}} -> tensor<1x5x6xf32>
graph.func @main attributes {feeds = ["x", "w"], feed_types = [tensor<1x7x4xf32>, tensor<3x2x6xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor):
  %one:2 = graph.node "Const"() {value = dense<1> : tensor<1xi32>} -> 1
  %pad:2 = graph.node "Const"() {value = dense<0> : tensor<1x2xi32>} -> 1
  %g:2 = graph.node "Const"() {value = dense<2> : tensor<i32>} -> 1
  %out:2 = graph.node "XlaConv"(%x, %w, %one#0, %pad#0, %one#0, %one#0, %g#0) {dimension_numbers = "\18\01\20\02\32\01\00\40\02\50\02\5A\01\01\62\01\01"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "w"], feed_types = [tensor<1x7x4xf32>, tensor<3x2x6xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %w: !graph.tensor):
  %one:2 = graph.node "Const"() {value = dense<1> : tensor<1xi32>} -> 1
  %pad:2 = graph.node "Const"() {value = dense<0> : tensor<1x2xi32>} -> 1
  %g:2 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  // expected-error @below {{cannot apply the filter f32[3,2,6] to f32[1,7,4] in 1 group(s)}}
  %out:2 = graph.node "XlaConv"(%x, %w, %one#0, %pad#0, %one#0, %one#0, %g#0) {dimension_numbers = "\18\01\20\02\32\01\00\40\02\50\02\5A\01\01\62\01\01"} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "v"], feed_types = [tensor<3xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %v: !graph.tensor):
  %low:2 = graph.node "Const"() {value = dense<-4> : tensor<1xi32>} -> 1
  %none:2 = graph.node "Const"() {value = dense<0> : tensor<1xi32>} -> 1
  // expected-error @below {{has a negative size in [-1]}}
  %out:2 = graph.node "XlaPad"(%x, %v, %low#0, %none#0, %none#0) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.reduce max {{.*}} dims [1]
graph.func @main attributes {feeds = ["x", "v"], feed_types = [tensor<3x5xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %v: !graph.tensor):
  %out:2 = graph.node "XlaReduce"(%x, %v) {dimensions_to_reduce = [1], reducer = @f} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "Maximum"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "v"], feed_types = [tensor<3x5xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %v: !graph.tensor):
  // expected-error @below {{needs its 'reducer' to give scalars of f32}}
  %out:2 = graph.node "XlaReduce"(%x, %v) {dimensions_to_reduce = [1], reducer = @f} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "Pack"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.unary neg
// CHECK: core.scatter sum
graph.func @main attributes {feeds = ["x", "i", "u"], feed_types = [tensor<3xf32>, tensor<i32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor, %u: !graph.tensor):
  %out:2 = graph.node "XlaScatter"(%x, %i, %u) {dimension_numbers = "\10\00\18\00", update_computation = @f} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "Sub"(%a, %b) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "i"], feed_types = [tensor<3x5xf32>, tensor<4xi32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor):
  %s:2 = graph.node "Const"() {value = dense<[2, 5]> : tensor<2xi32>} -> 1
  // expected-error @below {{cannot collapse the dimensions [0] of a window of [2,5]}}
  %out:2 = graph.node "XlaGather"(%x, %i, %s#0) {dimension_numbers = "\08\01\10\00\18\00\20\01"} -> 1
  graph.return(%out#0)
}

// -----

// For some arguments this function gives the second, but not for all.
graph.func @main attributes {feeds = ["x", "i", "u"], feed_types = [tensor<3xf32>, tensor<i32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %i: !graph.tensor, %u: !graph.tensor):
  // expected-error @below {{needs its 'update_computation' to work element by element}}
  %out:2 = graph.node "XlaScatter"(%x, %i, %u) {dimension_numbers = "\10\00\18\00", update_computation = @larger} -> 1
  graph.return(%out#0)
}
graph.func @larger {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %less:2 = graph.node "Less"(%a, %b) {} -> 1
  %out:2 = graph.node "StatelessIf"(%less#0, %a, %b) {then_branch = @second, else_branch = @first} -> 1
  graph.return(%out#0)
}
graph.func @first {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  graph.return(%a)
}
graph.func @second {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  graph.return(%b)
}

// -----

graph.func @main attributes {feeds = ["x", "v"], feed_types = [tensor<3x5xf32>, tensor<f32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %v: !graph.tensor):
  // expected-error @below {{needs its 'reducer' to work element by element, without branches and loops}}
  %out:2 = graph.node "XlaReduce"(%x, %v) {dimensions_to_reduce = [1], reducer = @f} -> 1
  graph.return(%out#0)
}
graph.func @f {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %out:2 = graph.node "PartitionedCall"(%a, %b) {f = @larger} -> 1
  graph.return(%out#0)
}
graph.func @larger {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %less:2 = graph.node "Less"(%a, %b) {} -> 1
  %out:2 = graph.node "StatelessIf"(%less#0, %a, %b) {then_branch = @second, else_branch = @first} -> 1
  graph.return(%out#0)
}
graph.func @first {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  graph.return(%a)
}
graph.func @second {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  graph.return(%b)
}
