// RUN: xlac-opt %s --split-input-file --fuse --fuse-reductions --fuse-attention | FileCheck %s

// CHECK-LABEL: func @main
// CHECK-NEXT: core.fusion attention
// CHECK-NOT: core.fusion
// CHECK: core.dot
// CHECK-NOT: core.fusion
// CHECK: core.reduce sum
// CHECK-NOT: core.fusion
// CHECK: core.dot
func.func @main(%q: tensor<2x8x4xf32>, %k: tensor<2x16x4xf32>, %v: tensor<2x16x6xf32>, %mask: tensor<2x16xf32>)
    -> tensor<2x8x6xf32> {
  %kt = core.transpose %k [0, 2, 1] : tensor<2x16x4xf32> -> tensor<2x4x16xf32>
  %scores = core.dot %q, %kt : tensor<2x8x4xf32>, tensor<2x4x16xf32> -> tensor<2x8x16xf32>
  %masks = core.broadcast %mask dims [0, 2] : tensor<2x16xf32> -> tensor<2x8x16xf32>
  %masked = core.binary add %scores, %masks : tensor<2x8x16xf32> -> tensor<2x8x16xf32>
  %top = core.reduce max %masked dims [2] : tensor<2x8x16xf32> -> tensor<2x8xf32>
  %tops = core.broadcast %top dims [0, 1] : tensor<2x8xf32> -> tensor<2x8x16xf32>
  %below = core.binary sub %masked, %tops : tensor<2x8x16xf32> -> tensor<2x8x16xf32>
  %powers = core.unary exp %below : tensor<2x8x16xf32> -> tensor<2x8x16xf32>
  %sum = core.reduce sum %powers dims [2] : tensor<2x8x16xf32> -> tensor<2x8xf32>
  %sums = core.broadcast %sum dims [0, 1] : tensor<2x8xf32> -> tensor<2x8x16xf32>
  %weights = core.binary div %powers, %sums : tensor<2x8x16xf32> -> tensor<2x8x16xf32>
  %mixed = core.dot %weights, %v : tensor<2x8x16xf32>, tensor<2x16x6xf32> -> tensor<2x8x6xf32>
  %y = core.unary tanh %mixed : tensor<2x8x6xf32> -> tensor<2x8x6xf32>
  return %y : tensor<2x8x6xf32>
}

// -----

// The weights are a result too, so they must be stored.
// CHECK-LABEL: func @fetched
// CHECK-COUNT-3: core.fusion
func.func @fetched(%q: tensor<8x4xf32>, %k: tensor<4x16xf32>, %v: tensor<16x6xf32>) -> (tensor<8x6xf32>, tensor<8x16xf32>) {
  %scores = core.dot %q, %k : tensor<8x4xf32>, tensor<4x16xf32> -> tensor<8x16xf32>
  %sum = core.reduce sum %scores dims [1] : tensor<8x16xf32> -> tensor<8xf32>
  %sums = core.broadcast %sum dims [0] : tensor<8xf32> -> tensor<8x16xf32>
  %weights = core.binary div %scores, %sums : tensor<8x16xf32> -> tensor<8x16xf32>
  %y = core.dot %weights, %v : tensor<8x16xf32>, tensor<16x6xf32> -> tensor<8x6xf32>
  return %y, %weights : tensor<8x6xf32>, tensor<8x16xf32>
}

// -----

// These reduce columns, which no warp holds.
// CHECK-LABEL: func @columns
// CHECK-COUNT-3: core.fusion
func.func @columns(%q: tensor<16x4xf32>, %k: tensor<4x16xf32>, %v: tensor<16x6xf32>) -> tensor<16x6xf32> {
  %scores = core.dot %q, %k : tensor<16x4xf32>, tensor<4x16xf32> -> tensor<16x16xf32>
  %sum = core.reduce sum %scores dims [0] : tensor<16x16xf32> -> tensor<16xf32>
  %sums = core.broadcast %sum dims [1] : tensor<16xf32> -> tensor<16x16xf32>
  %weights = core.binary div %scores, %sums : tensor<16x16xf32> -> tensor<16x16xf32>
  %y = core.dot %weights, %v : tensor<16x16xf32>, tensor<16x6xf32> -> tensor<16x6xf32>
  return %y : tensor<16x6xf32>
}

// -----

// CHECK-LABEL: func @little_shared_memory
// CHECK-COUNT-3: core.fusion
module attributes {core.target = #core.target<multiprocessors = 108, shared_bytes = 32768>} {
func.func @little_shared_memory(%q: tensor<16x4xf32>, %k: tensor<4x16xf32>, %v: tensor<16x6xf32>) -> tensor<16x6xf32> {
  %scores = core.dot %q, %k : tensor<16x4xf32>, tensor<4x16xf32> -> tensor<16x16xf32>
  %sum = core.reduce sum %scores dims [1] : tensor<16x16xf32> -> tensor<16xf32>
  %sums = core.broadcast %sum dims [0] : tensor<16xf32> -> tensor<16x16xf32>
  %weights = core.binary div %scores, %sums : tensor<16x16xf32> -> tensor<16x16xf32>
  %y = core.dot %weights, %v : tensor<16x16xf32>, tensor<16x6xf32> -> tensor<16x6xf32>
  return %y : tensor<16x6xf32>
}
}
