// Arithmetic takes a denormal for zero, whoever does it: the interpreter, constant folding, LLVM or the CPU.
// REQUIRES: x86_64 || aarch64
// DEFINE: %{unfolded} = --disable-pass fold-constants --disable-pass simplify-algebra
// RUN: xlac run %s --backend interpreter | FileCheck %s --match-full-lines
// RUN: xlac run %s | FileCheck %s --match-full-lines
// RUN: xlac run %s %{unfolded} | FileCheck %s --match-full-lines
// RUN: %if x86_64 %{ xlac run %s %{unfolded} --cpu x86-64 | FileCheck %s --match-full-lines %}

// CHECK: log: {{.*}} = -inf -inf
// CHECK: selected_log: {{.*}} = -inf 0
// CHECK: ceil: {{.*}} = 0 0
// CHECK: is_zero: {{.*}} = true true
// CHECK: as_bool: {{.*}} = false false
// CHECK: floor: {{.*}} = 0 -0
// CHECK: widened: {{.*}} = 0 -0
// CHECK: underflow: {{.*}} = 0 -0
// CHECK: wide_log: {{.*}} = -inf -inf
// CHECK: bf16_log: {{.*}} = -inf -inf

// What only copies bits keeps it.
// CHECK: negated: {{.*}} = -1e-39 1e-39
// CHECK: bf16: {{.*}} = 1.01019e-39 -1.01019e-39

// The denormals of f16 are normal numbers in f32.
// CHECK: f16_sum: {{.*}} = 1.1920929e-07 1.1920929e-07
!f32 = tensor<2xf32>
!f64 = tensor<2xf64>
!f16 = tensor<2xf16>
!bf16 = tensor<2xbf16>
!bool = tensor<2xi1>
func.func @main() -> (
    !f32 {core.name = "log"}, !f32 {core.name = "selected_log"}, !f32 {core.name = "ceil"},
    !bool {core.name = "is_zero"},
    !bool {core.name = "as_bool"}, !f32 {core.name = "floor"}, !f64 {core.name = "widened"},
    !f32 {core.name = "underflow"}, !f64 {core.name = "wide_log"}, !bf16 {core.name = "bf16_log"},
    !f32 {core.name = "negated"}, !bf16 {core.name = "bf16"}, !f16 {core.name = "f16_sum"}) {
  %tiny = core.constant dense<[1.0e-39, -1.0e-39]> : !f32
  %splat = core.constant dense<1.0e-38> : !f32
  %zero = core.constant dense<0.0> : !f32
  %one = core.constant dense<1.0> : !f32
  %log = core.unary log %tiny : !f32 -> !f32

  %first = core.constant dense<[true, false]> : !bool
  %selected = core.select %first, %splat, %one : !bool, !f32
  %selected_log = core.unary log %selected : !f32 -> !f32

  %ceil = core.unary ceil %splat : !f32 -> !f32
  %is_zero = core.compare eq %splat, %zero : !f32 -> !bool
  %as_bool = core.convert %tiny : !f32 -> !bool
  %floor = core.unary floor %tiny : !f32 -> !f32
  %widened = core.convert %tiny : !f32 -> !f64

  %small = core.constant dense<[1.0e-20, -1.0e-20]> : !f32
  %factor = core.constant dense<1.0e-20> : !f32
  %underflow = core.binary mul %small, %factor : !f32 -> !f32

  %wide = core.constant dense<[1.0e-310, -1.0e-310]> : !f64
  %wide_log = core.unary log %wide : !f64 -> !f64

  %bf16 = core.convert %tiny : !f32 -> !bf16
  %bf16_log = core.unary log %bf16 : !bf16 -> !bf16
  %negated = core.unary neg %tiny : !f32 -> !f32

  %least = core.constant dense<6.0e-8> : !f16
  %f16_sum = core.binary add %least, %least : !f16 -> !f16
  return %log, %selected_log, %ceil, %is_zero, %as_bool, %floor, %widened, %underflow, %wide_log, %bf16_log, %negated,
         %bf16, %f16_sum : !f32, !f32, !f32, !bool, !bool, !f32, !f64, !f32, !f64, !bf16, !f32, !bf16, !f16
}
