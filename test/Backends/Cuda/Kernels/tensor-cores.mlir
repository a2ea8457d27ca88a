// Operands that are small integers lose nothing in any precision, so a fault in the layout of a fragment is the only
// thing that could change a result. On a GPU, that checks the reading that the simulator shares with the kernels.

// REQUIRES: numpy
// DEFINE: %{verify} = %python %S/Inputs/verify_cases.py %s %t.mlir --tolerance 0
// RUN: %{verify} --precision tf32
// RUN: %{verify} --precision f16
// RUN: %{verify} --precision bf16
// DEFINE: %{case} = %run-case %{root}/test/EndToEnd/Cases/matmul/fragments
// RUN: %{case} --backend cuda-sim --precision tf32 && %{case} --backend cuda-sim --precision bf16
// RUN: %if cuda-device %{ %{verify} --precision tf32 --backend cuda %}
// RUN: %if cuda-device %{ %{verify} --precision f16 --backend cuda %}
// RUN: %if cuda-device %{ %{verify} --precision bf16 --backend cuda %}

// Warps that share the depth; cut tiles and narrow copies; and many turns of larger tiles.
// CASE: B=1 M=16 K=250 N=24
// CASE: B=2 M=37 K=41 N=70
// CASE: B=12 M=100 K=136 N=200

func.func @main(%a: tensor<BxMxKxi32>, %b: tensor<BxKxNxi32>) -> (tensor<BxMxNxf32>, tensor<BxNxMxf32>) {
  %x = core.convert %a : tensor<BxMxKxi32> -> tensor<BxMxKxf32>
  %y = core.convert %b : tensor<BxKxNxi32> -> tensor<BxKxNxf32>
  %product = core.dot %x, %y : tensor<BxMxKxf32>, tensor<BxKxNxf32> -> tensor<BxMxNxf32>
  %xt = core.transpose %x [0, 2, 1] : tensor<BxMxKxf32> -> tensor<BxKxMxf32>
  %yt = core.transpose %y [0, 2, 1] : tensor<BxKxNxf32> -> tensor<BxNxKxf32>
  %turned = core.dot %yt, %xt : tensor<BxNxKxf32>, tensor<BxKxMxf32> -> tensor<BxNxMxf32>
  return %product, %turned : tensor<BxMxNxf32>, tensor<BxNxMxf32>
}
