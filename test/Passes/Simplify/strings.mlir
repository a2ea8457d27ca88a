// RUN: xlac-opt %s --simplify-phase --split-input-file | FileCheck %s

// A run makes only the strings that it picks.
// CHECK-LABEL: @main
// CHECK: %[[STARTS:.*]] = core.gather {{.*}} -> tensor<2xi32>
// CHECK: %[[LENGTHS:.*]] = core.gather {{.*}} -> tensor<2xi32>
// CHECK: %[[PICKED:.*]] = core.strings %{{.*}} starts %[[STARTS]] lengths %[[LENGTHS]]
// CHECK: return %[[PICKED]]
func.func @main(%at: tensor<2xi32>) -> tensor<2xi128> {
  %bytes = core.constant dense<[97, 98, 99, 100]> : tensor<4xui8>
  %starts = core.constant dense<[0, 1, 3]> : tensor<3xi32>
  %lengths = core.constant dense<[1, 2, 1]> : tensor<3xi32>
  %0 = core.strings %bytes starts %starts lengths %lengths : tensor<4xui8>, tensor<3xi32>, tensor<3xi32> -> tensor<3xi128>
  %1 = core.gather %0, %at axis 0 batch_dims 0 : tensor<3xi128>, tensor<2xi32> -> tensor<2xi128>
  return %1 : tensor<2xi128>
}

// -----

// A run over strings that it only reads can be cut into pieces.
// CHECK-LABEL: @main
// CHECK-SAME: core.independent_rows = 0
func.func @main(%x: tensor<64xi128> {core.name = "x", core.axes = array<i64: 0>}, %n: tensor<i64> {core.size = #core.size<"n" 1 to 64>})
    -> (tensor<64xi1> {core.name = "y", core.axes = array<i64: 0>}) {
  %0 = core.text "matches"(%x) options ["a+"] : tensor<64xi128> -> tensor<64xi1>
  return %0 : tensor<64xi1>
}

// -----

// Folding would hide that a string is lost.
// CHECK-LABEL: @main
// CHECK: core.text "encode"
// CHECK: core.text "is_lost"
func.func @main() -> tensor<2xi1> {
  %codes = core.constant dense<[97, 8364]> : tensor<2xi32>
  %0 = core.text "encode"(%codes) capacity 2 : tensor<2xi32> -> tensor<2xi128>
  %1 = core.text "is_lost"(%0) : tensor<2xi128> -> tensor<2xi1>
  return %1 : tensor<2xi1>
}
