// RUN: xlac-opt %s --prune=fetch=update | FileCheck %s --check-prefix=OWN
// RUN: xlac-opt %s --prune=fetch=update,derived | FileCheck %s --check-prefix=DERIVED
// RUN: xlac-opt %s --prune=fetch=unset,ambiguous | FileCheck %s --check-prefix=UNSET
// RUN: xlac-opt %s --prune=fetch=alias | FileCheck %s --check-prefix=ALIAS
// RUN: xlac-opt %s --prune='feed=w fetch=twice' | FileCheck %s --check-prefix=FED
// RUN: xlac-opt %s --prune='const=w=5 fetch=twice' | FileCheck %s --check-prefix=FIXED
// RUN: xlac-opt %s --prune='feed=w fetch=update' | FileCheck %s --check-prefix=WRITTEN
// RUN: not xlac-opt %s --prune=fetch=circular 2>&1 | FileCheck %s --check-prefix=CYCLE

// OWN: %[[ONE:[a-z0-9_]+]], {{.*}} dense<1>
// OWN-NEXT: "VarHandleOp"(%[[ONE]])

// An initialiser sees the first value of w, through a copy of what the model shares.
// DERIVED: %[[ONE:[a-z0-9_]+]], {{.*}} dense<1>
// DERIVED: "ReadVariableOp"
// DERIVED: %[[W:[a-z0-9_]+]], {{.*}} "Identity"(%[[ONE]])
// DERIVED-NEXT: %[[READ:[a-z0-9_]+]], {{.*}} "Identity"(%[[W]])
// DERIVED-NEXT: %[[TWICE:[a-z0-9_]+]], {{.*}} "AddV2"(%[[READ]], %[[READ]])
// DERIVED-NEXT: "VariableV2"(%[[TWICE]])

// UNSET-COUNT-2: "VariableV2"()
// ALIAS: "VarHandleOp"(%

// FED: ^bb0(%[[FEED:[a-z0-9]+]]:
// FED-NEXT: "Identity"(%[[FEED]])
// FIXED: %[[FIVE:[a-z0-9_]+]], {{.*}} dense<5>
// FIXED-NEXT: "VarHandleOp"(%[[FIVE]])
// WRITTEN: ^bb0(%[[FEED:[a-z0-9]+]]:
// WRITTEN: "VarHandleOp"(%[[FEED]])
// CYCLE: it depends on itself

graph.func @main {
  %x, %0 = graph.node "Placeholder"() {dtype = i32, shape = #graph.shape<[]>} -> 1 loc("x")
  %one, %1 = graph.node "Const"() {value = dense<1> : tensor<i32>} -> 1 loc("one")
  %zero, %2 = graph.node "Const"() {value = dense<0> : tensor<i32>} -> 1 loc("zero")

  %w, %3 = graph.node "VarHandleOp"() {dtype = i32, shape = #graph.shape<[]>, shared_name = "w"} -> 1 loc("w")
  %alias, %4 = graph.node "VarHandleOp"() {shared_name = "w"} -> 1 loc("alias")
  %5 = graph.node "AssignVariableOp"(%w, %zero) {} -> 0 loc("reset")
  %6 = graph.node "AssignVariableOp"(%w, %one) {} -> 0 loc("w/Assign")
  %read, %7 = graph.node "ReadVariableOp"(%w) {} -> 1 loc("read")
  %twice, %8 = graph.node "AddV2"(%read, %read) {} -> 1 loc("twice")
  %9 = graph.node "AssignVariableOp"(%w, %twice) {} -> 0 loc("write")
  %10 = graph.node "Identity"(%twice) after(%9) {} -> 0 loc("update")

  %derived, %11 = graph.node "VariableV2"() {} -> 1 loc("derived")
  %12 = graph.node "Assign"(%derived, %twice) {} -> 0 loc("Assign")
  %13 = graph.node "NoOp"() after(%12) {} -> 0 loc("init")

  %unset, %14 = graph.node "VariableV2"() {} -> 1 loc("unset")
  %15 = graph.node "Assign"(%unset, %x) {} -> 0 loc("unset/Assign")
  %ambiguous, %16 = graph.node "VariableV2"() {} -> 1 loc("ambiguous")
  %17 = graph.node "Assign"(%ambiguous, %one) {} -> 0 loc("set")
  %18 = graph.node "Assign"(%ambiguous, %zero) {} -> 0 loc("clear")

  %circular, %19 = graph.node "VariableV2"() {} -> 1 loc("circular")
  %20 = graph.node "Assign"(%circular, %circular) {} -> 0 loc("circular/Assign")
  graph.return ()
}
