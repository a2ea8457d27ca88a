// Modules that version 0.1.0 stored mark their seed with discardable attributes.
// RUN: xlac-opt %s | FileCheck %s

// CHECK-LABEL: @from_the_system
// CHECK-NEXT: core.variable 0 seed dense<0> : tensor<ui64>
func.func @from_the_system() -> tensor<ui64> {
  %seed = core.variable 0 {core.seed} dense<0> : tensor<ui64>
  return %seed : tensor<ui64>
}

// CHECK-LABEL: @fixed
// CHECK-NEXT: core.variable 0 fixed seed dense<7> : tensor<ui64>
func.func @fixed() -> tensor<ui64> {
  %seed = core.variable 0 {core.fixed, core.seed} dense<7> : tensor<ui64>
  return %seed : tensor<ui64>
}
