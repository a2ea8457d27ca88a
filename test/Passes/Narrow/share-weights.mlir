// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence=passes=share-weights | FileCheck %s --check-prefixes=CHECK,SPARE
// RUN: xlac-opt %t.mlir --test-equivalence='passes=share-weights{spare-bytes=0}' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,TIGHT

!wide = tensor<24x48xf32>
!tall = tensor<48x24xf32>

// CHECK-LABEL: @equal
// CHECK-NEXT: %[[W:.*]] = core.constant
// CHECK-NEXT: %[[VIEW:.*]] = core.reshape %[[W]]
// CHECK-NEXT: return %[[W]], %[[VIEW]]
func.func @equal() -> (!wide, !tall) {
  %a = core.constant @[normal(24, 48)]@ : !wide
  %b = core.constant @[normal(24, 48)]@ : !tall
  return %a, %b : !wide, !tall
}

// The operand of the product stays, although it comes second.
// CHECK-LABEL: @tied
// CHECK-NEXT: %[[HEAD:.*]] = core.constant {{.*}} : tensor<24x48xf32>
// CHECK-NEXT: %[[TABLE:.*]] = core.transpose %[[HEAD]] [1, 0]
// CHECK-NEXT: core.gather %[[TABLE]]
// CHECK-NEXT: core.dot %{{.*}}, %[[HEAD]]
func.func @tied(%ids: tensor<3xi32>) -> tensor<3x48xf32> {
  %table = core.constant @[normal(24, 48).T]@ : !tall
  %rows = core.gather %table, %ids axis 0 batch_dims 0 : !tall, tensor<3xi32> -> tensor<3x24xf32>
  %head = core.constant @[normal(24, 48)]@ : !wide
  %y = core.dot %rows, %head : tensor<3x24xf32>, !wide -> tensor<3x48xf32>
  return %y : tensor<3x48xf32>
}

// CHECK-LABEL: @productsNeedBothOrders
// SPARE-COUNT-2: core.constant
// TIGHT: core.constant
// TIGHT-NEXT: core.transpose
// CHECK-NEXT: core.dot
func.func @productsNeedBothOrders(%x: tensor<3x24xf32>) -> tensor<3x24xf32> {
  %up = core.constant @[normal(24, 48)]@ : !wide
  %down = core.constant @[normal(24, 48).T]@ : !tall
  %0 = core.dot %x, %up : tensor<3x24xf32>, !wide -> tensor<3x48xf32>
  %1 = core.dot %0, %down : tensor<3x48xf32>, !tall -> tensor<3x24xf32>
  return %1 : tensor<3x24xf32>
}

// CHECK-LABEL: @branches
// CHECK-NEXT: core.constant
// CHECK-NEXT: core.if
// CHECK-NOT: core.constant
func.func @branches(%p: tensor<i1>) -> tensor<24x48xi8> {
  %0 = core.if %p : (tensor<i1>) -> tensor<24x48xi8> {
    %a = core.constant @[codes(24, 48)]@ : tensor<24x48xi8>
    core.yield %a : tensor<24x48xi8>
  } else {
    %b = core.constant @[codes(24, 48)]@ : tensor<24x48xi8>
    core.yield %b : tensor<24x48xi8>
  }
  return %0 : tensor<24x48xi8>
}

// The same elements in an order that is no transpose, the same bytes in another type, and constants that are small.
// CHECK-LABEL: @different
// CHECK-COUNT-5: core.constant
// CHECK-NEXT: return
func.func @different() -> (!wide, !wide, tensor<24x48xi32>, tensor<3xf32>, tensor<1x3xf32>) {
  %a = core.constant @[normal(24, 48)]@ : !wide
  %b = core.constant @[normal(24, 48)[::-1]]@ : !wide
  %c = core.constant @[normal(24, 48)]@ : tensor<24x48xi32>
  %d = core.constant @[normal(3)]@ : tensor<3xf32>
  %e = core.constant @[normal(3)]@ : tensor<1x3xf32>
  return %a, %b, %c, %d, %e : !wide, !wide, tensor<24x48xi32>, tensor<3xf32>, tensor<1x3xf32>
}
