// RUN: xlac-opt %s --fuse --fuse-reductions --parallelize-reductions \
// RUN:   | xlac-opt --test-equivalence="passes=func.func(limit-extents)" | FileCheck %s

// The limit passes a reshape that merges its axis with another.
// CHECK-LABEL: func @rows
// CHECK: %[[N:.*]] = core.fusion loop(%arg2)
// CHECK: core.fusion contraction(%arg0, %arg1, %[[N]])
// CHECK: %[[DOT:.*]] = core.dot
// CHECK-NEXT: %[[SPLIT:.*]] = core.reshape %[[DOT]] {{.*}} -> tensor<2x6x3xf32>
// CHECK-NEXT: core.trim %[[SPLIT]], %{{.*}} axis 1
// CHECK: core.fusion reduction
// CHECK-NOT: core.trim
func.func @rows(%x: tensor<12x4xf32>, %w: tensor<4x3xf32>, %m: tensor<i64>) -> tensor<2x3xf32> {
  %y = core.dot %x, %w : tensor<12x4xf32>, tensor<4x3xf32> -> tensor<12x3xf32>
  %three = core.constant dense<3> : tensor<i64>
  %n = core.binary max %m, %three : tensor<i64> -> tensor<i64>
  %zero = core.constant dense<0.0> : tensor<f32>
  %r = core.reshape %y : tensor<12x3xf32> -> tensor<2x6x3xf32>
  %masked = core.mask %r, %n, %zero axis 1 : tensor<2x6x3xf32>, tensor<i64>, tensor<f32> -> tensor<2x6x3xf32>
  %s = core.reduce sum %masked dims [1] : tensor<2x6x3xf32> -> tensor<2x3xf32>
  return %s : tensor<2x3xf32>
}

// For n positions, a window of 3 with a stride of 2 reads 2 n + 1.
// CHECK-LABEL: func @halo
// CHECK: core.fusion scan(%arg0, %{{.*}})
// CHECK: core.constant dense<2>
// CHECK: %[[TWICE:.*]] = core.binary mul
// CHECK-NEXT: %[[ONE:.*]] = core.constant dense<1>
// CHECK-NEXT: %[[READ:.*]] = core.binary add %[[TWICE]], %[[ONE]]
// CHECK-NEXT: core.trim %{{.*}}, %[[READ]] axis 1
// CHECK: core.fusion window
// CHECK: core.trim
func.func @halo(%x: tensor<1x13x2xf32>, %m: tensor<i64>) -> tensor<1x6x2xf32> {
  %three = core.constant dense<3> : tensor<i64>
  %n = core.binary max %m, %three : tensor<i64> -> tensor<i64>
  %y = core.scan sum %x axis 2 : tensor<1x13x2xf32> -> tensor<1x13x2xf32>
  %p = core.window sum %y sizes [3] strides [2] low [0] high [0] : tensor<1x13x2xf32> -> tensor<1x6x2xf32>
  %t = core.trim %p, %n axis 1 : tensor<1x6x2xf32>, tensor<i64> -> tensor<1x6x2xf32>
  return %t : tensor<1x6x2xf32>
}

// CHECK-LABEL: func @read_whole
// CHECK-NOT: core.trim
func.func @read_whole(%x: tensor<6x2xf32>, %n: tensor<i64>) -> (tensor<6x2xf32>, tensor<2xf32>) {
  %y = core.scan sum %x axis 1 : tensor<6x2xf32> -> tensor<6x2xf32>
  %zero = core.constant dense<0.0> : tensor<f32>
  %masked = core.mask %y, %n, %zero axis 0 : tensor<6x2xf32>, tensor<i64>, tensor<f32> -> tensor<6x2xf32>
  %s = core.reduce sum %masked dims [0] : tensor<6x2xf32> -> tensor<2xf32>
  return %y, %s : tensor<6x2xf32>, tensor<2xf32>
}

// A gather may read any row, but the padding of the product is unspecified. That of the select is not.
// CHECK-LABEL: func @forwards
// CHECK: core.dot
// CHECK-NEXT: core.trim %{{.*}} axis 0
// CHECK: core.select
// CHECK-NEXT: core.yield
func.func @forwards(%x: tensor<6x4xf32>, %w: tensor<4x4xf32>, %m: tensor<i64>, %c: tensor<6x4xi1>, %o: tensor<6x4xf32>)
    -> (tensor<6x4xf32>, tensor<6x4xf32>) {
  %three = core.constant dense<3> : tensor<i64>
  %n = core.binary max %m, %three : tensor<i64> -> tensor<i64>
  %t = core.trim %x, %n axis 0 : tensor<6x4xf32>, tensor<i64> -> tensor<6x4xf32>
  %y = core.dot %t, %w : tensor<6x4xf32>, tensor<4x4xf32> -> tensor<6x4xf32>
  %rows = core.constant dense<[2, 0, 1, 1, 0, 2]> : tensor<6xi32>
  %g = core.gather %y, %rows axis 0 batch_dims 0 : tensor<6x4xf32>, tensor<6xi32> -> tensor<6x4xf32>
  %s = core.select %c, %t, %o : tensor<6x4xi1>, tensor<6x4xf32>
  return %g, %s : tensor<6x4xf32>, tensor<6x4xf32>
}

// CHECK-LABEL: func @size_comes_later
// CHECK: core.scan
// CHECK-NEXT: core.yield
func.func @size_comes_later(%x: tensor<6xi64>) -> tensor<i64> {
  %y = core.scan max %x axis 0 : tensor<6xi64> -> tensor<6xi64>
  %n = core.reduce max %y dims [0] : tensor<6xi64> -> tensor<i64>
  %zero = core.constant dense<0> : tensor<i64>
  %masked = core.mask %y, %n, %zero axis 0 : tensor<6xi64>, tensor<i64>, tensor<i64> -> tensor<6xi64>
  %s = core.reduce sum %masked dims [0] : tensor<6xi64> -> tensor<i64>
  return %s : tensor<i64>
}

// Each iteration needs the same rows of the first value. Of the second it needs one more than it gives.
// CHECK-LABEL: func @loop
// CHECK: core.while
// CHECK: core.dot
// CHECK-NEXT: core.trim %{{.*}} axis 0
// CHECK: core.concat
// CHECK-NEXT: core.yield
func.func @loop(%x: tensor<6x4xf32>, %w: tensor<4x4xf32>, %v: tensor<40xf32>, %m: tensor<i64>)
    -> (tensor<6x4xf32>, tensor<40xf32>) {
  %three = core.constant dense<3> : tensor<i64>
  %n = core.binary max %m, %three : tensor<i64> -> tensor<i64>
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i64>
  %r:4 = core.while(%true, %zero, %x, %v) : (tensor<i1>, tensor<i64>, tensor<6x4xf32>, tensor<40xf32>)
      -> (tensor<i1>, tensor<i64>, tensor<6x4xf32>, tensor<40xf32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i64>, %h: tensor<6x4xf32>, %queue: tensor<40xf32>):
    %one = core.constant dense<1> : tensor<i64>
    %j = core.binary add %i, %one : tensor<i64> -> tensor<i64>
    %more = core.compare lt %j, %three : tensor<i64> -> tensor<i1>
    %next = core.dot %h, %w : tensor<6x4xf32>, tensor<4x4xf32> -> tensor<6x4xf32>
    %tail = core.slice %queue starts [1] strides [1] : tensor<40xf32> -> tensor<39xf32>
    %end = core.constant dense<7.0> : tensor<1xf32>
    %shifted = core.concat %tail, %end axis 0 : tensor<39xf32>, tensor<1xf32> -> tensor<40xf32>
    core.yield %more, %j, %next, %shifted : tensor<i1>, tensor<i64>, tensor<6x4xf32>, tensor<40xf32>
  }
  %a = core.trim %r#2, %n axis 0 : tensor<6x4xf32>, tensor<i64> -> tensor<6x4xf32>
  %b = core.trim %r#3, %n axis 0 : tensor<40xf32>, tensor<i64> -> tensor<40xf32>
  return %a, %b : tensor<6x4xf32>, tensor<40xf32>
}

// CHECK-LABEL: func @groups
// CHECK: core.parallel(%arg0, %arg2, %arg1, %arg2)
// CHECK-COUNT-2: core.trim %{{.*}} axis 0
// CHECK: core.yield
func.func @groups(%x: tensor<6x4xf32>, %y: tensor<6x5xf32>, %n: tensor<i64>) -> (tensor<6xf32>, tensor<6xf32>) {
  %s = core.reduce sum %x dims [1] : tensor<6x4xf32> -> tensor<6xf32>
  %t = core.reduce max %y dims [1] : tensor<6x5xf32> -> tensor<6xf32>
  %a = core.trim %s, %n axis 0 : tensor<6xf32>, tensor<i64> -> tensor<6xf32>
  %b = core.trim %t, %n axis 0 : tensor<6xf32>, tensor<i64> -> tensor<6xf32>
  return %a, %b : tensor<6xf32>, tensor<6xf32>
}

// If the depth is 0, every row of the product is zero, also those past the trim.
// CHECK-LABEL: func @empty_depth
// CHECK: %[[DOT:.*]] = core.dot
// CHECK-NEXT: core.yield %[[DOT]]
func.func @empty_depth(%x: tensor<3x1xf32>, %w: tensor<1x2xf32>, %rows: tensor<i64>, %depth: tensor<i64>)
    -> tensor<3x2xf32> {
  %zero = core.constant dense<0.0> : tensor<f32>
  %some = core.trim %x, %rows axis 0 : tensor<3x1xf32>, tensor<i64> -> tensor<3x1xf32>
  %lhs = core.mask %some, %depth, %zero axis 1 : tensor<3x1xf32>, tensor<i64>, tensor<f32> -> tensor<3x1xf32>
  %rhs = core.mask %w, %depth, %zero axis 0 : tensor<1x2xf32>, tensor<i64>, tensor<f32> -> tensor<1x2xf32>
  %y = core.dot %lhs, %rhs : tensor<3x1xf32>, tensor<1x2xf32> -> tensor<3x2xf32>
  return %y : tensor<3x2xf32>
}

// A size that is the last of some row splits limits the kernels before its mask.
// CHECK-LABEL: func @reshaped_size
// CHECK: %[[N:.*]] = core.reshape %{{.*}} : tensor<1xi64> -> tensor<i64>
// CHECK: core.fusion scan(%arg0, %[[N]])
// CHECK: %[[SCAN:.*]] = core.scan
// CHECK-NEXT: core.trim %[[SCAN]]
func.func @reshaped_size(%x: tensor<12xi32>, %splits: tensor<3xi64>) -> tensor<i32> {
  %last = core.slice %splits starts [2] strides [1] : tensor<3xi64> -> tensor<1xi64>
  %n = core.reshape %last : tensor<1xi64> -> tensor<i64>
  %y = core.scan sum %x axis 0 : tensor<12xi32> -> tensor<12xi32>
  %zero = core.constant dense<0> : tensor<i32>
  %masked = core.mask %y, %n, %zero axis 0 : tensor<12xi32>, tensor<i64>, tensor<i32> -> tensor<12xi32>
  %s = core.reduce sum %masked dims [0] : tensor<12xi32> -> tensor<i32>
  return %s : tensor<i32>
}

// The chunks of a long search end at the size too, although NaNs are replaced behind its mask.
// CHECK-LABEL: func @long_search
// CHECK: %[[NUMBERS:.*]] = core.select
// CHECK: %[[MASKED:.*]] = core.mask %[[NUMBERS]], {{.*}} axis 2
// CHECK: core.reduce argmax %[[MASKED]]
func.func @long_search(%x: tensor<131072xf32>, %n: tensor<i64>) -> tensor<i32> {
  %least = core.constant dense<0xFF800000> : tensor<f32>
  %masked = core.mask %x, %n, %least axis 0 : tensor<131072xf32>, tensor<i64>, tensor<f32> -> tensor<131072xf32>
  %at = core.reduce argmax %masked dims [0] : tensor<131072xf32> -> tensor<i32>
  return %at : tensor<i32>
}
