// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=fold-constants' | FileCheck %s

!w = tensor<64x48xf32>

// The views are folded into the codes, and the widening stays an op.
// CHECK-LABEL: @views
// CHECK: %[[CODES:.*]] = core.constant {{.*}} : tensor<24x64xi8>
// CHECK: %[[WIDE:.*]] = core.convert %[[CODES]]
// CHECK: %[[W:.*]] = core.binary mul %[[WIDE]]
// CHECK-NEXT: return %[[W]]
func.func @views() -> tensor<24x64xf32> {
  %codes = core.constant @[codes(64, 48)]@ : tensor<64x48xi8>
  %wide = core.convert %codes : tensor<64x48xi8> -> !w
  %scales = core.constant @[normal(48)]@ : tensor<48xf32>
  %spread = core.broadcast %scales dims [1] : tensor<48xf32> -> !w
  %w = core.binary mul %wide, %spread : !w -> !w
  %t = core.transpose %w [1, 0] : !w -> tensor<48x64xf32>
  %s = core.slice %t starts [1, 0] strides [2, 1] : tensor<48x64xf32> -> tensor<24x64xf32>
  return %s : tensor<24x64xf32>
}

// Few elements, a narrowing, and a function that is too slow for each read.
// CHECK-LABEL: @folded
// CHECK-COUNT-3: core.constant
// CHECK-NEXT: return
func.func @folded() -> (tensor<1023xf32>, tensor<64x48xf16>, !w) {
  %few = core.constant @[f16(normal(1023))]@ : tensor<1023xf16>
  %0 = core.convert %few : tensor<1023xf16> -> tensor<1023xf32>
  %floats = core.constant @[normal(64, 48)]@ : !w
  %1 = core.convert %floats : !w -> tensor<64x48xf16>
  %halves = core.constant @[f16(normal(64, 48))]@ : tensor<64x48xf16>
  %wide = core.convert %halves : tensor<64x48xf16> -> !w
  %2 = core.unary exp %wide : !w -> !w
  return %0, %1, %2 : tensor<1023xf32>, tensor<64x48xf16>, !w
}
