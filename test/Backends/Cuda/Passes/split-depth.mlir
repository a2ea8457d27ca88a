// RUN: xlac-opt %s --split-depth | FileCheck %s
// RUN: xlac verify %s --backend cuda-sim

func.func @main(%x: tensor<40x2048xf32>, %w: tensor<2048x30xf32>, %image: tensor<1x7x7x256xf32>, %short: tensor<30x64xf32>)
    -> (tensor<40x30xf32>, tensor<1x7x7x32xf32>, tensor<40x64xf32>) {
  // CHECK: %[[PARTS:.*]] = core.dot {{.*}} : tensor<1x16x40x128xf32>, tensor<1x16x128x30xf32>
  // CHECK-NEXT: core.reduce sum %[[PARTS]] dims [1]
  %0 = core.dot %x, %w : tensor<40x2048xf32>, tensor<2048x30xf32> -> tensor<40x30xf32>

  // CHECK: core.conv {{.*}} groups 16 : tensor<1x7x7x256xf32>, tensor<3x3x16x512xf32>
  // CHECK: core.reduce sum {{.*}} dims [1] : tensor<49x16x32xf32>
  %filter = core.constant dense<0.25> : tensor<3x3x256x32xf32>
  %1 = core.conv %image, %filter strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x7x7x256xf32>, tensor<3x3x256x32xf32> -> tensor<1x7x7x32xf32>

  // CHECK: core.dot {{.*}} : tensor<40x30xf32>, tensor<30x64xf32>
  %2 = core.dot %0, %short : tensor<40x30xf32>, tensor<30x64xf32> -> tensor<40x64xf32>
  return %0, %1, %2 : tensor<40x30xf32>, tensor<1x7x7x32xf32>, tensor<40x64xf32>
}

// Sixteen tiles in eight parts are 128 blocks, which is the best fit for the default 108 multiprocessors.
// CHECK-LABEL: @nearest
// CHECK: core.dot {{.*}} : tensor<1x8x256x512xf32>, tensor<1x8x512x256xf32>
func.func @nearest(%x: tensor<256x4096xf32>, %w: tensor<4096x256xf32>) -> tensor<256x256xf32> {
  %y = core.dot %x, %w : tensor<256x4096xf32>, tensor<4096x256xf32> -> tensor<256x256xf32>
  return %y : tensor<256x256xf32>
}
