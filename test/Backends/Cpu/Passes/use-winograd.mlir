// DEFINE: %{run} = xlac-opt %s --split-input-file --fold-constants
// RUN: %{run} --use-winograd | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: %{run} --use-winograd=free-bytes=50000 | FileCheck %s --check-prefixes=CHECK,TIGHT
// RUN: %{run} --use-winograd=free-bytes=0 | FileCheck %s --check-prefix=NONE
// RUN: %{run} --use-winograd --assign-layouts | FileCheck %s --check-prefix=PACKED

!image = tensor<1x40x40x32xf32>
!filter = tensor<3x3x32x32xf32>
!flat = tensor<9216xf32>

// By default a patch has two pixels a side, however much the weights may grow.
// The cosines of whole numbers stand in for trained weights.
// CHECK-LABEL: @shared
// CHECK-NEXT: %[[T:.*]] = core.constant {{.*}} : tensor<4x4x32x32xf32>
// CHECK-NEXT: %[[F:.*]] = core.from_winograd %[[T]] : {{.*}} -> tensor<3x3x32x32xf32>
// CHECK-NEXT: core.conv %arg0, %[[F]] {{.*}} low [1, 1] high [1, 1]
// CHECK-NEXT: core.from_winograd %[[T]]
// NONE: @shared
// NONE-NOT: core.from_winograd
// PACKED-LABEL: @shared
// PACKED-NOT: core.pad
// PACKED: %[[U:.*]] = core.unpack %{{.*}} batch_dims 2 groups 1 : {{.*}} -> tensor<4x4x32x32xf32>
// PACKED-NEXT: core.from_winograd %[[U]]
func.func @shared(%x: !image, %y: !image) -> (!image, !image) {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %w = core.reshape %s : !flat -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  %1 = core.conv %y, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %0, %1 : !image, !image
}

// CHECK-LABEL: @strided
// CHECK-NOT: core.from_winograd
func.func @strided(%x: !image) -> tensor<1x20x20x32xf32> {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %w = core.reshape %s : !flat -> !filter
  %0 = core.conv %x, %w strides [2, 2] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : !image, !filter -> tensor<1x20x20x32xf32>
  return %0 : tensor<1x20x20x32xf32>
}

// CHECK-LABEL: @tooSmallToGain
// CHECK-NOT: core.from_winograd
func.func @tooSmallToGain(%x: tensor<1x1x1x32xf32>) -> tensor<1x1x1x32xf32> {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %w = core.reshape %s : !flat -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x1x1x32xf32>, !filter -> tensor<1x1x1x32xf32>
  return %0 : tensor<1x1x1x32xf32>
}

// CHECK-LABEL: @integers
// CHECK-NOT: core.from_winograd
func.func @integers(%x: !image) -> !image {
  %i = core.iota axis 2 : tensor<3x3x32x32xi32>
  %w = core.convert %i : tensor<3x3x32x32xi32> -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %0 : !image
}

// Another batch size has transformed a filter of the same name and shape.
// CHECK-LABEL: @integersOfSharedName
// CHECK-NOT: core.from_winograd
func.func @integersOfSharedName(%x: !image) -> !image
    attributes {core.layouts = {"winograd conv f32[3,3,32,32]" = array<i64: 4, 4>}} {
  %i = core.iota axis 2 : tensor<3x3x32x32xi32>
  %w = core.convert %i : tensor<3x3x32x32xi32> -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : !image, !filter -> !image loc("conv")
  return %0 : !image
}

// CHECK-LABEL: @masked
// CHECK-NOT: core.from_winograd
func.func @masked(%x: !image) -> !image {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %all = core.reshape %s : !flat -> !filter
  %mask = core.constant dense<[[1.0, 1.0, 1.0], [1.0, 1.0, 0.0], [1.0, 1.0, 1.0]]> : tensor<3x3xf32>
  %masks = core.broadcast %mask dims [0, 1] : tensor<3x3xf32> -> !filter
  %w = core.binary mul %all, %masks : !filter -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %0 : !image
}

// CHECK-LABEL: @wideSpread
// CHECK-NOT: core.from_winograd
func.func @wideSpread(%x: !image) -> !image {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %all = core.reshape %s : !flat -> !filter
  %scale = core.constant dense<[1.0e-3, 1.0, 1.0]> : tensor<3xf32>
  %scales = core.broadcast %scale dims [0] : tensor<3xf32> -> !filter
  %w = core.binary mul %all, %scales : !filter -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %0 : !image
}

// CHECK-LABEL: @hugeTaps
// CHECK-NOT: core.from_winograd
func.func @hugeTaps(%x: !image) -> !image {
  %i = core.iota axis 0 : tensor<9216xi32>
  %f = core.convert %i : tensor<9216xi32> -> !flat
  %s = core.unary cos %f : !flat -> !flat
  %all = core.reshape %s : !flat -> !filter
  %scale = core.constant dense<1.0e10> : !filter
  %w = core.binary mul %all, %scale : !filter -> !filter
  %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
  return %0 : !image
}

// -----

!image = tensor<1x40x40x32xf32>
!filter = tensor<3x3x32x32xf32>

// Fast math allows any filter, and patches as large as the weights' growth does.
module attributes {core.fast_math} {
  // CHECK-LABEL: @fastMath
  // FREE-NEXT: %[[T:.*]] = core.constant {{.*}} : tensor<6x6x32x32xf32>
  // TIGHT-NEXT: %[[T:.*]] = core.constant {{.*}} : tensor<4x4x32x32xf32>
  // CHECK-NEXT: core.from_winograd %[[T]]
  func.func @fastMath(%x: !image) -> !image {
    %i = core.iota axis 2 : tensor<3x3x32x32xi32>
    %w = core.convert %i : tensor<3x3x32x32xi32> -> !filter
    %0 = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1 : !image, !filter -> !image
    return %0 : !image
  }
}
