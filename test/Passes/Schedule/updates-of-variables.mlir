// RUN: xlac-opt %s --fuse --fuse-reductions --parallelize-reductions --schedule-phase | FileCheck %s
// No kernel writes a whole variable, unless a comment says so. The case control/table_updates checks values.

!t = tensor<64x2xi32>
!r = tensor<1x2xi32>
!i = tensor<1xi32>

// The update is computed from the rows that it changes.
// CHECK-LABEL: @descent
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
func.func @descent(%i: !i) {
  %t = core.variable 0 dense<1> : !t
  %row = core.gather %t, %i axis 0 batch_dims 0 : !t, !i -> !r
  %step = core.binary mul %row, %row : !r -> !r
  %next = core.scatter sum %t, %i, %step : !t, !i, !r -> !t
  core.assign %t, %next : !t, !t
  return
}

// CHECK-LABEL: @twice
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
func.func @twice(%i: !i, %j: !i, %row: !r) {
  %t = core.variable 0 dense<1> : !t
  %half = core.scatter sum %t, %i, %row : !t, !i, !r -> !t
  %next = core.scatter max %half, %j, %row : !t, !i, !r -> !t
  core.assign %t, %next : !t, !t
  return
}

// CHECK-LABEL: @branch
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
func.func @branch(%p: tensor<i1>, %i: !i, %row: !r) {
  %t = core.variable 0 dense<1> : !t
  %next = core.if %p : (tensor<i1>) -> !t {
    %changed = core.scatter sum %t, %i, %row : !t, !i, !r -> !t
    core.yield %changed : !t
  } else {
    core.yield %t : !t
  }
  core.assign %t, %next : !t, !t
  return
}

// The scatter waits for a later reader of the old value.
// CHECK-LABEL: @late_reader
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.gather
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
// CHECK: core.fusion scatter in_place{{.*}} -> tensor<64x2xi32>
// CHECK-NOT: core.fusion {{.*}} -> tensor<64x2xi32>{{ [{]}}
func.func @late_reader(%i: !i, %row: !r) -> !r {
  %t = core.variable 0 dense<1> : !t
  %next = core.scatter replace %t, %i, %row : !t, !i, !r -> !t
  %old = core.gather %t, %i axis 0 batch_dims 0 : !t, !i -> !r
  core.assign %t, %next : !t, !t
  return %old : !r
}

// A variable that is not assigned is copied, since it has to last.
// CHECK-LABEL: @kept
// CHECK: core.fusion scatter({{.*}}#core.buffer<arena 0>
func.func @kept(%i: !i, %row: !r) -> !r {
  %t = core.variable 0 dense<1> : !t
  %next = core.scatter sum %t, %i, %row : !t, !i, !r -> !t
  %new = core.gather %next, %i axis 0 batch_dims 0 : !t, !i -> !r
  return %new : !r
}
