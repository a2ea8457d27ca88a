// RUN: split-file %s %t
// RUN: xlac %t/finite.mlir --triple x86_64-linux-gnu --cpu x86-64-v3 --stop-after fuse | FileCheck %s --check-prefix=SKIPS
// RUN: xlac verify %t/finite.mlir

// Zero times infinity is NaN, so these zeros count.
// RUN: xlac %t/infinite.mlir --triple x86_64-linux-gnu --cpu x86-64-v3 --stop-after fuse | FileCheck %s --check-prefix=KEEPS
// RUN: xlac verify %t/infinite.mlir

// SKIPS: core.dot {{.*}}core.skips_zeros
// KEEPS: core.dot
// KEEPS-NOT: core.skips_zeros

//--- finite.mlir
func.func @main(%x: tensor<1x130xf32>) -> tensor<1x97xf32> {
  %i = core.iota axis 0 : tensor<130x97xi32>
  %f = core.convert %i : tensor<130x97xi32> -> tensor<130x97xf32>
  %w = core.unary sin %f : tensor<130x97xf32> -> tensor<130x97xf32>
  %zero = core.constant dense<0.0> : tensor<1x130xf32>
  %r = core.binary max %x, %zero : tensor<1x130xf32> -> tensor<1x130xf32>
  %y = core.dot %r, %w : tensor<1x130xf32>, tensor<130x97xf32> -> tensor<1x97xf32>
  return %y : tensor<1x97xf32>
}

//--- infinite.mlir
func.func @main(%x: tensor<1x130xf32>) -> tensor<1x97xf32> {
  %i = core.iota axis 0 : tensor<130x97xi32>
  %f = core.convert %i : tensor<130x97xi32> -> tensor<130x97xf32>
  %w = core.unary exp %f : tensor<130x97xf32> -> tensor<130x97xf32>
  %zero = core.constant dense<0.0> : tensor<1x130xf32>
  %r = core.binary max %x, %zero : tensor<1x130xf32> -> tensor<1x130xf32>
  %y = core.dot %r, %w : tensor<1x130xf32>, tensor<130x97xf32> -> tensor<1x97xf32>
  return %y : tensor<1x97xf32>
}
