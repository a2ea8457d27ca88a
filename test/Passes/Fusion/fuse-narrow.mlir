// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=func.func(fuse)' | FileCheck %s

!x = tensor<2x32xf32>
!w = tensor<32x32xf32>

// Each reader widens the weights for itself, also in a branch.
// CHECK-LABEL: @readers
// CHECK-NOT: core.fusion {{.*}} -> tensor<32x32xf32>
// CHECK: core.fusion contraction
// CHECK: core.convert
// CHECK: core.dot
// CHECK: core.if
// CHECK-NOT: core.fusion {{.*}} -> tensor<32x32xf32>
// CHECK: core.convert
// CHECK-NOT: core.fusion
// CHECK: core.gather
func.func @readers(%x: !x, %ids: tensor<2xi32>, %p: tensor<i1>) -> !x {
  %codes = core.constant @[codes(32, 32)]@ : tensor<32x32xi8>
  %wide = core.convert %codes : tensor<32x32xi8> -> !w
  %scale = core.constant dense<0.25> : !w
  %w = core.binary mul %wide, %scale : !w -> !w
  %0 = core.dot %x, %w : !x, !w -> !x
  %1 = core.if %p : (tensor<i1>) -> !x {
    %rows = core.gather %w, %ids axis 0 batch_dims 0 : !w, tensor<2xi32> -> !x
    core.yield %rows : !x
  } else {
    core.yield %0 : !x
  }
  return %1 : !x
}

// On the left of many columns, they would be widened again for each panel.
// CHECK-LABEL: @onTheLeft
// CHECK: %[[WIDE:.*]] = core.fusion loop
// CHECK: core.convert
// CHECK: core.fusion contraction(%[[WIDE]], %arg0)
func.func @onTheLeft(%x: !w) -> !w {
  %halves = core.constant @[f16(normal(32, 32))]@ : tensor<32x32xf16>
  %w = core.convert %halves : tensor<32x32xf16> -> !w
  %0 = core.dot %w, %x : !w, !w -> !w
  return %0 : !w
}
