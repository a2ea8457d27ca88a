// RUN: xlac-opt %s --secure-strings | FileCheck %s

// An index that a later check rejects may lead into the padding.
// CHECK-LABEL: @gathered
// CHECK: %[[SPREAD:.*]] = core.spread
// CHECK: %[[ROWS:.*]] = core.mask %[[SPREAD]], %arg1, %[[EMPTY:.*]] axis 0
// CHECK: %[[BOTH:.*]] = core.mask %[[ROWS]], %arg2, %[[EMPTY]] axis 1
// CHECK-NOT: core.trim
// CHECK: core.gather %[[BOTH]]
func.func @gathered(%x: tensor<6xi128>, %n: tensor<i64>, %m: tensor<i64>, %at: tensor<i32>) -> tensor<3xi128> {
  %0 = core.spread %x sizes(%n, %m) axis 0 : tensor<6xi128>, tensor<i64>, tensor<i64> -> tensor<2x3xi128>
  %1 = core.trim %0, %n axis 0 : tensor<2x3xi128>, tensor<i64> -> tensor<2x3xi128>
  %2 = core.gather %1, %at axis 0 batch_dims 0 : tensor<2x3xi128>, tensor<i32> -> tensor<3xi128>
  return %2 : tensor<3xi128>
}

// The caller's buffer ends with the real elements, so a result gets no mask.
// CHECK-LABEL: @compacted
// CHECK: %[[READ:.*]] = core.compact
// CHECK: %[[COUNT:.*]] = core.binary mul
// CHECK: %[[MASKED:.*]] = core.mask %[[READ]], %[[COUNT]]
// CHECK: core.unary fingerprint %[[MASKED]]
// CHECK-NEXT: %[[GIVEN:.*]] = core.compact
// CHECK-NEXT: return %{{.*}}, %[[GIVEN]]
func.func @compacted(%x: tensor<2x3xi128>, %n: tensor<i64>, %m: tensor<i64>) -> (tensor<6xui64>, tensor<6xi128>) {
  %0 = core.compact %x sizes(%n, %m) axis 0 : tensor<2x3xi128>, tensor<i64>, tensor<i64> -> tensor<6xi128>
  %1 = core.unary fingerprint %0 : tensor<6xi128> -> tensor<6xui64>
  %2 = core.compact %x sizes(%n, %m) axis 0 : tensor<2x3xi128>, tensor<i64>, tensor<i64> -> tensor<6xi128>
  return %1, %2 : tensor<6xui64>, tensor<6xi128>
}

// CHECK-LABEL: @numbers
// CHECK-NEXT: core.spread
// CHECK-NEXT: core.trim
func.func @numbers(%x: tensor<6xf32>, %n: tensor<i64>) -> tensor<6xf32> {
  %0 = core.spread %x sizes(%n) axis 0 : tensor<6xf32>, tensor<i64> -> tensor<6xf32>
  %1 = core.trim %0, %n axis 0 : tensor<6xf32>, tensor<i64> -> tensor<6xf32>
  return %1 : tensor<6xf32>
}
