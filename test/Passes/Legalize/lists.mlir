// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// The write in the loop decides the shape. The length is not carried.
// CHECK-LABEL: func.func @main
// CHECK: core.while({{.*}}) : (tensor<i1>, tensor<i32>, tensor<5x2xf32>) ->
// CHECK: core.check {{.*}} "an index is outside the list"
// CHECK: core.scatter replace
graph.func @main attributes {feeds = ["n", "x"], feed_types = [tensor<i32>, tensor<2xf32>], fetches = ["out0"]} {
^bb0(%n: !graph.tensor, %x: !graph.tensor):
  %zero, %zero.ran = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %five, %five.ran = graph.node "Const"() {value = dense<5> : tensor<i32>} -> 1
  %empty, %empty.ran = graph.node "TensorListReserve"(%open, %five) {element_dtype = f32} -> 1
  %i, %list, %i.ran = graph.node "While"(%zero, %empty, %n, %x) {cond = @below, body = @set} -> 2
  %y, %y.ran = graph.node "TensorListStack"(%list, %open) {element_dtype = f32} -> 1
  graph.return(%y)
}
graph.func @below {
^bb0(%i: !graph.tensor, %list: !graph.tensor, %n: !graph.tensor, %x: !graph.tensor):
  %less, %less.ran = graph.node "Less"(%i, %n) {} -> 1
  graph.return(%less)
}
graph.func @set {
^bb0(%i: !graph.tensor, %list: !graph.tensor, %n: !graph.tensor, %x: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next, %next.ran = graph.node "AddV2"(%i, %one) {} -> 1
  %written, %written.ran = graph.node "TensorListSetItem"(%list, %i, %x) {element_dtype = f32} -> 1
  graph.return(%next, %written, %n, %x)
}

// -----

// The trip count gives the capacity.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> (tensor<7xi32>
// CHECK: core.scatter replace {{.*}} -> tensor<7x1xi32>
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %zero, %zero.ran = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %empty, %empty.ran = graph.node "EmptyTensorList"(%open, %open) {element_dtype = i32} -> 1 loc("empty")
  %i, %list, %i.ran = graph.node "While"(%zero, %empty) {cond = @below, body = @push} -> 2
  %y, %y.ran = graph.node "TensorListStack"(%list, %open) {element_dtype = i32} -> 1
  graph.return(%y)
}
graph.func @below {
^bb0(%i: !graph.tensor, %list: !graph.tensor):
  %seven, %seven.ran = graph.node "Const"() {value = dense<7> : tensor<i32>} -> 1
  %less, %less.ran = graph.node "Less"(%i, %seven) {} -> 1
  graph.return(%less)
}
graph.func @push {
^bb0(%i: !graph.tensor, %list: !graph.tensor):
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %next, %next.ran = graph.node "AddV2"(%i, %one) {} -> 1
  %longer, %longer.ran = graph.node "TensorListPushBack"(%list, %i) {} -> 1
  graph.return(%next, %longer)
}

// -----

// Or else max_num_elements does.
// CHECK-LABEL: func.func @main
// CHECK: core.while
// CHECK: core.check {{.*}} "the list is full"
// CHECK: core.scatter replace {{.*}} -> tensor<9x1xi1>
graph.func @main attributes {feeds = ["go"], feed_types = [tensor<i1>], fetches = ["out0"]} {
^bb0(%go: !graph.tensor):
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %nine, %nine.ran = graph.node "Const"() {value = dense<9> : tensor<i32>} -> 1
  %empty, %empty.ran = graph.node "EmptyTensorList"(%open, %nine) {element_dtype = i1} -> 1 loc("empty")
  %list, %list.ran = graph.node "While"(%empty, %go) {cond = @going, body = @push} -> 1
  %y, %y.ran = graph.node "TensorListLength"(%list) {} -> 1
  graph.return(%y)
}
graph.func @going {
^bb0(%list: !graph.tensor, %go: !graph.tensor):
  graph.return(%go)
}
graph.func @push {
^bb0(%list: !graph.tensor, %go: !graph.tensor):
  %longer, %longer.ran = graph.node "TensorListPushBack"(%list, %go) {} -> 1
  graph.return(%longer, %go)
}

// -----

graph.func @main attributes {feeds = ["go"], feed_types = [tensor<i1>], fetches = ["out0"]} {
^bb0(%go: !graph.tensor):
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %empty, %empty.ran = graph.node "EmptyTensorList"(%open, %open) {element_dtype = i1} -> 1 loc("empty")
  // expected-error @below {{While needs a bound for the number of iterations in which 'empty' grows}}
  %list, %list.ran = graph.node "While"(%empty, %go) {cond = @going, body = @push} -> 1
  %y, %y.ran = graph.node "TensorListLength"(%list) {} -> 1
  graph.return(%y)
}
graph.func @going {
^bb0(%list: !graph.tensor, %go: !graph.tensor):
  graph.return(%go)
}
graph.func @push {
^bb0(%list: !graph.tensor, %go: !graph.tensor):
  %longer, %longer.ran = graph.node "TensorListPushBack"(%list, %go) {} -> 1
  graph.return(%longer, %go)
}

// -----

// An array is read through its handle.
// CHECK-LABEL: func.func @main
// CHECK: %[[WRITTEN:.*]] = core.scatter replace
// CHECK: core.gather %[[WRITTEN]], %arg0
graph.func @main attributes {feeds = ["i", "x"], feed_types = [tensor<i32>, tensor<2xf32>], fetches = ["out0"]} {
^bb0(%i: !graph.tensor, %x: !graph.tensor):
  %three, %three.ran = graph.node "Const"() {value = dense<3> : tensor<i32>} -> 1
  %flow, %flow.ran = graph.node "Const"() {value = dense<0.0> : tensor<f32>} -> 1
  %array, %array.ran = graph.node "TensorArrayV2"(%three) {dtype = f32} -> 1
  %written, %written.ran = graph.node "TensorArrayWriteV2"(%array, %i, %x, %flow) {} -> 1
  %y, %y.ran = graph.node "TensorArrayReadV2"(%array, %i, %written) {dtype = f32} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = ["x", "y"], feed_types = [tensor<2xf32>, tensor<3x1xf32>], fetches = []} {
^bb0(%x: !graph.tensor, %y: !graph.tensor):
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %empty, %empty.ran = graph.node "EmptyTensorList"(%open, %open) {element_dtype = f32} -> 1 loc("empty")
  %first, %first.ran = graph.node "TensorListPushBack"(%empty, %x) {} -> 1
  // expected-error @below {{has an element of shape [3,1] for a list of [2]}}
  %second, %second.ran = graph.node "TensorListPushBack"(%first, %y) {} -> 1
  graph.return() after(%second.ran)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  %open, %open.ran = graph.node "Const"() {value = dense<-1> : tensor<i32>} -> 1
  %list, %list.ran = graph.node "TensorListFromTensor"(%x, %open) {} -> 1
  // expected-error @below {{Neg needs a tensor for its input 'x', but has a list of f32[]}}
  %y, %y.ran = graph.node "Neg"(%list) {} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{TensorListLength needs a TensorList for its input 'list', but has f32[2]}}
  %y, %y.ran = graph.node "TensorListLength"(%x) {} -> 1
  graph.return(%y)
}

// -----

// A split into no pieces agrees with any length that the element shape states.
// CHECK-LABEL: func.func @main
// CHECK-SAME: -> {{.*}}tensor<0x3x2xf32>
graph.func @main attributes {feeds = ["x", "lengths"], feed_types = [tensor<0x2xf32>, tensor<0xi64>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor, %lengths: !graph.tensor):
  %shape, %shape.ran = graph.node "Const"() {value = dense<[3, 2]> : tensor<2xi32>} -> 1
  %list, %list.ran = graph.node "TensorListSplit"(%x, %shape, %lengths) {element_dtype = f32} -> 1
  %y, %y.ran = graph.node "TensorListStack"(%list, %shape) {element_dtype = f32} -> 1
  graph.return(%y)
}
