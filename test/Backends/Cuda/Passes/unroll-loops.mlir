// RUN: xlac-opt %s --unroll-loops | FileCheck %s --implicit-check-not='core.{{while|binary|scatter}}'
// RUN: xlac-opt %s --unroll-loops=max-ops=11 | FileCheck %s --check-prefix=KEPT
// RUN: xlac verify %s --backend cuda-sim

// KEPT: core.while

// CHECK-LABEL: func @main
// CHECK-SAME: (%[[X:[^:]*]]:
// CHECK-DAG: %[[COUNT:.*]] = core.constant dense<3>
// CHECK-DAG: %[[A:.*]] = core.dot %[[X]], %[[X]]
// CHECK-DAG: %[[B:.*]] = core.dot %[[A]], %[[X]]
// CHECK-DAG: %[[C:.*]] = core.dot %[[B]], %[[X]]
// CHECK-DAG: %[[LIST:.*]] = core.concat
// CHECK: return %[[C]], %[[COUNT]], %[[LIST]]
!t = tensor<8x8xf32>
!list = tensor<3x64xf32>
func.func @main(%x: !t, %old: !list) -> (!t, tensor<i32>, !list) {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %one = core.constant dense<1> : tensor<i32>
  %three = core.constant dense<3> : tensor<i32>
  %0:4 = core.while(%true, %zero, %x, %old)
      : (tensor<i1>, tensor<i32>, !t, !list) -> (tensor<i1>, tensor<i32>, !t, !list) {
  ^bb0(%goes: tensor<i1>, %i: tensor<i32>, %y: !t, %list: !list):
    %next = core.binary add %i, %one : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %three : tensor<i32> -> tensor<i1>
    %z = core.dot %y, %x : !t, !t -> !t
    %row = core.reshape %z : !t -> tensor<1x64xf32>
    %at = core.reshape %i : tensor<i32> -> tensor<1xi32>
    %written = core.scatter replace %list, %at, %row : !list, tensor<1xi32>, tensor<1x64xf32> -> !list
    core.yield %more, %next, %z, %written : tensor<i1>, tensor<i32>, !t, !list
  }
  return %0#2, %0#1, %0#3 : !t, tensor<i32>, !list
}
