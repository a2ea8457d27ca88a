// RUN: xlac-opt %s --fold-constants --use-winograd | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: xlac-opt %s --fold-constants --use-winograd=free-bytes=50000 | FileCheck %s --check-prefixes=CHECK,TIGHT
// RUN: xlac-opt %s --fold-constants --use-winograd=free-bytes=0 | FileCheck %s --check-prefix=NONE
// RUN: xlac-opt %s --fold-constants --use-winograd --assign-layouts | FileCheck %s --check-prefix=PACKED

// CHECK-LABEL: @shared
// FREE-NEXT: %[[T:.*]] = core.constant {{.*}} : tensor<6x6x32x48xf32>
// TIGHT-NEXT: %[[T:.*]] = core.constant {{.*}} : tensor<4x4x32x48xf32>
// CHECK-NEXT: %[[F:.*]] = core.from_winograd %[[T]] : {{.*}} -> tensor<3x3x32x48xf32>
// CHECK-NEXT: core.conv %arg0, %[[F]] {{.*}} low [1, 1] high [1, 1]
// CHECK-NEXT: core.from_winograd %[[T]]
// NONE: @shared
// NONE-NOT: core.from_winograd
// PACKED-LABEL: @shared
// PACKED-NOT: core.pad
// PACKED: %[[U:.*]] = core.unpack %{{.*}} batch_dims 2 groups 1 : {{.*}} -> tensor<6x6x32x48xf32>
// PACKED-NEXT: core.from_winograd %[[U]]
func.func @shared(%x: tensor<1x40x40x32xf32>, %y: tensor<1x40x40x32xf32>) -> (tensor<1x40x40x48xf32>, tensor<1x40x40x48xf32>) {
  %i = core.iota axis 2 : tensor<3x3x32x48xi32>
  %w = core.convert %i : tensor<3x3x32x48xi32> -> tensor<3x3x32x48xf32>
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x40x40x32xf32>, tensor<3x3x32x48xf32> -> tensor<1x40x40x48xf32>
  %1 = core.conv %y, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x40x40x32xf32>, tensor<3x3x32x48xf32> -> tensor<1x40x40x48xf32>
  return %0, %1 : tensor<1x40x40x48xf32>, tensor<1x40x40x48xf32>
}

// CHECK-LABEL: @strided
// CHECK-NOT: core.from_winograd
func.func @strided(%x: tensor<1x40x40x32xf32>) -> tensor<1x20x20x48xf32> {
  %i = core.iota axis 2 : tensor<3x3x32x48xi32>
  %w = core.convert %i : tensor<3x3x32x48xi32> -> tensor<3x3x32x48xf32>
  %0 = core.conv %x, %w strides [2, 2] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x40x40x32xf32>, tensor<3x3x32x48xf32> -> tensor<1x20x20x48xf32>
  return %0 : tensor<1x20x20x48xf32>
}

// CHECK-LABEL: @tooSmallToGain
// CHECK-NOT: core.from_winograd
func.func @tooSmallToGain(%x: tensor<1x1x1x32xf32>) -> tensor<1x1x1x48xf32> {
  %i = core.iota axis 2 : tensor<3x3x32x48xi32>
  %w = core.convert %i : tensor<3x3x32x48xi32> -> tensor<3x3x32x48xf32>
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x1x1x32xf32>, tensor<3x3x32x48xf32> -> tensor<1x1x1x48xf32>
  return %0 : tensor<1x1x1x48xf32>
}
