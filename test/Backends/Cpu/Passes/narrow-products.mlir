// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --split-input-file --test-equivalence='passes=func.func(narrow-products)' | FileCheck %s

!x = tensor<2x32xi32>
!w = tensor<32x32xi32>

// CHECK-LABEL: @bytes
// CHECK-NEXT: %[[W:.*]] = core.constant
// CHECK-NEXT: core.dot %arg0, %[[W]] : tensor<2x32xi8>, tensor<32x32xi8> -> tensor<2x32xi32>
func.func @bytes(%x: tensor<2x32xi8>) -> !x {
  %w = core.constant @[codes(32, 32)]@ : tensor<32x32xi8>
  %a = core.convert %x : tensor<2x32xi8> -> !x
  %b = core.convert %w : tensor<32x32xi8> -> !w
  %y = core.dot %a, %b : !x, !w -> !x
  return %y : !x
}

// The differences just fit in 16 bits, and just do not. Nothing is known of the last operand.
// CHECK-LABEL: @zeroPoints
// CHECK: core.dot {{.*}} : tensor<2x32xi16>, tensor<32x32xi8>
// CHECK-COUNT-2: core.dot {{.*}} : tensor<2x32xi32>, tensor<32x32xi32>
func.func @zeroPoints(%x: tensor<2x32xi8>, %any: !x) -> (!x, !x, !x) {
  %w = core.constant @[codes(32, 32)]@ : tensor<32x32xi8>
  %a = core.convert %x : tensor<2x32xi8> -> !x
  %b = core.convert %w : tensor<32x32xi8> -> !w
  %near = core.constant dense<32640> : !x
  %far = core.constant dense<32641> : !x
  %short = core.binary sub %a, %near : !x -> !x
  %long = core.binary sub %a, %far : !x -> !x
  %0 = core.dot %short, %b : !x, !w -> !x
  %1 = core.dot %long, %b : !x, !w -> !x
  %2 = core.dot %any, %b : !x, !w -> !x
  return %0, %1, %2 : !x, !x, !x
}

// The first zero point takes the narrow branch, and the second the wide one.
// CHECK-LABEL: @zeroPointsAtRunTime
// CHECK: core.if
// CHECK: core.dot {{.*}} : tensor<2x32xi16>, tensor<32x32xi8>
// CHECK: else
// CHECK: core.dot {{.*}} : tensor<2x32xi32>, tensor<32x32xi32>
// CHECK: core.if
func.func @zeroPointsAtRunTime(%x: tensor<2x32xi8>, %near: tensor<i32>) -> (!x, !x) {
  %w = core.constant @[codes(32, 32)]@ : tensor<32x32xi8>
  %a = core.convert %x : tensor<2x32xi8> -> !x
  %b = core.convert %w : tensor<32x32xi8> -> !w
  %offset = core.constant dense<40000> : tensor<i32>
  %far = core.binary add %near, %offset : tensor<i32> -> tensor<i32>
  %nears = core.broadcast %near dims [] : tensor<i32> -> !x
  %fars = core.broadcast %far dims [] : tensor<i32> -> !x
  %short = core.binary sub %a, %nears : !x -> !x
  %long = core.binary sub %a, %fars : !x -> !x
  %0 = core.dot %short, %b : !x, !w -> !x
  %1 = core.dot %long, %b : !x, !w -> !x
  return %0, %1 : !x, !x
}

// -----

// CHECK-LABEL: @bfloats
// CHECK: core.dot {{.*}} : tensor<2x32xbf16>, tensor<32x32xbf16> -> tensor<2x32xf32>
module attributes {core.precision = #core.precision<bf16>,
                   core.target = #core.target<vector_bytes = 16, vector_registers = 16, fma = true,
    l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216, instructions = bfdot>} {
  func.func @bfloats(%x: tensor<2x32xf32>) -> tensor<2x32xf32> {
    %w = core.constant @[bf16(normal(32, 32))]@ : tensor<32x32xbf16>
    %b = core.convert %w : tensor<32x32xbf16> -> tensor<32x32xf32>
    %y = core.dot %x, %b : tensor<2x32xf32>, tensor<32x32xf32> -> tensor<2x32xf32>
    return %y : tensor<2x32xf32>
  }
}

// -----

// CHECK-LABEL: @notAskedFor
// CHECK: core.dot %arg0
module attributes {core.target = #core.target<vector_bytes = 16, vector_registers = 16, fma = true,
    l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216, instructions = bfdot>} {
  func.func @notAskedFor(%x: tensor<2x32xf32>) -> tensor<2x32xf32> {
    %w = core.constant @[bf16(normal(32, 32))]@ : tensor<32x32xbf16>
    %b = core.convert %w : tensor<32x32xbf16> -> tensor<32x32xf32>
    %y = core.dot %x, %b : tensor<2x32xf32>, tensor<32x32xf32> -> tensor<2x32xf32>
    return %y : tensor<2x32xf32>
  }
}
