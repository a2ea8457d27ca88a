// RUN: xlac-opt %s --split-input-file --fuse=explain --verify-diagnostics | FileCheck %s

// CHECK-LABEL: @epilogue
// CHECK-NEXT: core.fusion contraction(%arg0, %arg1, %arg2)
// CHECK: core.dot
// CHECK-NEXT: core.broadcast
// CHECK-NEXT: core.binary add
// CHECK-NEXT: core.constant
// CHECK-NEXT: core.binary max
// CHECK-NOT: core.fusion
func.func @epilogue(%x: tensor<4x8xf32>, %w: tensor<8x16xf32>, %b: tensor<16xf32>) -> tensor<4x16xf32> {
  %0 = core.dot %x, %w : tensor<4x8xf32>, tensor<8x16xf32> -> tensor<4x16xf32>
  %1 = core.broadcast %b dims [1] : tensor<16xf32> -> tensor<4x16xf32>
  %2 = core.binary add %0, %1 : tensor<4x16xf32> -> tensor<4x16xf32>
  %3 = core.constant dense<0.0> : tensor<4x16xf32>
  %4 = core.binary max %2, %3 : tensor<4x16xf32> -> tensor<4x16xf32>
  return %4 : tensor<4x16xf32>
}

// -----

// A view is copied into both readers; arithmetic is not.
// CHECK-LABEL: @shared
// CHECK: %[[EXP:.*]] = core.fusion loop(%arg0)
// CHECK: core.unary exp
// CHECK: core.fusion loop(%[[EXP]])
// CHECK: core.transpose
// CHECK-NEXT: core.unary neg
// CHECK: core.fusion loop(%[[EXP]])
// CHECK: core.transpose
// CHECK-NEXT: core.unary abs
func.func @shared(%x: tensor<4x8xf32>) -> (tensor<8x4xf32>, tensor<8x4xf32>) {
  // expected-remark @+1 {{stored, because several kernels read it}}
  %0 = core.unary exp %x : tensor<4x8xf32> -> tensor<4x8xf32>
  %1 = core.transpose %0 [1, 0] : tensor<4x8xf32> -> tensor<8x4xf32>
  %2 = core.unary neg %1 : tensor<8x4xf32> -> tensor<8x4xf32>
  %3 = core.unary abs %1 : tensor<8x4xf32> -> tensor<8x4xf32>
  return %2, %3 : tensor<8x4xf32>, tensor<8x4xf32>
}

// -----

// CHECK-LABEL: @diamond
// CHECK-COUNT-1: core.fusion loop
// CHECK-NOT: core.fusion
func.func @diamond(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = core.unary exp %x : tensor<8xf32> -> tensor<8xf32>
  %1 = core.unary neg %0 : tensor<8xf32> -> tensor<8xf32>
  %2 = core.binary mul %0, %1 : tensor<8xf32> -> tensor<8xf32>
  return %2 : tensor<8xf32>
}

// -----

// CHECK-LABEL: @stencil
// CHECK-COUNT-2: core.fusion loop
func.func @stencil(%x: tensor<8xf32>) -> tensor<7xf32> {
  // expected-remark @+1 {{stored, because it is read at several offsets}}
  %0 = core.unary exp %x : tensor<8xf32> -> tensor<8xf32>
  %1 = core.slice %0 starts [0] strides [1] : tensor<8xf32> -> tensor<7xf32>
  %2 = core.slice %0 starts [1] strides [1] : tensor<8xf32> -> tensor<7xf32>
  %3 = core.binary sub %1, %2 : tensor<7xf32> -> tensor<7xf32>
  return %3 : tensor<7xf32>
}

// -----

// CHECK-LABEL: @repeated
// CHECK: core.fusion loop
// CHECK: core.unary exp
// CHECK: core.fusion loop
// CHECK: core.unary sqrt
// CHECK-NOT: core.fusion
func.func @repeated(%x: tensor<8xf32>, %s: tensor<f32>) -> tensor<4x8xf32> {
  // expected-remark @+1 {{stored, because its elements are read repeatedly}}
  %0 = core.unary exp %x : tensor<8xf32> -> tensor<8xf32>
  %1 = core.broadcast %0 dims [1] : tensor<8xf32> -> tensor<4x8xf32>
  %2 = core.unary sqrt %s : tensor<f32> -> tensor<f32>
  %3 = core.broadcast %2 dims [] : tensor<f32> -> tensor<4x8xf32>
  %4 = core.binary add %1, %3 : tensor<4x8xf32> -> tensor<4x8xf32>
  return %4 : tensor<4x8xf32>
}

// -----

// Merging transposed dimensions would put a division in the inner loop.
// CHECK-LABEL: @strides
// CHECK: core.fusion loop
// CHECK: core.transpose
// CHECK: core.fusion contraction
// CHECK: core.reshape
// CHECK-NEXT: core.dot
func.func @strides(%x: tensor<2x4x3xf32>, %w: tensor<6x8xf32>) -> tensor<4x8xf32> {
  %0 = core.transpose %x [1, 0, 2] : tensor<2x4x3xf32> -> tensor<4x2x3xf32>
  %1 = core.reshape %0 : tensor<4x2x3xf32> -> tensor<4x6xf32>
  %2 = core.dot %1, %w : tensor<4x6xf32>, tensor<6x8xf32> -> tensor<4x8xf32>
  return %2 : tensor<4x8xf32>
}

// -----

// CHECK-LABEL: @regions
// CHECK: core.fusion loop(%arg0) : (tensor<i1>) -> ()
// CHECK: core.check
// CHECK: %[[NEG:.*]] = core.fusion loop(%arg1)
// CHECK: core.if
// CHECK-NEXT: core.fusion loop(%[[NEG]])
// CHECK: } else {
// CHECK-NEXT: core.yield %[[NEG]]
func.func @regions(%c: tensor<i1>, %x: tensor<8xf32>) -> tensor<8xf32> {
  core.check %c, "is false" : tensor<i1>
  %0 = core.unary neg %x : tensor<8xf32> -> tensor<8xf32>
  %1 = core.if %c : (tensor<i1>) -> tensor<8xf32> {
    %2 = core.unary exp %0 : tensor<8xf32> -> tensor<8xf32>
    core.yield %2 : tensor<8xf32>
  } else {
    core.yield %0 : tensor<8xf32>
  }
  return %1 : tensor<8xf32>
}

// -----

// Rows and then columns are picked in one kernel. The other order would look up a column for each element.
// CHECK-LABEL: @gathers
// CHECK: core.fusion loop
// CHECK-COUNT-2: core.gather
// CHECK-COUNT-2: core.fusion loop
func.func @gathers(%x: tensor<90x90xf32>, %i: tensor<7xi32>) -> (tensor<7x7xf32>, tensor<7x7xf32>) {
  %0 = core.gather %x, %i axis 0 batch_dims 0 : tensor<90x90xf32>, tensor<7xi32> -> tensor<7x90xf32>
  %1 = core.gather %0, %i axis 1 batch_dims 0 : tensor<7x90xf32>, tensor<7xi32> -> tensor<7x7xf32>
  // expected-remark @below {{stored, because its elements are read repeatedly}}
  %2 = core.gather %x, %i axis 1 batch_dims 0 : tensor<90x90xf32>, tensor<7xi32> -> tensor<90x7xf32>
  %3 = core.gather %2, %i axis 0 batch_dims 0 : tensor<90x7xf32>, tensor<7xi32> -> tensor<7x7xf32>
  return %1, %3 : tensor<7x7xf32>, tensor<7x7xf32>
}
