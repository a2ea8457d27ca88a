// A back end refuses kernels that were formed for the other, which may hold ops that it cannot emit.

// RUN: xlac %s --stop-after schedule -o %t.cpu.mlir
// RUN: not xlac-opt %t.cpu.mlir --outline-kernels --cuda-emit-kernels 2>&1 | FileCheck %s --check-prefix=CUDA
// CUDA: error: the kernels were formed for the back end "cpu"; write the module again with --target cuda

// RUN: xlac %s --target cuda --stop-after schedule -o %t.cuda.mlir
// RUN: not xlac-opt %t.cuda.mlir --outline-kernels --cpu-emit-kernels 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: error: the kernels were formed for the back end "cuda"; write the module again with --target cpu

func.func @main(%x: tensor<64x64xf32>, %y: tensor<64x64xf32>) -> tensor<64x64xf32> {
  %z = core.dot %x, %y : tensor<64x64xf32>, tensor<64x64xf32> -> tensor<64x64xf32>
  return %z : tensor<64x64xf32>
}
