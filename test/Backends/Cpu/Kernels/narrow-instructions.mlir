// The instructions that qemu cannot run. The unsigned operand of vpdpbusd and vpmaddubsw is the middle one, so that
// must be the repeated input, and not the weights.

// REQUIRES: numpy
// RUN: rm -rf %t && %numpy-python %{root}/test/Inputs/fill_weights.py %s | split-file - %t && cd %t
// DEFINE: %{xlac} = xlac --triple x86_64-linux-gnu -o out.s
// DEFINE: %{check} = FileCheck %s --input-file out.s

// RUN: %{xlac} bytes.mlir --cpu alderlake && %{check} --check-prefix=AVXVNNI --implicit-check-not=vpmadd
// AVXVNNI: vpbroadcastd {{.*}}(%{{r[a-d]x|r[sd]i|rbp|r[0-9]+}}{{.*}}), %[[X:ymm[0-9]+]]
// AVXVNNI: {vex} vpdpbusd {{[^ ]+}}, %[[X]], %ymm

// RUN: %{xlac} bytes.mlir --cpu cascadelake && %{check} --check-prefix=VNNI --implicit-check-not=vpmadd
// VNNI: vpbroadcastd {{.*}}(%{{r[a-d]x|r[sd]i|rbp|r[0-9]+}}{{.*}}), %[[X:zmm[0-9]+]]
// VNNI: vpdpbusd {{[^ ]+}}, %[[X]], %zmm

// RUN: %{xlac} bytes.mlir --cpu x86-64-v4 && %{check} --check-prefix=AVX512 --implicit-check-not=vpdp
// AVX512: vpbroadcastd {{.*}}(%{{r[a-d]x|r[sd]i|rbp|r[0-9]+}}{{.*}}), %[[X:zmm[0-9]+]]
// AVX512: vpmaddubsw {{[^ ]+}}, %[[X]], %[[PAIRS:zmm[0-9]+]]
// AVX512: vpmaddwd {{.*}}%[[PAIRS]], {{.*}}%zmm

// Weights of the whole range would make vpmaddubsw saturate, but not vpdpbusd.
// RUN: %{xlac} large.mlir --cpu x86-64-v4 && %{check} --check-prefix=WORDS --implicit-check-not=vpmaddubsw
// RUN: %{xlac} large.mlir --cpu cascadelake && %{check} --check-prefix=VNNI --implicit-check-not=vpmadd
// WORDS: vpmaddwd {{.*}}%zmm

// RUN: %{xlac} floats.mlir --cpu cooperlake --precision bf16 && %{check} --check-prefix=BF16
// RUN: %{xlac} floats.mlir --cpu cooperlake --weights bf16 && not grep vdpbf16ps out.s
// BF16: vdpbf16ps {{.*}}%zmm

// RUN: %{xlac} floats.mlir --cpu x86-64-v3 --weights f16 && %{check} --check-prefix=F16
// F16: vcvtph2ps {{.*}}), %ymm

//--- bytes.mlir
func.func @main(%x: tensor<2x64xui8>) -> tensor<2x16xi32> {
  %w = core.constant @[codes(64, 16, least=-64, most=64)]@ : tensor<64x16xi8>
  %b = core.convert %w : tensor<64x16xi8> -> tensor<64x16xi32>
  %a = core.convert %x : tensor<2x64xui8> -> tensor<2x64xi32>
  %0 = core.dot %a, %b : tensor<2x64xi32>, tensor<64x16xi32> -> tensor<2x16xi32>
  return %0 : tensor<2x16xi32>
}

//--- large.mlir
func.func @main(%x: tensor<2x64xui8>) -> tensor<2x16xi32> {
  %w = core.constant @[codes(64, 16)]@ : tensor<64x16xi8>
  %b = core.convert %w : tensor<64x16xi8> -> tensor<64x16xi32>
  %a = core.convert %x : tensor<2x64xui8> -> tensor<2x64xi32>
  %0 = core.dot %a, %b : tensor<2x64xi32>, tensor<64x16xi32> -> tensor<2x16xi32>
  return %0 : tensor<2x16xi32>
}

//--- floats.mlir
func.func @main(%x: tensor<2x64xf32>) -> tensor<2x16xf32> {
  %w = core.constant @[normal(64, 16)]@ : tensor<64x16xf32>
  %0 = core.dot %x, %w : tensor<2x64xf32>, tensor<64x16xf32> -> tensor<2x16xf32>
  return %0 : tensor<2x16xf32>
}
