// RUN: xlac-opt %s --cuda-emit-kernels -debug-only=cuda-emit-kernels -mlir-pass-statistics 2> %t \
// RUN:   | FileCheck %s --implicit-check-not=core.
// RUN: FileCheck %s --check-prefix=LOG < %t

// A block sums one row: first in each thread, then in each warp, and then through shared memory.

// CHECK-LABEL: llvm.func internal @kernel0_body_body0
// CHECK:         nvvm.read.ptx.sreg.tid.x
// CHECK:         %[[X:.*]] = llvm.load {{.*}} !llvm.ptr<1> -> vector<4xf32>
// CHECK-NEXT:    math.absf %[[X]]
// CHECK-COUNT-5: nvvm.shfl.sync bfly
// CHECK:         scf.if
// CHECK:           llvm.store {{.*}} !llvm.ptr<3>
// CHECK:         nvvm.barrier0
// CHECK-COUNT-3: nvvm.shfl.sync bfly
// CHECK:         scf.if
// CHECK:           llvm.store {{.*}} !llvm.ptr<1>

// CHECK-LABEL: llvm.func @kernel0_body(%arg0: !llvm.ptr)
// CHECK-SAME:    xlac.blocks = 512 : i64, xlac.shared_bytes = 32 : i64, xlac.threads = 256 : i64
// CHECK:         nvvm.read.ptx.sreg.ctaid.x
// CHECK:         llvm.call @kernel0_body_body0
// CHECK:       llvm.mlir.global internal @kernel0_body_shared{{.*}} !llvm.array<32 x i8>

// LOG:     kernel0: 512 blocks of 256 threads, 32 bytes of shared memory
// LOG:     {{^}}cuda-emit-kernels
// LOG-DAG:   (S) 1 num-kernels
// LOG-DAG:   (S) 512 num-blocks
// LOG-DAG:   (S) 32 shared-bytes

func.func @kernel0(%x: tensor<512x1024xf32>) -> tensor<512xf32> {
  %0 = core.fusion reduction(%x) : (tensor<512x1024xf32>) -> tensor<512xf32> {
  ^bb0(%in: tensor<512x1024xf32>):
    %a = core.unary abs %in : tensor<512x1024xf32> -> tensor<512x1024xf32>
    %s = core.reduce sum %a dims [1] : tensor<512x1024xf32> -> tensor<512xf32>
    core.yield %s : tensor<512xf32>
  }
  return %0 : tensor<512xf32>
}
