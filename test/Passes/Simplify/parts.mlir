// RUN: xlac-opt %s --test-equivalence=passes=simplify-algebra | FileCheck %s

!cache = tensor<2x3x5x4xf32>
!half = tensor<1x3x5x4xf32>
!past = tensor<3x5x4xf32>
!new = tensor<3x1x4xf32>
!joined = tensor<3x6x4xf32>
!stacked = tensor<1x3x6x4xf32>
!present = tensor<2x3x6x4xf32>

// CHECK-LABEL: @cache_is_cut_out_again(
// CHECK-NOT: x6x
// CHECK: %[[NEW:.*]] = core.concat {{.*}} -> tensor<2x3x1x4xf32>
// CHECK-NEXT: return %arg0, %[[NEW]]
func.func @cache_is_cut_out_again(%cache: !cache, %k: !new, %v: !new) -> (!cache, tensor<2x3x1x4xf32>) {
  %a = core.slice %cache starts [0, 0, 0, 0] strides [1, 1, 1, 1] : !cache -> !half
  %b = core.slice %cache starts [1, 0, 0, 0] strides [1, 1, 1, 1] : !cache -> !half
  %c = core.reshape %a : !half -> !past
  %d = core.reshape %b : !half -> !past
  %keys = core.concat %c, %k axis 1 : !past, !new -> !joined
  %values = core.concat %d, %v axis 1 : !past, !new -> !joined
  %e = core.reshape %keys : !joined -> !stacked
  %f = core.reshape %values : !joined -> !stacked
  %present = core.concat %e, %f axis 0 : !stacked, !stacked -> !present
  %old = core.slice %present starts [0, 0, 0, 0] strides [1, 1, 1, 1] : !present -> !cache
  %new = core.slice %present starts [0, 0, 5, 0] strides [1, 1, 1, 1] : !present -> tensor<2x3x1x4xf32>
  return %old, %new : !cache, tensor<2x3x1x4xf32>
}

// CHECK-LABEL: @pieces_in_another_order(
// CHECK: core.concat
func.func @pieces_in_another_order(%cache: !cache) -> !cache {
  %a = core.slice %cache starts [0, 0, 0, 0] strides [1, 1, 1, 1] : !cache -> !half
  %b = core.slice %cache starts [1, 0, 0, 0] strides [1, 1, 1, 1] : !cache -> !half
  %c = core.concat %b, %a axis 0 : !half, !half -> !cache
  return %c : !cache
}

// CHECK-LABEL: @beams_are_reordered(
// CHECK-NOT: core.concat
// CHECK: core.gather {{.*}} -> tensor<2x4x5xf32>
func.func @beams_are_reordered(%past: !past, %k: !new, %beams: tensor<2xi32>) -> tensor<2x4x5xf32> {
  %keys = core.concat %past, %k axis 1 : !past, !new -> !joined
  %turned = core.transpose %keys [0, 2, 1] : !joined -> tensor<3x4x6xf32>
  %chosen = core.gather %turned, %beams axis 0 batch_dims 0 : tensor<3x4x6xf32>, tensor<2xi32> -> tensor<2x4x6xf32>
  %old = core.slice %chosen starts [0, 0, 0] strides [1, 1, 1] : tensor<2x4x6xf32> -> tensor<2x4x5xf32>
  return %old : tensor<2x4x5xf32>
}

// CHECK-LABEL: @logits_of_the_last_token(
// CHECK: core.dot {{.*}} -> tensor<3x7xf32>
// CHECK: core.binary add {{.*}} -> tensor<3x7xf32>
func.func @logits_of_the_last_token(%x: tensor<15x4xf32>, %w: tensor<4x7xf32>, %bias: tensor<7xf32>) -> tensor<3x1x7xf32> {
  %a = core.dot %x, %w : tensor<15x4xf32>, tensor<4x7xf32> -> tensor<15x7xf32>
  %b = core.reshape %a : tensor<15x7xf32> -> tensor<3x5x7xf32>
  %c = core.broadcast %bias dims [2] : tensor<7xf32> -> tensor<3x5x7xf32>
  %d = core.binary add %b, %c : tensor<3x5x7xf32> -> tensor<3x5x7xf32>
  %e = core.slice %d starts [0, 4, 0] strides [1, 1, 1] : tensor<3x5x7xf32> -> tensor<3x1x7xf32>
  return %e : tensor<3x1x7xf32>
}

// CHECK-LABEL: @all_logits_are_needed(
// CHECK: core.dot
// CHECK-NOT: core.dot
func.func @all_logits_are_needed(%x: tensor<5x4xf32>, %w: tensor<4x7xf32>) -> (tensor<5x7xf32>, tensor<1x7xf32>) {
  %a = core.dot %x, %w : tensor<5x4xf32>, tensor<4x7xf32> -> tensor<5x7xf32>
  %b = core.slice %a starts [4, 0] strides [1, 1] : tensor<5x7xf32> -> tensor<1x7xf32>
  return %a, %b : tensor<5x7xf32>, tensor<1x7xf32>
}

!long = tensor<2x63x32xf32>
!row = tensor<2x1x32xf32>
!all = tensor<2x64x32xf32>

// CHECK-LABEL: @attention_reads_the_cache(
// CHECK-NOT: core.concat
// CHECK: core.dot %{{.*}}, %arg3
// CHECK-NOT: core.concat
// CHECK: core.binary add
func.func @attention_reads_the_cache(%q: !row, %keys: !long, %k: !row, %values: !long, %v: !row) -> !row {
  %a = core.concat %keys, %k axis 1 : !long, !row -> !all
  %b = core.transpose %a [0, 2, 1] : !all -> tensor<2x32x64xf32>
  %scores = core.dot %q, %b : !row, tensor<2x32x64xf32> -> tensor<2x1x64xf32>
  %c = core.concat %values, %v axis 1 : !long, !row -> !all
  %d = core.dot %scores, %c : tensor<2x1x64xf32>, !all -> !row
  return %d : !row
}

// CHECK-LABEL: func @rows_of_no_depth
// CHECK: return %{{.*}} : tensor<1x4xi32>
func.func @rows_of_no_depth(%a: tensor<4x0xi32>, %b: tensor<0x4xi32>) -> tensor<1x4xi32> {
  %0 = core.dot %a, %b : tensor<4x0xi32>, tensor<0x4xi32> -> tensor<4x4xi32>
  %1 = core.slice %0 starts [1, 0] strides [1, 1] : tensor<4x4xi32> -> tensor<1x4xi32>
  return %1 : tensor<1x4xi32>
}

// CHECK-LABEL: func @rows_of_wider_type
// CHECK: core.dot {{.*}} -> tensor<4x4xi32>
func.func @rows_of_wider_type(%a: tensor<4x8xi8>, %b: tensor<8x4xi8>) -> tensor<1x4xi32> {
  %0 = core.dot %a, %b : tensor<4x8xi8>, tensor<8x4xi8> -> tensor<4x4xi32>
  %1 = core.slice %0 starts [1, 0] strides [1, 1] : tensor<4x4xi32> -> tensor<1x4xi32>
  return %1 : tensor<1x4xi32>
}
