// RUN: xlac-opt %s --fuse --schedule-phase | FileCheck %s
// No kernel in these loops writes the whole tensor, unless a comment says so. The case jax/updates_in_loops checks values.

!t = tensor<64x2xi32>
!r = tensor<1x2xi32>
!i = tensor<1xi32>

// Both rows are read before the first is written.
// CHECK-LABEL: @swap
// CHECK: core.while
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: return
func.func @swap(%x: !t, %p: tensor<i1>) -> !t {
  %zero = core.constant dense<0> : !i
  %step = core.constant dense<1> : !i
  %end = core.constant dense<5> : !i
  %row = core.constant dense<7> : !r
  %true = core.constant dense<true> : tensor<i1>
  %r:3 = core.while(%true, %zero, %x) : (tensor<i1>, !i, !t) -> (tensor<i1>, !i, !t) {
  ^bb0(%go: tensor<i1>, %i: !i, %t: !t):
    %j = core.binary add %i, %step : !i -> !i
    %a = core.gather %t, %i axis 0 batch_dims 0 : !t, !i -> !r
    %b = core.gather %t, %j axis 0 batch_dims 0 : !t, !i -> !r
    %half = core.scatter replace %t, %i, %b : !t, !i, !r -> !t
    %next = core.scatter replace %half, %j, %a : !t, !i, !r -> !t
    %less = core.compare lt %j, %end : !i -> tensor<1xi1>
    %more = core.reshape %less : tensor<1xi1> -> tensor<i1>
    core.yield %more, %j, %next : tensor<i1>, !i, !t
  }
  return %r#2 : !t
}

// The branch that changes nothing does nothing.
// CHECK-LABEL: @branch
// CHECK: core.while
// CHECK: core.if
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: return
func.func @branch(%x: !t, %p: tensor<i1>) -> !t {
  %zero = core.constant dense<0> : !i
  %step = core.constant dense<1> : !i
  %end = core.constant dense<5> : !i
  %row = core.constant dense<7> : !r
  %true = core.constant dense<true> : tensor<i1>
  %r:3 = core.while(%true, %zero, %x) : (tensor<i1>, !i, !t) -> (tensor<i1>, !i, !t) {
  ^bb0(%go: tensor<i1>, %i: !i, %t: !t):
    %j = core.binary add %i, %step : !i -> !i
    %next = core.if %p : (tensor<i1>) -> !t {
      %s = core.scatter replace %t, %i, %row : !t, !i, !r -> !t
      core.yield %s : !t
    } else {
      core.yield %t : !t
    }
    %less = core.compare lt %j, %end : !i -> tensor<1xi1>
    %more = core.reshape %less : tensor<1xi1> -> tensor<i1>
    core.yield %more, %j, %next : tensor<i1>, !i, !t
  }
  return %r#2 : !t
}

// An inner loop works in the buffer of the outer one.
// CHECK-LABEL: @inner_loop
// CHECK: core.while
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.while
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: return
func.func @inner_loop(%x: !t, %p: tensor<i1>) -> !t {
  %zero = core.constant dense<0> : !i
  %step = core.constant dense<1> : !i
  %end = core.constant dense<5> : !i
  %row = core.constant dense<7> : !r
  %true = core.constant dense<true> : tensor<i1>
  %r:3 = core.while(%true, %zero, %x) : (tensor<i1>, !i, !t) -> (tensor<i1>, !i, !t) {
  ^bb0(%go: tensor<i1>, %i: !i, %t: !t):
    %j = core.binary add %i, %step : !i -> !i
    %stop, %next = core.while(%p, %t) : (tensor<i1>, !t) -> (tensor<i1>, !t) {
    ^bb0(%again: tensor<i1>, %u: !t):
      %s = core.scatter replace %u, %i, %row : !t, !i, !r -> !t
      %not = core.unary not %again : tensor<i1> -> tensor<i1>
      core.yield %not, %s : tensor<i1>, !t
    }
    %less = core.compare lt %j, %end : !i -> tensor<1xi1>
    %more = core.reshape %less : tensor<1xi1> -> tensor<i1>
    core.yield %more, %j, %next : tensor<i1>, !i, !t
  }
  return %r#2 : !t
}

// This scatter has to copy, since the old tensor is read after it.
// CHECK-LABEL: @old_is_needed
// CHECK: core.while
// CHECK-NOT: in_place
// CHECK: return
func.func @old_is_needed(%x: !t, %p: tensor<i1>) -> !t {
  %zero = core.constant dense<0> : !i
  %step = core.constant dense<1> : !i
  %end = core.constant dense<5> : !i
  %row = core.constant dense<7> : !r
  %true = core.constant dense<true> : tensor<i1>
  %r:3 = core.while(%true, %zero, %x) : (tensor<i1>, !i, !t) -> (tensor<i1>, !i, !t) {
  ^bb0(%go: tensor<i1>, %i: !i, %t: !t):
    %j = core.binary add %i, %step : !i -> !i
    %s = core.scatter replace %t, %i, %row : !t, !i, !r -> !t
    %next = core.binary sub %s, %t : !t -> !t
    %less = core.compare lt %j, %end : !i -> tensor<1xi1>
    %more = core.reshape %less : tensor<1xi1> -> tensor<i1>
    core.yield %more, %j, %next : tensor<i1>, !i, !t
  }
  return %r#2 : !t
}
