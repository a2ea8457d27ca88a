// RUN: xlac-opt %s --test-equivalence='passes=simplify-phase tolerance=1e-5' | FileCheck %s

// Folding batch norm changes the rounding, which shows that results are compared.
// RUN: not xlac-opt %s --test-equivalence=passes=simplify-phase 2>&1 | FileCheck %s --check-prefix=EXACT
// EXACT: the passes changed number {{[0-9]+}} of a result

// Convolution, batch norm, relu and convolution, each channels-first.
// CHECK-LABEL: @channels_first(
// CHECK: core.transpose %arg0
// CHECK-NOT: core.{{transpose|unary|binary}}
// CHECK: core.conv
// CHECK-NOT: core.{{transpose|unary|binary}}
// CHECK: core.binary add
// CHECK-NOT: core.{{transpose|unary|binary}}
// CHECK: core.binary max
// CHECK-NEXT: core.conv
// CHECK-NEXT: core.transpose
// CHECK-NEXT: return
func.func @channels_first(%x: tensor<1x2x50xf32>) -> tensor<1x2x50xf32> {
  %w = core.constant dense<[[[1.1, 2.1], [3.1, 4.1]]]> : tensor<1x2x2xf32>
  %variance = core.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %variances = core.broadcast %variance dims [1] : tensor<2xf32> -> tensor<1x2x50xf32>
  %zeros = core.constant dense<0.0> : tensor<1x2x50xf32>
  %a = core.transpose %x [0, 2, 1] : tensor<1x2x50xf32> -> tensor<1x50x2xf32>
  %b = core.conv %a, %w strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x50x2xf32>, tensor<1x2x2xf32> -> tensor<1x50x2xf32>
  %c = core.transpose %b [0, 2, 1] : tensor<1x50x2xf32> -> tensor<1x2x50xf32>
  %scales = core.unary rsqrt %variances : tensor<1x2x50xf32> -> tensor<1x2x50xf32>
  %d = core.binary sub %c, %variances : tensor<1x2x50xf32> -> tensor<1x2x50xf32>
  %e = core.binary mul %d, %scales : tensor<1x2x50xf32> -> tensor<1x2x50xf32>
  %f = core.binary max %e, %zeros : tensor<1x2x50xf32> -> tensor<1x2x50xf32>
  %g = core.transpose %f [0, 2, 1] : tensor<1x2x50xf32> -> tensor<1x50x2xf32>
  %h = core.conv %g, %w strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x50x2xf32>, tensor<1x2x2xf32> -> tensor<1x50x2xf32>
  %r = core.transpose %h [0, 2, 1] : tensor<1x50x2xf32> -> tensor<1x2x50xf32>
  return %r : tensor<1x2x50xf32>
}

// CHECK-LABEL: @common_and_dead(
// CHECK-NEXT: %[[E:.*]] = core.unary exp
// CHECK-NEXT: core.binary add %[[E]], %[[E]]
// CHECK-NEXT: return
func.func @common_and_dead(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = core.unary exp %x : tensor<4xf32> -> tensor<4xf32>
  %b = core.unary exp %x : tensor<4xf32> -> tensor<4xf32>
  %dead = core.unary log %a : tensor<4xf32> -> tensor<4xf32>
  %r = core.binary add %a, %b : tensor<4xf32> -> tensor<4xf32>
  return %r : tensor<4xf32>
}
