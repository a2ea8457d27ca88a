// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// Consecutive keys need neither a hash nor a copy of the keys. Small values are
// stored as i32.
// CHECK-LABEL: func.func @main
// CHECK: %[[VALUES:.*]] = core.constant dense<[20, 30, 10]> : tensor<3xi32>
// CHECK-NOT: mul
// CHECK: core.compare lt
// CHECK-NOT: core.gather
// CHECK: core.gather %[[VALUES]]
// CHECK-NOT: core.gather
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %keys, %0 = graph.node "Const"() {value = dense<[1, -1, 0]> : tensor<3xi64>} -> 1
  %values, %1 = graph.node "Const"() {value = dense<[10, 20, 30]> : tensor<3xi64>} -> 1
  %default, %2 = graph.node "Const"() {value = dense<0> : tensor<i64>} -> 1
  %t, %3 = graph.node "HashTableV2"(%keys, %values) {key_dtype = i64, value_dtype = i64} -> 1
  %y, %4 = graph.node "LookupTableFindV2"(%t, %x, %default) {} -> 1
  graph.return(%y)
}

// -----

// Other keys take three gathers: of the pilot, the key and the value.
// CHECK-LABEL: func.func @main
// CHECK-COUNT-3: core.gather
// CHECK-NOT: core.gather
// CHECK-NOT: core.while
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %keys, %0 = graph.node "Const"() {value = dense<[1, -100, 5000]> : tensor<3xi64>} -> 1
  %t, %1 = graph.node "HashTableV2"(%keys, %keys) {key_dtype = i64, value_dtype = i64} -> 1
  %default, %2 = graph.node "Const"() {value = dense<0> : tensor<i64>} -> 1
  %y, %3 = graph.node "LookupTableFindV2"(%t, %x, %default) {} -> 1
  graph.return(%y)
}

// -----

// In a mutable table, the last value of a key counts.
// CHECK-LABEL: func.func @main
// CHECK-DAG: %[[KEYS:.*]] = core.constant dense<[4, 9]>
// CHECK-DAG: %[[VALUES:.*]] = core.constant dense<[3, 2]>
// CHECK-DAG: %[[SIZE:.*]] = core.constant dense<2> : tensor<i64>
// CHECK: return %[[KEYS]], %[[VALUES]], %[[SIZE]]
graph.func @main attributes {feeds = [], feed_types = [], fetches = ["k", "v", "n"]} {
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9, 4]> : tensor<3xi64>} -> 1
  %values, %1 = graph.node "Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} -> 1
  %t, %2 = graph.node "MutableHashTable"(%keys, %values) {key_dtype = i64, value_dtype = i32} -> 1
  %k, %v, %3 = graph.node "LookupTableExport"(%t) {Tkeys = i64, Tvalues = i32} -> 2
  %n, %4 = graph.node "LookupTableSize"(%t) {} -> 1
  graph.return(%k, %v, %n)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK-COUNT-2: core.check {{.*}}a key is the table's empty_key or deleted_key
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = ["y"]} {
^bb0(%x: !graph.tensor):
  %empty, %0 = graph.node "Const"() {value = dense<-1> : tensor<i64>} -> 1
  %deleted, %1 = graph.node "Const"() {value = dense<-2> : tensor<i64>} -> 1
  %buckets, %2 = graph.node "Const"() {value = dense<[[-1], [5], [-2], [-1]]> : tensor<4x1xi64>} -> 1
  %t, %3 = graph.node "MutableDenseHashTableV2"(%empty, %deleted, %buckets, %buckets) {value_dtype = i64} -> 1
  %y, %4 = graph.node "LookupTableFindV2"(%t, %x, %empty) {} -> 1
  graph.return(%y)
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9, 4]> : tensor<3xi64>} -> 1
  %values, %1 = graph.node "Const"() {value = dense<[1, 2, 3]> : tensor<3xi32>} -> 1
  // expected-error @+1 {{is filled with different values for one key, in its entries 1 and 3}}
  %2 = graph.node "HashTableV2"(%keys, %values) {key_dtype = i64, value_dtype = i32} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = [], feed_types = [], fetches = []} {
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9]> : tensor<2xi64>} -> 1
  %values, %1 = graph.node "Const"() {value = dense<1> : tensor<3xi64>} -> 1
  // expected-error @+1 {{maps i64[] to i64[], but is filled with i64[2] and i64[3]}}
  %2 = graph.node "HashTableV2"(%keys, %values) {key_dtype = i64, value_dtype = i64} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = []} {
^bb0(%x: !graph.tensor):
  // expected-error @+1 {{needs its keys at compile time, but that depends on the value of the feed 'x'}}
  %0 = graph.node "HashTableV2"(%x, %x) {key_dtype = i64, value_dtype = i64} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = []} {
^bb0(%x: !graph.tensor):
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9]> : tensor<2xi64>} -> 1
  %t, %1 = graph.node "MutableHashTableV2"(%keys, %keys) {key_dtype = i64, value_dtype = i64} -> 1 loc("ids")
  // expected-error @+1 {{writes the table 'ids', but a compiled table cannot change}}
  %2 = graph.node "LookupTableImportV2"(%t, %x, %x) {} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi32>], fetches = []} {
^bb0(%x: !graph.tensor):
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9]> : tensor<2xi64>} -> 1
  %t, %1 = graph.node "HashTableV2"(%keys, %keys) {key_dtype = i64, value_dtype = i64} -> 1 loc("ids")
  // expected-error @+1 {{maps i32 to i64, but the table 'ids' maps i64 to i64}}
  %2 = graph.node "LookupTableFindV2"(%t, %x, %keys) {} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = []} {
^bb0(%x: !graph.tensor):
  %keys, %0 = graph.node "Const"() {value = dense<[4, 9]> : tensor<2xi64>} -> 1
  %t, %1 = graph.node "HashTableV2"(%keys, %keys) {key_dtype = i64, value_dtype = i64} -> 1
  // expected-error @+1 {{needs a default_value of the shape [] or [5], but has i64[2]}}
  %2 = graph.node "LookupTableFindV2"(%t, %x, %keys) {} -> 0
  graph.return()
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<5xi64>], fetches = []} {
^bb0(%x: !graph.tensor):
  // expected-error @+1 {{needs a table for its input 'table', but has i64[5]}}
  %0 = graph.node "LookupTableSizeV2"(%x) {} -> 0
  graph.return()
}
