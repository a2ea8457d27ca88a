// RUN: xlac-opt %s --legalize | FileCheck %s

// A variable that another signature writes is state, although this one only
// reads it. One that this signature writes gets a name too, and one that nobody
// writes is frozen.
// CHECK-LABEL: func.func @main
// CHECK-DAG: %[[THEIRS:.*]] = core.variable {{.}} {core.shared = "box:theirs"} dense<1>
// CHECK-DAG: %[[OURS:.*]] = core.variable {{.}} {core.shared = "ours"} dense<1>
// CHECK-DAG: %[[FROZEN:.*]] = core.constant dense<1>
// CHECK-NEXT: core.assign %[[OURS]], %arg0
// CHECK-NEXT: return %[[THEIRS]], %[[FROZEN]]
module attributes {core.shared_state = ["box:theirs", "absent"]} {
  graph.func @main attributes {feeds = ["x"], feed_types = [tensor<i32>], fetches = ["out0", "out1"]} {
  ^bb0(%x: !graph.tensor):
    %first, %first.ran = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1
    %theirs, %theirs.ran = graph.node "VarHandleOp"(%first) {container = "box", shared_name = "theirs"} -> 1 loc("a")
    %ours, %ours.ran = graph.node "VarHandleOp"(%first) {} -> 1 loc("ours")
    %frozen, %frozen.ran = graph.node "VarHandleOp"(%first) {shared_name = "theirs"} -> 1 loc("b")
    %set.ran = graph.node "AssignVariableOp"(%ours, %x) {} -> 0
    graph.return(%theirs, %frozen) after(%set.ran)
  }
}
