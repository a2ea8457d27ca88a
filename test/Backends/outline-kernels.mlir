// RUN: split-file %s %t
// RUN: xlac-opt %t/model.mlir --fuse --schedule-phase --outline-kernels -mlir-pass-statistics 2> %t/log \
// RUN:   | FileCheck %s --implicit-check-not=func.func
// RUN: FileCheck %s --check-prefix=STATS < %t/log
// RUN: not xlac-opt %t/model.mlir --outline-kernels 2>&1 | FileCheck %s --check-prefix=EARLY

// The two equal kernels share a function, and the module keeps its attributes.

// CHECK:       module attributes {core.fast_math}
// CHECK-LABEL: func.func @kernel0(%arg0: tensor<8xf32>) -> tensor<8xf32>
// CHECK-NEXT:    %[[Y:.*]] = core.fusion loop(%arg0)
// CHECK:           core.unary abs
// CHECK:         return %[[Y]]
// CHECK-LABEL: func.func @kernel1(%arg0: tensor<4x8xf32>) -> tensor<4xf32>
// CHECK-NEXT:    core.fusion reduction(%arg0)

// STATS:     outline-kernels
// STATS-DAG:   (S) 2 num-kernels
// STATS-DAG:   (S) 1 num-duplicates

// EARLY: error: 'func.func' has no arena; run the fuse and schedule phases first

//--- model.mlir
module attributes {core.fast_math} {
  func.func @main(%x: tensor<8xf32>, %y: tensor<8xf32>, %z: tensor<4x8xf32>) -> (tensor<8xf32>, tensor<8xf32>, tensor<4xf32>) {
    %a = core.unary abs %x : tensor<8xf32> -> tensor<8xf32>
    %b = core.unary abs %y : tensor<8xf32> -> tensor<8xf32>
    %c = core.reduce sum %z dims [1] : tensor<4x8xf32> -> tensor<4xf32>
    return %a, %b, %c : tensor<8xf32>, tensor<8xf32>, tensor<4xf32>
  }
}
