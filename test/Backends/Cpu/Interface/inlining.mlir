// A small model is one function. Its kernels reuse the arena, so no load in it
// may claim that its memory never changes.
// RUN: xlac %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=@kernel --implicit-check-not=invariant.load \
// RUN:   --implicit-check-not='asm sideeffect "{{ldmxcsr|msr}}' < %t.ll
// RUN: xlac verify %s

// Integers need no change of the floating-point mode.
// CHECK: define internal void @xlac_run_inlined
func.func @main(%x: tensor<3x3xi32>, %w: tensor<3x2xi32>, %v: tensor<2x3xi32>) -> tensor<3x2xi32> {
  %0 = core.dot %x, %w : tensor<3x3xi32>, tensor<3x2xi32> -> tensor<3x2xi32>
  %1 = core.dot %0, %v : tensor<3x2xi32>, tensor<2x3xi32> -> tensor<3x3xi32>
  %2 = core.dot %1, %w : tensor<3x3xi32>, tensor<3x2xi32> -> tensor<3x2xi32>
  return %2 : tensor<3x2xi32>
}
