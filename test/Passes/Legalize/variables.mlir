// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// A variable that only a branch which is ruled out writes is frozen.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: core.constant dense_resource<weights>
// CHECK-NEXT: return
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %first, %ran = graph.node "Const"() {value = dense_resource<weights> : tensor<2xi32>} -> 1
  %v, %v.ran = graph.node "VarHandleOp"(%first) {dtype = i32} -> 1 loc("v")
  %no, %no.ran = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  %y, %y.ran = graph.node "If"(%no, %v) {then_branch = @absent, else_branch = @read} -> 1
  graph.return(%y)
}
graph.func @read {
^bb0(%v: !graph.tensor):
  %y, %y.ran = graph.node "ReadVariableOp"(%v) {} -> 1
  graph.return(%y)
}
{-# dialect_resources: {builtin: {weights: "0x040000000100000002000000"}} #-}

// -----

// So is one that gets its own value back.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: core.constant dense<[1, 2]>
// CHECK-NEXT: return
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %first, %ran = graph.node "Const"() {value = dense<[1, 2]> : tensor<2xi32>} -> 1
  %v, %v.ran = graph.node "VarHandleOp"(%first) {dtype = i32} -> 1 loc("v")
  %y, %y.ran = graph.node "ReadVariableOp"(%v) {} -> 1
  %same, %same.ran = graph.node "Identity"(%y) {} -> 1
  %written = graph.node "AssignVariableOp"(%v, %same) {} -> 0
  graph.return(%y) after(%written)
}

// -----

// A read that the graph does not order comes before the write. Two nodes with
// one shared name are one variable.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[OLD:.*]] = core.variable 0 dense<1> : tensor<i32>
// CHECK-NEXT: %[[NEW:.*]] = core.binary add %[[OLD]], %arg0
// CHECK-NEXT: core.assign %[[OLD]], %[[NEW]]
// CHECK-NEXT: return %[[NEW]], %[[OLD]]
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<i32>], fetches = ["out0", "out1"]} {
^bb0(%x: !graph.tensor):
  %first, %first.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  %v, %v.ran = graph.node "VarHandleOp"(%first) {shared_name = "v"} -> 1 loc("v")
  %add.ran = graph.node "AssignAddVariableOp"(%v, %x) {} -> 0
  %alias, %alias.ran = graph.node "VarHandleOp"() {shared_name = "v"} -> 1 loc("alias")
  %later, %later.ran = graph.node "ReadVariableOp"(%alias) after(%add.ran) {} -> 1
  %unordered, %unordered.ran = graph.node "ReadVariableOp"(%v) {} -> 1
  graph.return(%later, %unordered)
}

// -----

// A first value does not decide a branch once the variable is written.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: %[[OLD:.*]] = core.variable 0 dense<true>
// CHECK-NEXT: %[[NEW:.*]] = core.if %[[OLD]]
// CHECK: core.yield %[[OLD]]
// CHECK: core.assign %[[OLD]], %[[NEW]]
graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  %first, %first.ran = graph.node "Const"() {value = dense<true> : tensor<i1>} -> 1
  %v, %v.ran = graph.node "VariableV2"(%first) {} -> 1 loc("v")
  %once.ran = graph.node "If"(%v, %v) {then_branch = @clear, else_branch = @keep} -> 0
  graph.return() after(%once.ran)
}
graph.func @clear {
^bb0(%v: !graph.tensor):
  %no, %no.ran = graph.node "Const"() {value = dense<false> : tensor<i1>} -> 1
  %y, %y.ran = graph.node "Assign"(%v, %no) {} -> 1
  graph.return() after(%y.ran)
}
graph.func @keep {
^bb0(%v: !graph.tensor):
  graph.return()
}

// -----

// A variable with no first value needs no state.
// CHECK-LABEL: func.func @main
// CHECK-NEXT: return %arg0
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = ["out0"]} {
^bb0(%x: !graph.tensor):
  %v, %v.ran = graph.node "VariableV2"() {dtype = f32} -> 1 loc("v")
  %y, %y.ran = graph.node "Assign"(%v, %x) {} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %v, %v.ran = graph.node "VarHandleOp"() {dtype = f32} -> 1 loc("v")
  // expected-error @below {{it reads the variable 'v', which has no value; give it one with --checkpoint, or --feed}}
  %y, %y.ran = graph.node "ReadVariableOp"(%v) {} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<2xf32>], fetches = []} {
^bb0(%x: !graph.tensor):
  %first, %first.ran = graph.node "Const"() {value = dense<1.0> : tensor<f32>} -> 1
  %v, %v.ran = graph.node "VarHandleOp"(%first) {} -> 1 loc("v")
  // expected-error @below {{has f32[2] for the variable 'v', which is f32[] and must keep its type and shape}}
  %set.ran = graph.node "AssignVariableOp"(%v, %x) {} -> 0
  graph.return() after(%set.ran)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = ["out0"]} {
  %first, %first.ran = graph.node "Const"() {value = dense<1> : tensor<1xi32>} -> 1
  %v, %v.ran = graph.node "VariableV2"(%first) {} -> 1 loc("v")
  %size, %size.ran = graph.node "AssignAdd"(%v, %first) {} -> 1
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
  // expected-error @below {{depends on the state of 'v', which changes from run to run}}
  %y, %y.ran = graph.node "Fill"(%size, %one) {} -> 1
  graph.return(%y)
}

// -----

// Ops on part of a variable are those on tensors.
// CHECK-LABEL: func.func @main
// CHECK: %[[OLD:.*]] = core.variable 0
// CHECK: core.scatter sum
// CHECK: core.gather
// CHECK: core.assign %[[OLD]]
graph.func @main attributes {feeds = ["indices", "x"], feed_types = [tensor<2x1xi32>, tensor<2xf32>], fetches = ["out0"]} {
^bb0(%indices: !graph.tensor, %x: !graph.tensor):
  %first, %first.ran = graph.node "Const"() {value = dense<1.0> : tensor<4xf32>} -> 1
  %one, %one.ran = graph.node "Const"() {value = dense<1> : tensor<1xi32>} -> 1
  %three, %three.ran = graph.node "Const"() {value = dense<3> : tensor<1xi32>} -> 1
  %v, %v.ran = graph.node "VarHandleOp"(%first) {} -> 1 loc("v")
  %add.ran = graph.node "ResourceScatterNdAdd"(%v, %indices, %x) {} -> 0
  %set.ran = graph.node "ResourceStridedSliceAssign"(%v, %one, %three, %one, %x) after(%add.ran) {} -> 0
  %y, %y.ran = graph.node "ResourceGatherNd"(%v, %indices) after(%set.ran) {} -> 1
  graph.return(%y)
}
