// RUN: xlac-opt %s --prune=fetch=y --split-input-file | FileCheck %s

// The init op fills the table within a call, and is gone afterwards. A node of
// the same shared name is the same table.
// CHECK-LABEL: graph.func @main
// CHECK-DAG: %[[KEYS:[^ ]*]], %{{.*}} = graph.node "Const"() {value = dense<[1, 2]>
// CHECK-DAG: %[[NEGATED:[^ ]*]], %{{.*}} = graph.node "Neg"(%[[KEYS]]) {}
// CHECK: graph.node "HashTableV2"(%[[KEYS]], %[[NEGATED]])
// CHECK-NEXT: graph.node "LookupTableSizeV2"
// CHECK-NOT: graph.func
graph.func @main attributes {graph.init_op = "init"} {
  %keys, %0 = graph.node "Const"() {value = dense<[1, 2]> : tensor<2xi64>} -> 1 loc("keys")
  %t, %1 = graph.node "HashTableV2"() {shared_name = "t"} -> 1 loc("t")
  %alias, %2 = graph.node "HashTableV2"() {shared_name = "t"} -> 1 loc("alias")
  %3 = graph.node "StatefulPartitionedCall"(%t, %keys) {f = @fill} -> 0 loc("call")
  %4 = graph.node "NoOp"() after(%3) {} -> 0 loc("init")
  %y, %5 = graph.node "LookupTableSizeV2"(%alias) {} -> 1 loc("y")
  graph.return ()
}
graph.func @fill {
^bb0(%t: !graph.tensor, %keys: !graph.tensor):
  %values, %0 = graph.node "Neg"(%keys) {} -> 1 loc("values")
  %1 = graph.node "LookupTableImportV2"(%t, %keys, %values) {} -> 0 loc("import")
  graph.return () after(%1)
}

// -----

// Writes count in the order of their edges. An import drops what came before.
// CHECK-LABEL: graph.func @main
// CHECK-NOT: dense<1>
// CHECK: %[[TWO:[^ ]*]], %{{.*}} = graph.node "Const"() {value = dense<2>
// CHECK: %[[THREE:[^ ]*]], %{{.*}} = graph.node "Const"() {value = dense<3>
// CHECK: graph.node "MutableHashTableV2"(%[[TWO]], %[[TWO]], %[[THREE]], %[[THREE]])
graph.func @main attributes {graph.table_fillers = ["last"]} {
  %one, %0 = graph.node "Const"() {value = dense<1> : tensor<1xi64>} -> 1 loc("one")
  %two, %1 = graph.node "Const"() {value = dense<2> : tensor<1xi64>} -> 1 loc("two")
  %three, %2 = graph.node "Const"() {value = dense<3> : tensor<1xi64>} -> 1 loc("three")
  %t, %3 = graph.node "MutableHashTableV2"() {} -> 1 loc("t")
  %4 = graph.node "LookupTableInsertV2"(%t, %three, %three) after(%5) {} -> 0 loc("last")
  %5 = graph.node "LookupTableImportV2"(%t, %two, %two) after(%6) {} -> 0 loc("second")
  %6 = graph.node "LookupTableInsertV2"(%t, %one, %one) {} -> 0 loc("first")
  %y, %7 = graph.node "LookupTableSizeV2"(%t) {} -> 1 loc("y")
  graph.return ()
}

// -----

// A table that a branch declares gets its contents there.
// CHECK-LABEL: graph.func @size
// CHECK-NEXT: %[[KEYS:[^ ]*]], %{{.*}} = graph.node "Const"() {value = dense<7>
// CHECK-NEXT: graph.node "HashTable"(%[[KEYS]], %[[KEYS]])
graph.func @main {
  %p, %0 = graph.node "Placeholder"() {dtype = i1, shape = #graph.shape<[]>} -> 1 loc("p")
  %keys, %1 = graph.node "Const"() {value = dense<7> : tensor<1xi64>} -> 1 loc("keys")
  %t, %2 = graph.node "HashTable"() {shared_name = "t"} -> 1 loc("t")
  %3 = graph.node "InitializeTable"(%t, %keys, %keys) {} -> 0 loc("loose")
  %y, %4 = graph.node "If"(%p) {then_branch = @size, else_branch = @size} -> 1 loc("y")
  graph.return ()
}
graph.func @size {
  %t, %0 = graph.node "HashTable"() {shared_name = "t"} -> 1 loc("t")
  %y, %1 = graph.node "LookupTableSize"(%t) {} -> 1 loc("y")
  graph.return (%y)
}

// -----

// One table may be filled from another, which no fetch reads.
// CHECK-LABEL: graph.func @main
// CHECK: graph.node "HashTableV2"(%{{.*}}, %{{.*}}) {shared_name = "source"}
// CHECK-NEXT: graph.node "LookupTableExportV2"
// CHECK-NEXT: graph.node "HashTableV2"(%[[PAIR:.*]]#1, %[[PAIR]]#0) {shared_name = "inverse"}
graph.func @main {
  %keys, %0 = graph.node "Const"() {value = dense<7> : tensor<1xi64>} -> 1 loc("keys")
  %source, %1 = graph.node "HashTableV2"() {shared_name = "source"} -> 1 loc("source")
  %inverse, %2 = graph.node "HashTableV2"() {shared_name = "inverse"} -> 1 loc("inverse")
  %3 = graph.node "InitializeTableV2"(%source, %keys, %keys) {} -> 0 loc("first")
  %k, %v, %4 = graph.node "LookupTableExportV2"(%source) after(%3) {} -> 2 loc("export")
  %5 = graph.node "InitializeTableV2"(%inverse, %v, %k) {} -> 0 loc("second")
  %y, %6 = graph.node "LookupTableSizeV2"(%inverse) {} -> 1 loc("y")
  graph.return ()
}

// -----

// CHECK-LABEL: graph.func @main
// CHECK-DAG: _unfilled = "no node of the graph fills it;
// CHECK-DAG: _unfilled = "it has no saved contents;
// CHECK-DAG: _unfilled = "the LookupTableRemoveV2 'remove' writes it, and that op is not supported"
// CHECK-DAG: _unfilled = "its contents depend on 'counter', which the init op changes"
// CHECK-DAG: _unfilled = "the LookupTableInsertV2 'insert' writes it, in or after a branch or a loop"
graph.func @main attributes {graph.init_op = "init"} {
  %keys, %0 = graph.node "Const"() {value = dense<7> : tensor<1xi64>} -> 1 loc("keys")
  %a, %1 = graph.node "HashTableV2"() {} -> 1 loc("a")
  %b, %2 = graph.node "MutableHashTableV2"() {} -> 1 loc("b")
  %c, %3 = graph.node "MutableHashTableV2"() {} -> 1 loc("c")
  %4 = graph.node "LookupTableRemoveV2"(%c, %keys) {} -> 0 loc("remove")
  %d, %5 = graph.node "HashTableV2"() {} -> 1 loc("d")
  %counter, %6 = graph.node "VarHandleOp"() {} -> 1 loc("counter")
  %7 = graph.node "AssignAddVariableOp"(%counter, %keys) {} -> 0 loc("add")
  %read, %8 = graph.node "ReadVariableOp"(%counter) after(%7) {} -> 1 loc("read")
  %9 = graph.node "InitializeTableV2"(%d, %keys, %read) {} -> 0 loc("fill")
  %e, %10 = graph.node "MutableHashTableV2"() {} -> 1 loc("e")
  %11 = graph.node "If"(%keys, %e, %keys) {then_branch = @insert, else_branch = @insert} -> 0 loc("maybe")
  %12 = graph.node "NoOp"() after(%4, %9, %11) {} -> 0 loc("init")
  %y, %13 = graph.node "Reader"(%a, %b, %c, %d, %e) {} -> 1 loc("y")
  graph.return ()
}
graph.func @insert {
^bb0(%t: !graph.tensor, %keys: !graph.tensor):
  %0 = graph.node "LookupTableInsertV2"(%t, %keys, %keys) {} -> 0 loc("insert")
  graph.return () after(%0)
}
