// A model goes all the way to the LLVM and NVVM dialects. The last pass also runs alone, on text.

// RUN: xlac %s --target cuda --stop-after schedule -o %t.scheduled.mlir
// RUN: xlac-opt %t.scheduled.mlir --outline-kernels --cuda-emit-kernels -o %t.mlir
// RUN: xlac-opt %t.mlir --cuda-lower-kernels \
// RUN:   | FileCheck %s --implicit-check-not='{{ (arith|cf|math|scf|vector)\.}}'

// CHECK-LABEL: llvm.func internal @kernel0_body_body0
// CHECK:         %[[OTHER:.*]] = nvvm.shfl.sync bfly
// CHECK-NEXT:    llvm.fadd %{{.*}}, %[[OTHER]] : f32
// CHECK:         llvm.cond_br
// CHECK:         nvvm.barrier0
// CHECK-LABEL: llvm.func @kernel0_body(
// CHECK-SAME:    xlac.blocks = 512 : i64

func.func @main(%x: tensor<512x1024xf32>) -> tensor<512xf32> {
  %y = core.reduce sum %x dims [1] : tensor<512x1024xf32> -> tensor<512xf32>
  return %y : tensor<512xf32>
}
