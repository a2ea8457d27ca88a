// What each precision uses, and what it costs in accuracy.

// DEFINE: %{ptx} = xlac %s -o %t.ptx
// DEFINE: %{verify} = xlac verify %s --backend cuda-sim
// DEFINE: %{assemble} = ptxas -arch sm_80 -Werror --warn-on-spills --warn-on-local-memory-usage %t.ptx -o %t.cubin

// RUN: %{ptx} && FileCheck %s --check-prefix=F32 --implicit-check-not=mma.sync < %t.ptx
// RUN: %if ptxas %{ %{assemble} %}
// RUN: %{verify} --tolerance 1e-6
// F32: cp.async.cg.shared.global
// F32: cp.async.wait_group

// RUN: %{ptx} --gpu sm_75 && not grep cp.async %t.ptx
// RUN: %{verify} --gpu sm_75 --tolerance 1e-6

// RUN: %{ptx} --precision tf32 && grep -q mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 %t.ptx
// RUN: %if ptxas %{ %{assemble} %}
// RUN: %{verify} --precision tf32 --tolerance 1e-3
// RUN: not %{verify} --precision tf32 --tolerance 1e-5
// RUN: %{ptx} --precision f16 && grep -q mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 %t.ptx
// RUN: %if ptxas %{ %{assemble} %}
// RUN: %{verify} --precision f16 --tolerance 1e-3
// RUN: %{ptx} --precision bf16 && grep -q mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 %t.ptx
// RUN: %if ptxas %{ %{assemble} %}
// RUN: %{verify} --precision bf16
// RUN: not %{verify} --precision bf16 --tolerance 1e-3

// RUN: not %{ptx} --precision f16 --gpu sm_75 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: --precision needs --gpu sm_80 or later
// RUN: not xlac %s --precision f16 -o %t.o 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: --precision f16 needs --target cuda

func.func @main(%x: tensor<1x14x14x32xf32>, %w: tensor<3x3x32x64xf32>) -> tensor<1x14x14x64xf32> {
  %y = core.conv %x, %w strides [1, 1] dilations [1, 1] low [1, 1] high [1, 1] groups 1
      : tensor<1x14x14x32xf32>, tensor<3x3x32x64xf32> -> tensor<1x14x14x64xf32>
  return %y : tensor<1x14x14x64xf32>
}
