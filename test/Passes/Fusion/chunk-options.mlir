// DEFINE: %{run} = xlac-opt %s --split-input-file --fuse --parallelize-reductions
// RUN: %{run} | FileCheck %s --check-prefix=USUAL
// RUN: %{run}='chunk-elements=8192 chunk-rows=128 enough-rows=256' | FileCheck %s --check-prefix=SET
// RUN: %{run}=enough-columns=512 | FileCheck %s --check-prefix=WIDE
// RUN: not %{run}=chunk-rows=1 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: chunk-elements and chunk-rows must be from 16 to 16777216, but one is 1

// USUAL: core.reduce sum {{.*}} : tensor<16x65536xf32>
// SET:   core.reduce sum {{.*}} : tensor<16x8x8192xf32>
func.func @rows(%x: tensor<16x65536xf32>) -> tensor<16xf32> {
  %y = core.reduce sum %x dims [1] : tensor<16x65536xf32> -> tensor<16xf32>
  return %y : tensor<16xf32>
}

// -----

// USUAL: core.reduce sum {{.*}} : tensor<16x64x512xf32>
// SET:   core.reduce sum {{.*}} : tensor<8x128x512xf32>
// WIDE:  core.reduce sum {{.*}} : tensor<1024x512xf32>
func.func @columns(%x: tensor<1024x512xf32>) -> tensor<512xf32> {
  %y = core.reduce sum %x dims [0] : tensor<1024x512xf32> -> tensor<512xf32>
  return %y : tensor<512xf32>
}
