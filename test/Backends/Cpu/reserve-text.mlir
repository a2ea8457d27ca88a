// RUN: xlac-opt %s --reserve-text --split-input-file --verify-diagnostics | FileCheck %s
// RUN: xlac-opt %s --reserve-text --fuse --schedule-phase --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefix=BUFFERS

// A pool has 64 bytes of its own. Functions that only read get none.
// CHECK-LABEL: @shared
// CHECK: %[[POOL:.*]] = core.text "pool"() -> tensor<364xui8>
// CHECK: "{{lower|upper}}"(%arg0, %[[POOL]])
// CHECK: "{{lower|upper}}"(%{{[0-9]+}}, %[[POOL]])
// CHECK: "strip"(%{{[0-9]+}})

// No later tensor takes the place of the pool, since the result points into it.
// BUFFERS-LABEL: @shared
// BUFFERS: core.fusion text() {core.buffers = [#core.buffer<arena [[AT:[0-9]+]]>]}
// BUFFERS-NOT: #core.buffer<arena [[AT]]>
// BUFFERS: return
func.func @shared(%x: tensor<2xi128>) -> tensor<2xi128> {
  %0 = core.text "lower"(%x) capacity 100 : tensor<2xi128> -> tensor<2xi128>
  %1 = core.text "upper"(%0) capacity 200 : tensor<2xi128> -> tensor<2xi128>
  %2 = core.text "strip"(%1) : tensor<2xi128> -> tensor<2xi128>
  %3 = core.text "strip"(%2) : tensor<2xi128> -> tensor<2xi128>
  %4 = core.text "strip"(%3) : tensor<2xi128> -> tensor<2xi128>
  return %4 : tensor<2xi128>
}

// -----

// CHECK-LABEL: @loops
// CHECK: %[[OUTER:.*]] = core.text "pool"() -> tensor<134xui8>
// CHECK: core.while
// CHECK: "lower"(%{{.*}}, %[[OUTER]]) capacity 10 repeats 7
// CHECK: core.while
// CHECK: %[[INNER:.*]] = core.text "pool"() -> tensor<84xui8>
// CHECK: "upper"(%{{.*}}, %[[INNER]]) capacity 20
func.func @loops(%go: tensor<i1>, %x: tensor<i128>) -> (tensor<i128>, tensor<i1>) {
  %kept:2 = core.while(%go, %x) : (tensor<i1>, tensor<i128>) -> (tensor<i1>, tensor<i128>) {
  ^bb0(%again: tensor<i1>, %text: tensor<i128>):
    %0 = core.text "lower"(%text) capacity 10 repeats 7 : tensor<i128> -> tensor<i128>
    %1 = core.text "matches"(%0) options ["A"] : tensor<i128> -> tensor<i1>
    core.yield %1, %0 : tensor<i1>, tensor<i128>
  }
  %dropped = core.while(%go) : (tensor<i1>) -> tensor<i1> {
  ^bb0(%again: tensor<i1>):
    %0 = core.text "upper"(%x) capacity 20 : tensor<i128> -> tensor<i128>
    %1 = core.text "matches"(%0) options ["a"] : tensor<i128> -> tensor<i1>
    core.yield %1 : tensor<i1>
  }
  return %kept#1, %dropped : tensor<i128>, tensor<i1>
}

// -----

func.func @too_much(%x: tensor<i128>) -> tensor<i128> {
  // expected-error @+1 {{may take more than 256 GiB; give a smaller --bound}}
  %0 = core.text "lower"(%x) capacity 4294967296 repeats 4294967296 : tensor<i128> -> tensor<i128>
  return %0 : tensor<i128>
}
