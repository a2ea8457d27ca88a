// RUN: xlac-opt %s --fold-constants --hoist-invariants | FileCheck %s
// RUN: xlac-opt %s --test-equivalence='passes=fold-constants,hoist-invariants' -o /dev/null

// %w never changes and %idle only feeds itself, so neither is carried.
// CHECK-LABEL: @idle
// CHECK: %[[NEGATED:.*]] = core.unary neg %arg1
// CHECK: core.while(%{{[^,]*}}, %{{[^,]*}}, %arg0)
// CHECK-NOT: core.unary
// CHECK: core.binary mul %{{.*}}, %[[NEGATED]]
func.func @idle(%x0: tensor<4xi32>, %w0: tensor<4xi32>) -> tensor<4xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %r:5 = core.while(%true, %true, %x0, %w0, %x0)
      : (tensor<i1>, tensor<i1>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>)
      -> (tensor<i1>, tensor<i1>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>) {
  ^bb0(%go: tensor<i1>, %next: tensor<i1>, %x: tensor<4xi32>, %w: tensor<4xi32>, %idle: tensor<4xi32>):
    %false = core.constant dense<false> : tensor<i1>
    %0 = core.unary neg %w : tensor<4xi32> -> tensor<4xi32>
    %1 = core.binary mul %x, %0 : tensor<4xi32> -> tensor<4xi32>
    %2 = core.unary abs %idle : tensor<4xi32> -> tensor<4xi32>
    core.yield %next, %false, %1, %w, %2 : tensor<i1>, tensor<i1>, tensor<4xi32>, tensor<4xi32>, tensor<4xi32>
  }
  return %r#2 : tensor<4xi32>
}

// CHECK-LABEL: @never
// CHECK-NEXT: return %arg0
func.func @never(%x0: tensor<4xi32>) -> tensor<4xi32> {
  %false = core.constant dense<false> : tensor<i1>
  %r:2 = core.while(%false, %x0) : (tensor<i1>, tensor<4xi32>) -> (tensor<i1>, tensor<4xi32>) {
  ^bb0(%go: tensor<i1>, %x: tensor<4xi32>):
    %0 = core.unary neg %x : tensor<4xi32> -> tensor<4xi32>
    core.yield %go, %0 : tensor<i1>, tensor<4xi32>
  }
  return %r#1 : tensor<4xi32>
}

// Each iteration selects what it needs, in place of one whole sort.
// CHECK-LABEL: @selection(
// CHECK: core.while
// CHECK: core.sort
func.func @selection(%x: tensor<9xf32>) -> tensor<i32> {
  %true = core.constant dense<true> : tensor<i1>
  %one = core.constant dense<1> : tensor<i64>
  %end = core.constant dense<4> : tensor<i64>
  %zero = core.constant dense<0> : tensor<i32>
  %r:3 = core.while(%true, %one, %zero) : (tensor<i1>, tensor<i64>, tensor<i32>) -> (tensor<i1>, tensor<i64>, tensor<i32>) {
  ^bb0(%go: tensor<i1>, %n: tensor<i64>, %last: tensor<i32>):
    %order = core.sort %x : tensor<9xf32> -> tensor<9xi32>
    %first = core.trim %order, %n axis 0 : tensor<9xi32>, tensor<i64> -> tensor<9xi32>
    %best = core.gather %first, %zero axis 0 batch_dims 0 : tensor<9xi32>, tensor<i32> -> tensor<i32>
    %next = core.binary add %n, %one : tensor<i64> -> tensor<i64>
    %more = core.compare lt %next, %end : tensor<i64> -> tensor<i1>
    core.yield %more, %next, %best : tensor<i1>, tensor<i64>, tensor<i32>
  }
  return %r#2 : tensor<i32>
}
