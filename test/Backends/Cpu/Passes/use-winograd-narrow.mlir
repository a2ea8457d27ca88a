// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --use-winograd=free-bytes=0 | FileCheck %s
// RUN: xlac verify %t.mlir

!image = tensor<1x40x40x32xf32>
!filter = tensor<3x3x32x32xf32>

// The filter stays narrow and is transformed in each run, so it needs no free bytes.
// CHECK: core.constant {{.*}} : tensor<3x3x32x32xf16>
// CHECK-NOT: core.constant {{.*}}x32x32xf32>
// CHECK: core.from_winograd
func.func @main(%x: !image) -> !image {
  %halves = core.constant @[f16(normal(3, 3, 32, 32))]@ : tensor<3x3x32x32xf16>
  %w = core.convert %halves : tensor<3x3x32x32xf16> -> !filter
  %y = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %y : !image
}
