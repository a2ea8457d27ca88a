// RUN: xlac-opt %s --hide-weights | FileCheck %s --check-prefix=HIDDEN
// RUN: xlac-opt %s --simplify-phase | FileCheck %s

// Small weights become variables, each its own although they are equal. A
// matrix becomes a blob, and a constant without a mark stays as it is.
// HIDDEN-COUNT-3: core.variable {{[0-2]}} dense_resource<{{.*}}> : tensor<4xf32>
// HIDDEN: core.constant dense_resource<{{.*}}> : tensor<10x20xf32>
// HIDDEN: core.constant dense<1.000000e+00> : tensor<4xf32>

// No zero and no one is simplified away. What depends only on weights is
// computed, as a blob, unless it would grow.
// CHECK-LABEL: func.func @main
// CHECK-NOT: core.variable
// CHECK-DAG: %[[A:.*]] = core.constant dense_resource<{{.*}}> : tensor<4xf32>
// CHECK-DAG: %[[B:.*]] = core.constant dense_resource<{{.*}}> : tensor<4xf32>
// CHECK-DAG: %[[SCALE:.*]] = core.constant dense_resource<{{.*}}> : tensor<4xf32>
// CHECK-DAG: %[[MATRIX:.*]] = core.constant dense_resource<{{.*}}> : tensor<20x10xf32>
// CHECK-DAG: %[[SUM:.*]] = core.binary add %arg0, %{{[0-9]+}} :
// CHECK-DAG: %[[PRODUCT:.*]] = core.binary mul %[[SUM]], %[[SCALE]]
// CHECK-DAG: %[[ROWS:.*]] = core.broadcast %{{[0-9]+}} dims [1]
// CHECK-NOT: rsqrt
// CHECK: return %[[PRODUCT]], %[[ROWS]], %[[MATRIX]]
func.func @main(%x: tensor<4xf32>) -> (tensor<4xf32>, tensor<3x4xf32>, tensor<20x10xf32>) {
  %a = core.constant dense<0.0> : tensor<4xf32> loc(fused<"a">["a"])
  %b = core.constant dense<0.0> : tensor<4xf32> loc(fused<"b">["b"])
  %variance = core.constant dense<0.0> : tensor<4xf32> loc(fused<"variance">["variance"])
  %matrix = core.constant dense<0.0> : tensor<10x20xf32> loc(fused<"matrix">["matrix"])
  %one = core.constant dense<1.0> : tensor<4xf32>
  %shifted = core.binary add %variance, %one : tensor<4xf32> -> tensor<4xf32>
  %scale = core.unary rsqrt %shifted : tensor<4xf32> -> tensor<4xf32>
  %sum = core.binary add %x, %a : tensor<4xf32> -> tensor<4xf32>
  %product = core.binary mul %sum, %scale : tensor<4xf32> -> tensor<4xf32>
  %rows = core.broadcast %b dims [1] : tensor<4xf32> -> tensor<3x4xf32>
  %turned = core.transpose %matrix [1, 0] : tensor<10x20xf32> -> tensor<20x10xf32>
  return %product, %rows, %turned : tensor<4xf32>, tensor<3x4xf32>, tensor<20x10xf32>
}
