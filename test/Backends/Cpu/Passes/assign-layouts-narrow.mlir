// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// DEFINE: %{run} = xlac-opt --test-equivalence='passes=func.func(assign-layouts)' | FileCheck %s
// RUN: sed 's/= none/= pmaddwd|pmaddubsw/' %t.mlir | %{run} --check-prefixes=CHECK,UNSIGNED,PAIRS
// RUN: sed 's/= none/= pmaddwd|vpdpbusd/' %t.mlir | %{run} --check-prefixes=CHECK,UNSIGNED,VNNI
// RUN: sed 's/= none/= sdot/' %t.mlir | %{run} --check-prefixes=CHECK,SIGNED

!y = tensor<3x32xi32>
!codes = tensor<36x32xi8>

module attributes {core.target = #core.target<vector_bytes = 16, vector_registers = 16, fma = true,
    l1_bytes = 32768, l2_bytes = 524288, l3_bytes = 16777216, instructions = none>} {

// CHECK-LABEL: @tied
// CHECK-NEXT: %[[PANELS:.*]] = core.constant {{.*}}xf16>
// CHECK-NOT: core.constant
// CHECK: core.unpack %[[PANELS]]
// CHECK-NOT: core.constant
// CHECK: return
func.func @tied(%ids: tensor<3xi32>) -> tensor<3x53xf32> {
  %halves = core.constant @[f16(normal(24, 53))]@ : tensor<24x53xf16>
  %head = core.convert %halves : tensor<24x53xf16> -> tensor<24x53xf32>
  %table = core.transpose %head [1, 0] : tensor<24x53xf32> -> tensor<53x24xf32>
  %rows = core.gather %table, %ids axis 0 batch_dims 0 : tensor<53x24xf32>, tensor<3xi32> -> tensor<3x24xf32>
  %y = core.dot %rows, %head : tensor<3x24xf32>, tensor<24x53xf32> -> tensor<3x53xf32>
  return %y : tensor<3x53xf32>
}

// One row would suit other panels than many rows do.
// CHECK-LABEL: @firstStepAndLoop
// CHECK-NEXT: %[[PANELS:.*]] = core.constant
// CHECK-NOT: core.constant {{.*}}xf32>
// CHECK: core.while
// CHECK-NOT: core.constant {{.*}}xf32>
// CHECK: core.unpack %[[PANELS]]
func.func @firstStepAndLoop(%x: tensor<24x64xf32>) -> tensor<1x64xf32> {
  %w = core.constant @[normal(64, 64)]@ : tensor<64x64xf32>
  %all = core.dot %x, %w : tensor<24x64xf32>, tensor<64x64xf32> -> tensor<24x64xf32>
  %last = core.slice %all starts [23, 0] strides [1, 1] : tensor<24x64xf32> -> tensor<1x64xf32>
  %true = core.constant dense<true> : tensor<i1>
  %0:2 = core.while(%true, %last) : (tensor<i1>, tensor<1x64xf32>) -> (tensor<i1>, tensor<1x64xf32>) {
  ^bb0(%goes: tensor<i1>, %row: tensor<1x64xf32>):
    %next = core.dot %row, %w : tensor<1x64xf32>, tensor<64x64xf32> -> tensor<1x64xf32>
    %false = core.constant dense<false> : tensor<i1>
    core.yield %false, %next : tensor<i1>, tensor<1x64xf32>
  }
  return %0#1 : tensor<1x64xf32>
}

// No pair adds up to more than 128. An instruction for the other sign gets flipped bytes.
// CHECK-LABEL: @unsigned
// SIGNED: core.binary xor
// CHECK: core.unpack {{.*}} interleave 4
// UNSIGNED: core.dot %arg0
// SIGNED: core.dot {{.*}} : tensor<3x36xi8>
func.func @unsigned(%x: tensor<3x36xui8>) -> !y {
  %w = core.constant @[put(codes(36, 32, least=-64, most=64), (slice(2), 0), 64)]@ : !codes
  %y = core.dot %x, %w : tensor<3x36xui8>, !codes -> !y
  return %y : !y
}

// CHECK-LABEL: @signed
// UNSIGNED: core.binary xor
// CHECK: core.unpack {{.*}} interleave 4
// UNSIGNED: core.dot {{.*}} : tensor<3x36xui8>
// SIGNED: core.dot %arg0
func.func @signed(%x: tensor<3x36xi8>) -> !y {
  %w = core.constant @[codes(36, 32, least=-64, most=64)]@ : !codes
  %y = core.dot %x, %w : tensor<3x36xi8>, !codes -> !y
  return %y : !y
}

// The very last pair adds up to -129.
// CHECK-LABEL: @wouldSaturate
// PAIRS: core.unpack {{.*}} interleave 2 : {{.*}}xi8>
// PAIRS: core.dot {{.*}} : tensor<3x36xi16>
// VNNI: core.unpack {{.*}} interleave 4
func.func @wouldSaturate(%x: tensor<3x36xui8>) -> !y {
  %w = core.constant @[put(codes(36, 32, least=-64, most=64), (slice(34, 36), 31), [-64, -65])]@ : !codes
  %y = core.dot %x, %w : tensor<3x36xui8>, !codes -> !y
  return %y : !y
}

}
