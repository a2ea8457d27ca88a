// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// DEFINE: %{opt} = xlac-opt --mlir-elide-elementsattrs-if-larger=8
// RUN: %{opt} %t.mlir --test-equivalence='passes=narrow-weights tolerance=0.002' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HALF,F16 -DTYPE=f16
// RUN: sed 's/weights = f16/weights = bf16/' %t.mlir | %{opt} --test-equivalence='passes=narrow-weights tolerance=0.02' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,HALF,BF16 -DTYPE=bf16
// RUN: sed 's/weights = f16/weights = i8/' %t.mlir | %{opt} --test-equivalence='passes=narrow-weights tolerance=0.06' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,I8 -DTYPE=i8
// RUN: sed 's/core.weights = f16//' %t.mlir | %{opt} --narrow-weights | not grep core.convert

!x = tensor<2x32xf32>
!w = tensor<32x32xf32>

module attributes {core.weights = f16} {

// The scales of bytes apply to the sums.
// CHECK-LABEL: @product
// CHECK-NEXT: %[[STORED:.*]] = core.constant {{.*}} : tensor<32x32x[[TYPE]]>
// CHECK-NEXT: %[[WIDE:.*]] = core.convert %[[STORED]]
// CHECK-NEXT: %[[SUMS:.*]] = core.dot %arg0, %[[WIDE]]
// HALF-NEXT: return %[[SUMS]]
// I8: core.constant {{.*}} : tensor<32xf32>
// I8: core.binary mul %[[SUMS]]
func.func @product(%x: !x) -> !x {
  %w = core.constant @[normal(32, 32)]@ : !w
  %y = core.dot %x, %w : !x, !w -> !x
  return %y : !x
}

// CHECK-LABEL: @table
// CHECK-NEXT: core.constant {{.*}} : tensor<40x32x[[TYPE]]>
// I8: core.constant {{.*}} : tensor<40xf32>
// CHECK: core.gather
func.func @table(%ids: tensor<2xi32>) -> !x {
  %w = core.constant @[normal(40, 32)]@ : tensor<40x32xf32>
  %y = core.gather %w, %ids axis 0 batch_dims 0 : tensor<40x32xf32>, tensor<2xi32> -> !x
  return %y : !x
}

// CHECK-LABEL: @onTheLeft
// CHECK-NEXT: core.constant {{.*}} : tensor<32x32x[[TYPE]]>
func.func @onTheLeft(%x: tensor<32x1xf32>) -> tensor<32x1xf32> {
  %w = core.constant @[normal(32, 32)]@ : !w
  %y = core.dot %w, %x : !w, tensor<32x1xf32> -> tensor<32x1xf32>
  return %y : tensor<32x1xf32>
}

// Too few elements, a table of short rows, a constant that is only added, and one that a lowering has made.
// CHECK-LABEL: @noWeights
// CHECK-NOT: core.convert
func.func @noWeights(%x: !x, %ids: tensor<2xi32>, %m: !w) -> (tensor<2x31xf32>, tensor<2x4xf32>, !w, !x) {
  %small = core.constant @[normal(32, 31)]@ : tensor<32x31xf32>
  %0 = core.dot %x, %small : !x, tensor<32x31xf32> -> tensor<2x31xf32>
  %boxes = core.constant @[normal(300, 4)]@ : tensor<300x4xf32>
  %1 = core.gather %boxes, %ids axis 0 batch_dims 0 : tensor<300x4xf32>, tensor<2xi32> -> tensor<2x4xf32>
  %bias = core.constant @[normal(32, 32)]@ : !w
  %2 = core.binary add %m, %bias : !w -> !w
  %table = core.constant @[normal(32, 32, seed=1)]@ : !w
  %3 = core.dot %x, %table {core.exact} : !x, !w -> !x
  return %0, %1, %2, %3 : tensor<2x31xf32>, tensor<2x4xf32>, !w, !x
}

// CHECK-LABEL: @notFinite
// CHECK-NOT: core.convert
func.func @notFinite(%x: !x) -> (!x, !x) {
  %nan = core.constant @[put(normal(32, 32), (3, 5), np.nan)]@ : !w
  %0 = core.dot %x, %nan : !x, !w -> !x
  %infinite = core.constant @[put(normal(32, 32), (3, 5), np.inf)]@ : !w
  %1 = core.dot %x, %infinite : !x, !w -> !x
  return %0, %1 : !x, !x
}

// A row that f16 holds only with scales, and that would leave i8 no other.
// CHECK-LABEL: @outliers
// F16: tensor<32x32xf16>
// F16: core.binary mul
// I8-NOT: core.convert
// BF16: tensor<32x32xbf16>
func.func @outliers(%x: !x) -> !x {
  %w = core.constant @[put(normal(32, 32), 3, 2**17)]@ : !w
  %y = core.dot %x, %w : !x, !w -> !x
  return %y : !x
}

// CHECK-LABEL: @underflow
// F16: tensor<32x32xf16>
// F16: core.binary mul
// BF16: tensor<32x32xbf16>
// I8: tensor<32x32xi8>
func.func @underflow(%x: !x) -> !x {
  %w = core.constant @[normal(32, 32) * 1e-7]@ : !w
  %y = core.dot %x, %w : !x, !w -> !x
  return %y : !x
}

}
