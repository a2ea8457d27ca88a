// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=narrow-weights tolerance=1e-5' | FileCheck %s

// Operands and weights that are on grids, as after FakeQuant, lose nothing.

!x = tensor<2x6x8xf32>
!w = tensor<3x8x8xf32>

module attributes {core.precision = #core.precision<int8>} {

// The levels go from -20 to 235, so the code of zero is 20. Pooling works on the codes.
// CHECK-LABEL: @grid
// CHECK-NOT: core.reduce
// CHECK: core.window max {{.*}} -> tensor<2x6x8xui8>
// CHECK: %[[ZERO:.*]] = core.constant dense<20> : tensor<ui8>
// CHECK: core.pad %{{.*}}, %[[ZERO]]
// CHECK: core.conv {{.*}} : tensor<2x8x8xui8>, tensor<3x8x8xi8> -> tensor<2x6x8xi32>
func.func @grid(%x: !x) -> !x {
  %step = core.constant dense<0.015625> : !x
  %least = core.constant dense<-20.0> : !x
  %most = core.constant dense<235.0> : !x
  %0 = core.binary div %x, %step : !x -> !x
  %1 = core.binary max %0, %least : !x -> !x
  %2 = core.binary min %1, %most : !x -> !x
  %3 = core.unary floor %2 : !x -> !x
  %4 = core.binary mul %3, %step : !x -> !x
  %5 = core.window max %4 sizes [2] strides [1] low [0] high [1] : !x -> !x
  %w = core.constant @[codes(3, 8, 8, dtype=np.float32) / 256]@ : !w
  %y = core.conv %5, %w strides [1] dilations [1] low [1] high [1] groups 1 : !x, !w -> !x
  return %y : !x
}

// CHECK-LABEL: @oneLevelTooMany
// CHECK-NOT: xui8>
func.func @oneLevelTooMany(%x: !x) -> !x {
  %step = core.constant dense<0.015625> : !x
  %least = core.constant dense<-20.0> : !x
  %most = core.constant dense<236.0> : !x
  %0 = core.binary div %x, %step : !x -> !x
  %1 = core.binary max %0, %least : !x -> !x
  %2 = core.binary min %1, %most : !x -> !x
  %3 = core.unary floor %2 : !x -> !x
  %4 = core.binary mul %3, %step : !x -> !x
  %w = core.constant @[codes(3, 8, 8, dtype=np.float32) / 256]@ : !w
  %y = core.conv %4, %w strides [1] dilations [1] low [1] high [1] groups 1 : !x, !w -> !x
  return %y : !x
}

}
