// RUN: xlac-opt %s --split-input-file --verify-diagnostics --cpu-emit-kernels | FileCheck %s --implicit-check-not=core.
// RUN: xlac-opt %s --split-input-file --verify-diagnostics --cpu-emit-kernels -o /dev/null \
// RUN:   -debug-only=cpu-emit-kernels -mlir-pass-statistics 2>&1 | FileCheck %s --check-prefix=LOG

// A unit is one row. Four sums of eight lanes run along it.

// CHECK-LABEL: llvm.func @kernel0(%arg0: !llvm.ptr, %arg1: i64, %arg2: i64)
// CHECK-SAME:    xlac.scratch_bytes = 0 : i64, xlac.units = 512 : i64, xlac.units_per_chunk = [[#]] : i64
// CHECK:         llvm.call @xlac_operand
// CHECK:         scf.for
// CHECK:           %{{.*}}:4 = scf.for
// CHECK:             %[[X:.*]] = llvm.load {{.*}} -> vector<8xf32>
// CHECK:             %[[A:.*]] = math.absf %[[X]]
// CHECK:             arith.addf %{{.*}}, %[[A]] : vector<8xf32>
// CHECK:             scf.yield
// CHECK:           vector.shuffle
// CHECK:           llvm.store {{.*}} : f32, !llvm.ptr

// LOG:     kernel0: 512 units in chunks of [[#]], 0 bytes of scratch
// LOG:     kernel1: 1 units in chunks of 1, 0 bytes of scratch
// LOG:     {{^}}cpu-emit-kernels
// LOG-DAG:   (S) 2 num-kernels
// LOG-DAG:   (S) 1 num-threaded

func.func @kernel0(%x: tensor<512x1024xf32>) -> tensor<512xf32> {
  %0 = core.fusion reduction(%x) : (tensor<512x1024xf32>) -> tensor<512xf32> {
  ^bb0(%in: tensor<512x1024xf32>):
    %a = core.unary abs %in : tensor<512x1024xf32> -> tensor<512x1024xf32>
    %s = core.reduce sum %a dims [1] : tensor<512x1024xf32> -> tensor<512xf32>
    core.yield %s : tensor<512xf32>
  }
  return %0 : tensor<512xf32>
}

// A kernel that is too small to share has one chunk.

// CHECK-LABEL: llvm.func @kernel1
// CHECK-SAME:    xlac.units = 1 : i64, xlac.units_per_chunk = 1 : i64
// CHECK:         arith.negf {{.*}} : vector<8xf32>

func.func @kernel1(%x: tensor<8xf32>) -> tensor<8xf32> {
  %0 = core.fusion loop(%x) : (tensor<8xf32>) -> tensor<8xf32> {
  ^bb0(%in: tensor<8xf32>):
    %n = core.unary neg %in : tensor<8xf32> -> tensor<8xf32>
    core.yield %n : tensor<8xf32>
  }
  return %0 : tensor<8xf32>
}

// -----

// expected-error @below {{expected a function of one kernel; run outline-kernels first}}
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %n = core.unary neg %x : tensor<8xf32> -> tensor<8xf32>
  return %n : tensor<8xf32>
}
