// A model goes all the way to the LLVM dialect. The last pass also runs alone, on text.

// RUN: xlac-opt %s --fuse-phase --schedule-phase --outline-kernels --cpu-emit-kernels -o %t.mlir
// RUN: xlac-opt %t.mlir --cpu-lower-kernels \
// RUN:   | FileCheck %s --implicit-check-not='{{ (arith|cf|math|scf|vector)\.}}'

// CHECK-LABEL: llvm.func @kernel0
// CHECK-SAME:    xlac.units = [[#]] : i64
// CHECK:         llvm.cond_br
// CHECK:         llvm.intr.fmuladd({{.*}}) : (vector<8xf32>, vector<8xf32>, vector<8xf32>) -> vector<8xf32>
// CHECK:         llvm.store

func.func @main(%x: tensor<12x256xf32>, %w: tensor<256x32xf32>) -> tensor<12x32xf32> {
  %y = core.dot %x, %w : tensor<12x256xf32>, tensor<256x32xf32> -> tensor<12x32xf32>
  return %y : tensor<12x32xf32>
}
