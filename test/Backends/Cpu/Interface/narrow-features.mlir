// An object needs the instructions for narrow numbers only if it uses them. qemu poses as CPUs that lack them.

// REQUIRES: numpy, qemu-x86_64, qemu-aarch64
// RUN: rm -rf %t && mkdir %t && cd %t && %numpy-python %{root}/test/Inputs/fill_weights.py %s > model.mlir
// DEFINE: %{build} = xlac model.mlir -o add.o
// DEFINE: %{x86} = %cc -I. %S/Inputs/init.c add.o -lm -o main && qemu-x86_64 -cpu Haswell,-f16c ./main
// DEFINE: %{arm} = %aarch64-cc -I. %S/Inputs/init.c add.o -lm -o main && qemu-aarch64 -cpu neoverse-n1 ./main
// DEFINE: %{runs} = FileCheck %s --check-prefix=RUNS
// RUNS: success
// CHECK: this CPU lacks a feature of {{.*}} ([[MISSING]]), for which the model was compiled

// RUN: %{build} --cpu alderlake && %{x86} | %{runs}
// RUN: %{build} --cpu alderlake --weights int8 && %{x86} | %{runs}
// RUN: %{build} --cpu alderlake --weights f16 && %{x86} | FileCheck %s -DMISSING=f16c
// RUN: %{build} --cpu alderlake --precision int8 && %{x86} | FileCheck %s -DMISSING=avxvnni

// DEFINE: %{avx512} = avx512f, avx512dq, avx512bw, avx512vl
// RUN: %{build} --cpu cooperlake && %{x86} | FileCheck %s -DMISSING='%{avx512}'
// RUN: %{build} --cpu cooperlake --precision int8 && %{x86} | FileCheck %s -DMISSING='%{avx512}, avx512vnni'
// RUN: %{build} --cpu cooperlake --precision bf16 && %{x86} | FileCheck %s -DMISSING='%{avx512}, avx512bf16'

// REDEFINE: %{build} = xlac model.mlir -o add.o --triple aarch64-linux-gnu --features +dotprod,+i8mm,+bf16
// RUN: %{build} && %{arm} | %{runs}
// RUN: %{build} --precision int8 && %{arm} | FileCheck %s -DMISSING=i8mm
// RUN: %{build} --precision bf16 && %{arm} | FileCheck %s -DMISSING=bf16

func.func @main(%x: tensor<2x32xf32>) -> tensor<2x32xf32> {
  %w = core.constant @[normal(32, 32)]@ : tensor<32x32xf32>
  %0 = core.dot %x, %w : tensor<2x32xf32>, tensor<32x32xf32> -> tensor<2x32xf32>
  return %0 : tensor<2x32xf32>
}
