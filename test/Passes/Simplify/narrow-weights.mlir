// What simplification must keep narrow, and the roundings that it may drop.

// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s \
// RUN:   | xlac-opt --mlir-elide-elementsattrs-if-larger=8 --test-equivalence='passes=fold-constants,simplify-algebra extremes=true' \
// RUN:   | FileCheck %s

// The slice has no more elements than all scales have, and must not become them.
// CHECK-LABEL: @slice
// CHECK-DAG: core.constant {{.*}} : tensor<128x8xi8>
// CHECK-DAG: core.constant {{.*}} : tensor<128xf32>
// CHECK: core.binary mul
func.func @slice() -> tensor<128x8xf32> {
  %codes = core.constant @[codes(1024, 8)]@ : tensor<1024x8xi8>
  %scales = core.constant @[normal(1024)]@ : tensor<1024xf32>
  %wide = core.convert %codes : tensor<1024x8xi8> -> tensor<1024x8xf32>
  %all = core.broadcast %scales dims [0] : tensor<1024xf32> -> tensor<1024x8xf32>
  %weights = core.binary mul %wide, %all : tensor<1024x8xf32> -> tensor<1024x8xf32>
  %part = core.slice %weights starts [256, 0] strides [1, 1] : tensor<1024x8xf32> -> tensor<128x8xf32>
  return %part : tensor<128x8xf32>
}

// CHECK-LABEL: @join
// CHECK-NEXT: core.constant {{.*}} : tensor<34x64xf16>
// CHECK-NEXT: core.convert
// CHECK-NEXT: return
func.func @join() -> tensor<34x64xf32> {
  %a = core.constant @[f16(normal(32, 32))]@ : tensor<32x32xf16>
  %b = core.constant @[f16(normal(32, 32, seed=1))]@ : tensor<32x32xf16>
  %0 = core.convert %a : tensor<32x32xf16> -> tensor<32x32xf32>
  %1 = core.convert %b : tensor<32x32xf16> -> tensor<32x32xf32>
  %both = core.concat %0, %1 axis 1 : tensor<32x32xf32>, tensor<32x32xf32> -> tensor<32x64xf32>
  %zero = core.constant dense<0.0> : tensor<f32>
  %padded = core.pad %both, %zero low [1, 0] high [1, 0] interior [0, 0] : tensor<32x64xf32>, tensor<f32> -> tensor<34x64xf32>
  return %padded : tensor<34x64xf32>
}

// CHECK-LABEL: @table
// CHECK-NEXT: core.constant {{.*}} : tensor<32x32xf16>
// CHECK-NEXT: core.gather
// CHECK-NEXT: return
func.func @table(%rows: tensor<3xi32>) -> tensor<3x32xf16> {
  %table = core.constant @[normal(32, 32)]@ : tensor<32x32xf32>
  %0 = core.gather %table, %rows axis 0 batch_dims 0 : tensor<32x32xf32>, tensor<3xi32> -> tensor<3x32xf32>
  %1 = core.convert %0 : tensor<3x32xf32> -> tensor<3x32xf16>
  return %1 : tensor<3x32xf16>
}

// f16 holds 6, but not 0.1.
// CHECK-LABEL: @rounded
// CHECK: %[[SIX:.*]] = core.binary min
// CHECK: core.binary min
// CHECK-NEXT: core.convert
// CHECK-NEXT: %[[TENTH:.*]] = core.convert
// CHECK-NEXT: return %[[SIX]], %[[TENTH]]
func.func @rounded(%x: tensor<64xf16>) -> (tensor<64xf32>, tensor<64xf32>) {
  %wide = core.convert %x : tensor<64xf16> -> tensor<64xf32>
  %six = core.constant dense<6.0> : tensor<64xf32>
  %0 = core.binary min %wide, %six : tensor<64xf32> -> tensor<64xf32>
  %1 = core.convert %0 : tensor<64xf32> -> tensor<64xf16>
  %2 = core.convert %1 : tensor<64xf16> -> tensor<64xf32>
  %tenth = core.constant dense<0.1> : tensor<64xf32>
  %3 = core.binary min %wide, %tenth : tensor<64xf32> -> tensor<64xf32>
  %4 = core.convert %3 : tensor<64xf32> -> tensor<64xf16>
  %5 = core.convert %4 : tensor<64xf16> -> tensor<64xf32>
  return %2, %5 : tensor<64xf32>, tensor<64xf32>
}
