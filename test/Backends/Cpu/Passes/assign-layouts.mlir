// RUN: xlac-opt %s --split-input-file --assign-layouts | FileCheck %s

// Two lanes: three columns are padded to a panel of four.
// CHECK-LABEL: @weights
// CHECK-NEXT: %[[PACKED:.*]] = core.constant dense<{{\[\[\[}}1, 2, 3, 0], [4, 5, 6, 0]]]> : tensor<1x2x4xi64>
// CHECK-NEXT: %[[RHS:.*]] = core.unpack %[[PACKED]] batch_dims 0 groups 1
// CHECK-NEXT: core.dot %arg0, %[[RHS]]
// CHECK-NEXT: core.unpack %[[PACKED]]
module attributes {core.target = #core.target<vector_bytes = 16, vector_registers = 16, fma = true,
                                              l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216>} {
  func.func @weights(%x: tensor<1x2xi64>, %y: tensor<1x2xi64>) -> (tensor<1x3xi64>, tensor<1x3xi64>) {
    %w = core.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi64>
    %0 = core.dot %x, %w : tensor<1x2xi64>, tensor<2x3xi64> -> tensor<1x3xi64>
    %1 = core.dot %y, %w : tensor<1x2xi64>, tensor<2x3xi64> -> tensor<1x3xi64>
    return %0, %1 : tensor<1x3xi64>, tensor<1x3xi64>
  }
}

// -----

// CHECK-LABEL: @atRunTime
// CHECK: core.transpose {{.*}} -> tensor<3x2x8x16xf32>
// CHECK-NEXT: core.unpack {{.*}} batch_dims 1 groups 1
func.func @atRunTime(%x: tensor<3x60x8xf32>, %w: tensor<3x8x32xf32>) -> tensor<3x60x32xf32> {
  %0 = core.dot %x, %w : tensor<3x60x8xf32>, tensor<3x8x32xf32> -> tensor<3x60x32xf32>
  return %0 : tensor<3x60x32xf32>
}

// -----

// CHECK-LABEL: @readOnce
// CHECK-NEXT: core.dot %arg0, %arg1
func.func @readOnce(%x: tensor<1x8xf32>, %w: tensor<8x32xf32>) -> tensor<1x32xf32> {
  %0 = core.dot %x, %w : tensor<1x8xf32>, tensor<8x32xf32> -> tensor<1x32xf32>
  return %0 : tensor<1x32xf32>
}

// -----

// CHECK-LABEL: @padding
// CHECK: %[[PADDED:.*]] = core.pad %arg0, %{{.*}} low [0, 1, 0] high [0, 2, 0]
// CHECK: core.conv %[[PADDED]], {{.*}} low [0] high [0] groups 2
// CHECK: core.conv %arg0, %arg2 {{.*}} low [1] high [2] groups 4
func.func @padding(%x: tensor<1x30x4xf32>, %w: tensor<4x2x6xf32>, %d: tensor<4x1x4xf32>)
    -> (tensor<1x30x6xf32>, tensor<1x30x4xf32>) {
  %0 = core.conv %x, %w strides [1] dilations [1] low [1] high [2] groups 2
      : tensor<1x30x4xf32>, tensor<4x2x6xf32> -> tensor<1x30x6xf32>
  %1 = core.conv %x, %d strides [1] dilations [1] low [1] high [2] groups 4
      : tensor<1x30x4xf32>, tensor<4x1x4xf32> -> tensor<1x30x4xf32>
  return %0, %1 : tensor<1x30x6xf32>, tensor<1x30x4xf32>
}
