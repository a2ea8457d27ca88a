// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=narrow-weights tolerance=0.1' | FileCheck %s

!x = tensor<2x32xf32>
!w = tensor<32x32xf32>

module attributes {core.precision = #core.precision<int8>} {

// Both products read the same codes.
// CHECK-LABEL: @scaledInEachRun
// CHECK-DAG: core.reduce min %arg0 dims [1]
// CHECK-DAG: core.reduce max %arg0 dims [1]
// CHECK: core.dot %[[CODES:[0-9]+]], {{.*}} : tensor<2x32xui8>, tensor<32x32xi8> -> tensor<2x32xi32>
// CHECK: core.dot %[[CODES]],
func.func @scaledInEachRun(%x: !x) -> (!x, !x) {
  %v = core.constant @[normal(32, 32)]@ : !w
  %w = core.constant @[normal(32, 32, seed=1)]@ : !w
  %0 = core.dot %x, %v : !x, !w -> !x
  %1 = core.dot %x, %w : !x, !w -> !x
  return %0, %1 : !x, !x
}

// Each image has its own range, and so its own code for the padding. The channels are padded to whole lanes.
// CHECK-LABEL: @images
// CHECK: core.reduce max %arg0 dims [1, 2]
// CHECK: core.conv {{.*}} low [0] high [0] {{.*}} : tensor<2x5x16xui8>, tensor<3x16x32xi8> -> tensor<2x3x32xi32>
func.func @images(%x: tensor<2x3x11xf32>) -> tensor<2x3x32xf32> {
  %w = core.constant @[normal(3, 11, 32)]@ : tensor<3x11x32xf32>
  %y = core.conv %x, %w strides [1] dilations [1] low [1] high [1] groups 1
      : tensor<2x3x11xf32>, tensor<3x11x32xf32> -> tensor<2x3x32xf32>
  return %y : tensor<2x3x32xf32>
}

// CHECK-LABEL: @fewColumns
// CHECK: core.constant {{.*}} : tensor<256x4xi8>
// CHECK: core.dot %arg0
func.func @fewColumns(%x: tensor<2x256xf32>) -> tensor<2x4xf32> {
  %w = core.constant @[normal(256, 4)]@ : tensor<256x4xf32>
  %y = core.dot %x, %w : tensor<2x256xf32>, tensor<256x4xf32> -> tensor<2x4xf32>
  return %y : tensor<2x4xf32>
}

}
