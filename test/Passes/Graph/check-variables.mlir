// RUN: xlac-opt %s --prune=fetch=y --check-variables --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=graph.unsaved

// Being the value of an assignment, or the rate of an optimiser, is no write.
// expected-error @unknown {{there is no saved value for the variables 'source', 'rate', so}}
graph.func @main {
  %one, %0 = graph.node "Const"() {value = dense<1.0> : tensor<f32>} -> 1 loc("one")
  %source, %1 = graph.node "VariableV2"() {} -> 1 loc("source")
  %2 = graph.node "Assign"(%source, %one) {} -> 0 loc("source/Assign")
  %rate, %3 = graph.node "VariableV2"() {} -> 1 loc("rate")
  %4 = graph.node "Assign"(%rate, %one) {} -> 0 loc("rate/Assign")
  %state, %5 = graph.node "VariableV2"() {} -> 1 loc("state")
  %6 = graph.node "Assign"(%state, %one) {} -> 0 loc("state/Assign")
  %set, %7 = graph.node "Assign"(%state, %source) {} -> 1 loc("set")
  %read, %8 = graph.node "Identity"(%rate) {} -> 1 loc("rate/read")
  %y, %9 = graph.node "ApplyGradientDescent"(%set, %read, %one) {} -> 1 loc("y")
  graph.return ()
} loc(unknown)

// -----

// A loop passes three handles to a function, which writes one, reads one and ignores one.
// expected-error @unknown {{there is no saved value for the variable 'read', so}}
graph.func @main {
  %one, %0 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1 loc("one")
  %written, %1 = graph.node "VarHandleOp"() {} -> 1 loc("written")
  %2 = graph.node "AssignVariableOp"(%written, %one) {} -> 0 loc("written/Assign")
  %read, %3 = graph.node "VarHandleOp"() {} -> 1 loc("read")
  %4 = graph.node "AssignVariableOp"(%read, %one) {} -> 0 loc("read/Assign")
  %ignored, %5 = graph.node "VarHandleOp"() {} -> 1 loc("ignored")
  %6 = graph.node "AssignVariableOp"(%ignored, %one) {} -> 0 loc("ignored/Assign")
  %7 = graph.node "While"(%written, %read, %ignored) {body = @body, cond = @cond} -> 0 loc("loop")
  %y, %8 = graph.node "Identity"(%one) after(%7) {} -> 1 loc("y")
  graph.return ()
} loc(unknown)
graph.func @cond {
^bb0(%a: !graph.tensor, %b: !graph.tensor, %c: !graph.tensor):
  %more, %0 = graph.node "ReadVariableOp"(%a) {} -> 1 loc("more")
  graph.return (%more)
}
graph.func @body {
^bb0(%a: !graph.tensor, %b: !graph.tensor, %c: !graph.tensor):
  %0 = graph.node "StatefulPartitionedCall"(%a, %b) {f = @subtract} -> 0 loc("call")
  graph.return (%a, %b, %c) after(%0)
}
graph.func @subtract {
^bb0(%a: !graph.tensor, %b: !graph.tensor):
  %step, %0 = graph.node "ReadVariableOp"(%b) {} -> 1 loc("step")
  %1 = graph.node "AssignSubVariableOp"(%a, %step) {} -> 0 loc("subtract")
  graph.return () after(%1)
}

// -----

// Random numbers count also from a function, and through another variable.
// expected-error @unknown {{there is no saved value for the variable 'average', so}}
graph.func @main {
  %noise, %0 = graph.node "PartitionedCall"() {f = @draw} -> 1 loc("noise")
  %w, %1 = graph.node "VariableV2"() {} -> 1 loc("w")
  %2 = graph.node "Assign"(%w, %noise) {} -> 0 loc("w/Assign")
  %average, %3 = graph.node "VariableV2"() {} -> 1 loc("average")
  %4 = graph.node "Assign"(%average, %w) {} -> 0 loc("average/Assign")
  %y, %5 = graph.node "AssignAdd"(%average, %average) {} -> 1 loc("y")
  graph.return ()
} loc(unknown)
graph.func @draw {
  %noise, %0 = graph.node "StatelessRandomNormalV2"() {} -> 1 loc("normal")
  graph.return (%noise)
}

// -----

// expected-error @unknown {{the SavedModel's init op puts random numbers into the variable 'y', whatever is saved}}
graph.func @main attributes {graph.init_op = "reset"} {
  %noise, %0 = graph.node "RandomUniform"() {} -> 1 loc("noise")
  %y, %1 = graph.node "VariableV2"() {} -> 1 loc("y")
  %2 = graph.node "Assign"(%y, %noise) {} -> 0 loc("reset")
  graph.return ()
} loc(unknown)

// -----

// State starts from its initialiser, although random numbers are added to it later.
// CHECK: %[[ZERO:[a-z0-9_]+]], {{.*}} dense<0.000000e+00>
// CHECK-NEXT: "VariableV2"(%[[ZERO]])
graph.func @main {
  %zero, %0 = graph.node "Const"() {value = dense<0.0> : tensor<f32>} -> 1 loc("zero")
  %walk, %1 = graph.node "VariableV2"() {} -> 1 loc("walk")
  %2 = graph.node "Assign"(%walk, %zero) {} -> 0 loc("walk/Assign")
  %noise, %3 = graph.node "RandomUniform"() {} -> 1 loc("noise")
  %y, %4 = graph.node "AssignAdd"(%walk, %noise) {} -> 1 loc("y")
  graph.return ()
}

// -----

// CHECK: graph.func @main
// CHECK: %[[NOISE:[a-z0-9_]+]], {{.*}} "RandomUniform"
// CHECK-NEXT: "VariableV2"(%[[NOISE]])
graph.func @main attributes {graph.initialize_variables} {
  %noise, %0 = graph.node "RandomUniform"() {} -> 1 loc("noise")
  %y, %1 = graph.node "VariableV2"() {} -> 1 loc("y")
  %2 = graph.node "Assign"(%y, %noise) {} -> 0 loc("y/Assign")
  graph.return ()
}
