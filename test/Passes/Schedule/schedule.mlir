// RUN: xlac-opt %s --schedule | FileCheck %s

!v = tensor<100xf32>
!m = tensor<10x10xf32>
!b = tensor<i1>
!s = tensor<f32>

// CHECK-LABEL: @consumers_follow_producers
// CHECK: unary exp
// CHECK: reduce sum
// CHECK: unary log
// CHECK: reduce max
func.func @consumers_follow_producers(%x: !v) -> (!s, !s) {
  %a = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary exp %v : !v -> !v
    core.yield %r : !v
  }
  %b = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary log %v : !v -> !v
    core.yield %r : !v
  }
  %c = core.fusion reduction(%a) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce sum %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  %d = core.fusion reduction(%b) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce max %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  return %c, %d : !s, !s
}

// The large temporary of the second operand is gone before the first is made.
// CHECK-LABEL: @neediest_operand_first
// CHECK: unary log
// CHECK: reduce max
// CHECK: unary exp
// CHECK: binary add
func.func @neediest_operand_first(%x: !v, %y: !s) -> !s {
  %a = core.fusion loop(%y) : (!s) -> !s {
  ^bb0(%v: !s):
    %r = core.unary exp %v : !s -> !s
    core.yield %r : !s
  }
  %b = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary log %v : !v -> !v
    core.yield %r : !v
  }
  %c = core.fusion reduction(%b) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce max %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  %d = core.fusion loop(%a, %c) : (!s, !s) -> !s {
  ^bb0(%v: !s, %w: !s):
    %r = core.binary add %v, %w : !s -> !s
    core.yield %r : !s
  }
  return %d : !s
}

// Depth first would keep %a until the last result is due.
// CHECK-LABEL: @readers_of_one_tensor_together
// CHECK: unary exp
// CHECK: reduce sum
// CHECK: reduce min
// CHECK: unary log
// CHECK: reduce max
func.func @readers_of_one_tensor_together(%x: !v) -> (!s, !s, !s) {
  %a = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary exp %v : !v -> !v
    core.yield %r : !v
  }
  %c = core.fusion reduction(%a) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce sum %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  %b = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary log %v : !v -> !v
    core.yield %r : !v
  }
  %d = core.fusion reduction(%b) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce max %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  %e = core.fusion reduction(%a) : (!v) -> tensor<f32> {
  ^bb0(%v: !v):
    %r = core.reduce min %v dims [0] : !v -> tensor<f32>
    core.yield %r : tensor<f32>
  }
  return %c, %d, %e : !s, !s, !s
}

// Running the second check first would free a temporary sooner.
// CHECK-LABEL: @checks_keep_their_order
// CHECK: "first"
// CHECK: "second"
func.func @checks_keep_their_order(%x: !b) {
  %a = core.fusion loop(%x) : (!b) -> !b {
  ^bb0(%v: !b):
    %r = core.unary not %v : !b -> !b
    core.yield %r : !b
  }
  core.fusion loop(%x) : (!b) -> () {
  ^bb0(%v: !b):
    core.check %v, "first" : !b
    core.yield
  }
  core.fusion loop(%a) : (!b) -> () {
  ^bb0(%v: !b):
    core.check %v, "second" : !b
    core.yield
  }
  return
}

// CHECK-LABEL: @regions_and_reshapes
// CHECK-NEXT: core.constant
// CHECK: unary exp
// CHECK: core.reshape
// CHECK-NEXT: core.if
func.func @regions_and_reshapes(%x: !v, %p: !b) -> !m {
  %a = core.fusion loop(%x) : (!v) -> !v {
  ^bb0(%v: !v):
    %r = core.unary exp %v : !v -> !v
    core.yield %r : !v
  }
  %zero = core.constant dense<0.0> : !m
  %b = core.reshape %a : !v -> !m
  %c = core.if %p : (!b) -> !m {
    core.yield %b : !m
  } else {
    core.yield %zero : !m
  }
  return %c : !m
}

// The scatter frees its updates, but running it first would cost a copy.
// CHECK-LABEL: @readers_precede_an_update
// CHECK: core.dot
// CHECK: core.scatter
!rows = tensor<10xi32>
func.func @readers_precede_an_update(%x: !m, %rows: !rows) -> !m {
  %cache = core.variable 0 dense<0.0> : !m
  %new = core.fusion loop(%x) : (!m) -> !m {
  ^bb0(%v: !m):
    %r = core.unary exp %v : !m -> !m
    core.yield %r : !m
  }
  %read = core.fusion contraction(%x, %cache) : (!m, !m) -> !m {
  ^bb0(%v: !m, %w: !m):
    %r = core.dot %v, %w : !m, !m -> !m
    core.yield %r : !m
  }
  %next = core.fusion scatter(%cache, %rows, %new) : (!m, !rows, !m) -> !m {
  ^bb0(%v: !m, %i: !rows, %u: !m):
    %r = core.scatter replace %v, %i, %u : !m, !rows, !m -> !m
    core.yield %r : !m
  }
  core.assign %cache, %next : !m, !m
  %out = core.fusion loop(%read) : (!m) -> !m {
  ^bb0(%v: !m):
    %r = core.unary neg %v : !m -> !m
    core.yield %r : !m
  }
  return %out : !m
}
