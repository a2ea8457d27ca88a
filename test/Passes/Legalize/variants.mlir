// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Every round pushes the same axis, so what is popped is known, however many rounds there are.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<2xf32>
// CHECK: core.check {{.*}} "an index is outside the list"
// CHECK: core.reduce sum %arg1 dims [1]
graph.func @main attributes {feeds = ["n", "x"], feed_types = [tensor<i32>, tensor<2x3xf32>], fetches = ["y"]} {
^bb0(%n: !graph.tensor, %x: !graph.tensor):
  %open, %0 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %limit, %1 = graph.node "Const"() {value = dense<9> : tensor<i32>} -> 1
  %empty, %2 = graph.node "EmptyTensorList"(%open, %limit) {element_dtype = i32} -> 1
  %loop:2, %3 = graph.node "While"(%n, %empty) {cond = @is_left, body = @push} -> 2
  %popped:2, %4 = graph.node "TensorListPopBack"(%loop#1, %open) {element_dtype = i32} -> 2
  %y, %5 = graph.node "Sum"(%x, %popped#1) {} -> 1
  graph.return(%y)
}
graph.func @is_left {
^bb0(%n: !graph.tensor, %list: !graph.tensor):
  graph.return(%n)
}
graph.func @push {
^bb0(%n: !graph.tensor, %list: !graph.tensor):
  %one, %0 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %left, %1 = graph.node "Sub"(%n, %one) {} -> 1
  %longer, %2 = graph.node "TensorListPushBack"(%list, %one) {} -> 1
  graph.return(%left, %longer)
}

// -----

// Items that differ are not taken for the first of them.
// CHECK-LABEL: func.func @main
// CHECK: core.reduce sum %arg0 dims [0]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2x3xf32>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %open, %0 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %zero, %1 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %empty, %2 = graph.node "EmptyTensorList"(%open, %open) {element_dtype = i32} -> 1
  %one, %3 = graph.node "TensorListPushBack"(%empty, %open) {} -> 1
  %two, %4 = graph.node "TensorListPushBack"(%one, %zero) {} -> 1
  %popped:2, %5 = graph.node "TensorListPopBack"(%two, %open) {element_dtype = i32} -> 2
  %y, %6 = graph.node "Sum"(%x, %popped#1) {} -> 1
  graph.return(%y)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: %[[JOINT:.*]]:2 = core.if
// CHECK: core.check %[[JOINT]]#0{{.*}} "the optional has no value"
// CHECK: return %[[JOINT]]#1
graph.func @main attributes {feeds = ["p", "x"], feed_types = [tensor<i1>, tensor<2xf32>], fetches = ["y"]} {
^bb0(%p: !graph.tensor, %x: !graph.tensor):
  %maybe, %0 = graph.node "If"(%p, %x) {then_branch = @some, else_branch = @none} -> 1
  %y, %1 = graph.node "OptionalGetValue"(%maybe) {output_types = [f32], output_shapes = [#graph.shape<>]} -> 1
  graph.return(%y)
}
graph.func @some {
^bb0(%x: !graph.tensor):
  %some, %0 = graph.node "OptionalFromValue"(%x) {} -> 1
  graph.return(%some)
}
graph.func @none {
^bb0(%x: !graph.tensor):
  %none, %0 = graph.node "OptionalNone"() {} -> 1
  graph.return(%none)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %some, %0 = graph.node "OptionalFromValue"(%x) {} -> 1
  // expected-error @below {{OptionalGetValue has an optional that never holds what it states}}
  %y, %1 = graph.node "OptionalGetValue"(%some) {output_types = [i32], output_shapes = [#graph.shape<>]} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = ["x", "z"], feed_types = [tensor<2xf32>, tensor<3xf32>], fetches = []} {
^bb0(%x: !graph.tensor, %z: !graph.tensor):
  %open, %0 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %short, %1 = graph.node "TensorListFromTensor"(%x, %open) {} -> 1
  %long, %2 = graph.node "TensorListFromTensor"(%z, %open) {} -> 1
  %empty, %3 = graph.node "EmptyTensorList"(%open, %open) {element_dtype = !graph.opaque<"DT_VARIANT">} -> 1
  %one, %4 = graph.node "TensorListPushBack"(%empty, %short) {element_dtype = !graph.opaque<"DT_VARIANT">} -> 1
  // expected-error @below {{all elements of a list need one type and shape}}
  %5 = graph.node "TensorListPushBack"(%one, %long) {element_dtype = !graph.opaque<"DT_VARIANT">} -> 0
  graph.return()
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.check {{.*}} "the lists differ in length"
graph.func @main attributes {feeds = ["x", "z"], feed_types = [tensor<2xf32>, tensor<3xf32>], fetches = []} {
^bb0(%x: !graph.tensor, %z: !graph.tensor):
  %open, %0 = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %short, %1 = graph.node "TensorListFromTensor"(%x, %open) {} -> 1
  %long, %2 = graph.node "TensorListFromTensor"(%z, %open) {} -> 1
  %3 = graph.node "AddN"(%short, %long) {T = !graph.opaque<"DT_VARIANT">} -> 0
  graph.return()
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: %[[ZEROS:.*]] = core.constant dense<0.000000e+00> : tensor<2xf32>
// CHECK: return %[[ZEROS]]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %some, %0 = graph.node "OptionalFromValue"(%x) {} -> 1
  %zeros, %1 = graph.node "ZerosLike"(%some) {T = !graph.opaque<"DT_VARIANT">} -> 1
  %y, %2 = graph.node "OptionalGetValue"(%zeros) {output_types = [f32], output_shapes = [#graph.shape<[2]>]} -> 1
  graph.return(%y)
}
