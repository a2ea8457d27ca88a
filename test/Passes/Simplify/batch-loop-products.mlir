// RUN: xlac-opt %s --batch-loop-products | FileCheck %s
// RUN: xlac-opt %s --test-equivalence='passes=batch-loop-products' -o /dev/null

// CHECK-LABEL: @input
// CHECK: core.dot {{.*}} -> tensor<8x2xi32>
// CHECK: core.while
// CHECK-NEXT: ^bb0
// CHECK-NEXT: core.gather {{.*}} -> tensor<1x2xi32>
// CHECK-NOT: core.dot
func.func @input(%xs: tensor<8x1x3xi32>, %w: tensor<3x2xi32>, %h0: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %step = core.constant dense<1> : tensor<i32>
  %end = core.constant dense<8> : tensor<i32>
  %r:3 = core.while(%true, %zero, %h0)
      : (tensor<i1>, tensor<i32>, tensor<1x2xi32>) -> (tensor<i1>, tensor<i32>, tensor<1x2xi32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %h: tensor<1x2xi32>):
    %x = core.gather %xs, %i axis 0 batch_dims 0 : tensor<8x1x3xi32>, tensor<i32> -> tensor<1x3xi32>
    %p = core.dot %x, %w : tensor<1x3xi32>, tensor<3x2xi32> -> tensor<1x2xi32>
    %y = core.binary sub %p, %h : tensor<1x2xi32> -> tensor<1x2xi32>
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %end : tensor<i32> -> tensor<i1>
    core.yield %more, %next, %y : tensor<i1>, tensor<i32>, tensor<1x2xi32>
  }
  return %r#2 : tensor<1x2xi32>
}

// CHECK-LABEL: @backwards
// CHECK: core.dot {{.*}} -> tensor<8x2xi32>
// CHECK: core.while
// CHECK: core.gather {{.*}} -> tensor<1x2xi32>
// CHECK-NOT: core.dot
func.func @backwards(%xs: tensor<8x1x3xi32>, %w: tensor<3x2xi32>, %h0: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %step = core.constant dense<1> : tensor<i32>
  %end = core.constant dense<8> : tensor<i32>
  %last = core.constant dense<7> : tensor<i32>
  %r:3 = core.while(%true, %zero, %h0)
      : (tensor<i1>, tensor<i32>, tensor<1x2xi32>) -> (tensor<i1>, tensor<i32>, tensor<1x2xi32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %h: tensor<1x2xi32>):
    %back = core.binary sub %last, %i : tensor<i32> -> tensor<i32>
    %clamped = core.binary max %back, %zero : tensor<i32> -> tensor<i32>
    %wide = core.convert %clamped : tensor<i32> -> tensor<i64>
    %x = core.gather %xs, %wide axis 0 batch_dims 0 : tensor<8x1x3xi32>, tensor<i64> -> tensor<1x3xi32>
    %p = core.dot %x, %w : tensor<1x3xi32>, tensor<3x2xi32> -> tensor<1x2xi32>
    %y = core.binary sub %p, %h : tensor<1x2xi32> -> tensor<1x2xi32>
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %end : tensor<i32> -> tensor<i1>
    core.yield %more, %next, %y : tensor<i1>, tensor<i32>, tensor<1x2xi32>
  }
  return %r#2 : tensor<1x2xi32>
}

// CHECK-LABEL: @joinedToState
// CHECK: core.dot {{.*}} : tensor<8x3xi32>, tensor<3x2xi32>
// CHECK: core.while
// CHECK: core.dot {{.*}} : tensor<1x2xi32>, tensor<2x2xi32>
func.func @joinedToState(%xs: tensor<8x1x3xi32>, %w: tensor<5x2xi32>, %h0: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %step = core.constant dense<1> : tensor<i32>
  %end = core.constant dense<8> : tensor<i32>
  %r:3 = core.while(%true, %zero, %h0)
      : (tensor<i1>, tensor<i32>, tensor<1x2xi32>) -> (tensor<i1>, tensor<i32>, tensor<1x2xi32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %h: tensor<1x2xi32>):
    %x = core.gather %xs, %i axis 0 batch_dims 0 : tensor<8x1x3xi32>, tensor<i32> -> tensor<1x3xi32>
    %both = core.concat %x, %h axis 1 : tensor<1x3xi32>, tensor<1x2xi32> -> tensor<1x5xi32>
    %y = core.dot %both, %w : tensor<1x5xi32>, tensor<5x2xi32> -> tensor<1x2xi32>
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %end : tensor<i32> -> tensor<i1>
    core.yield %more, %next, %y : tensor<i1>, tensor<i32>, tensor<1x2xi32>
  }
  return %r#2 : tensor<1x2xi32>
}

// CHECK-LABEL: @stopsEarly
// CHECK-NOT: core.dot
// CHECK: core.while
func.func @stopsEarly(%xs: tensor<8x1x3xi32>, %w: tensor<3x2xi32>, %h0: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %step = core.constant dense<1> : tensor<i32>
  %end = core.constant dense<2> : tensor<i32>
  %r:3 = core.while(%true, %zero, %h0)
      : (tensor<i1>, tensor<i32>, tensor<1x2xi32>) -> (tensor<i1>, tensor<i32>, tensor<1x2xi32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %h: tensor<1x2xi32>):
    %x = core.gather %xs, %i axis 0 batch_dims 0 : tensor<8x1x3xi32>, tensor<i32> -> tensor<1x3xi32>
    %p = core.dot %x, %w : tensor<1x3xi32>, tensor<3x2xi32> -> tensor<1x2xi32>
    %y = core.binary sub %p, %h : tensor<1x2xi32> -> tensor<1x2xi32>
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %end : tensor<i32> -> tensor<i1>
    core.yield %more, %next, %y : tensor<i1>, tensor<i32>, tensor<1x2xi32>
  }
  return %r#2 : tensor<1x2xi32>
}

// CHECK-LABEL: @skipsRows
// CHECK-NOT: core.dot
// CHECK: core.while
func.func @skipsRows(%xs: tensor<8x1x3xi32>, %w: tensor<3x2xi32>, %h0: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %step = core.constant dense<4> : tensor<i32>
  %end = core.constant dense<8> : tensor<i32>
  %r:3 = core.while(%true, %zero, %h0)
      : (tensor<i1>, tensor<i32>, tensor<1x2xi32>) -> (tensor<i1>, tensor<i32>, tensor<1x2xi32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %h: tensor<1x2xi32>):
    %x = core.gather %xs, %i axis 0 batch_dims 0 : tensor<8x1x3xi32>, tensor<i32> -> tensor<1x3xi32>
    %p = core.dot %x, %w : tensor<1x3xi32>, tensor<3x2xi32> -> tensor<1x2xi32>
    %y = core.binary sub %p, %h : tensor<1x2xi32> -> tensor<1x2xi32>
    %next = core.binary add %i, %step : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %end : tensor<i32> -> tensor<i1>
    core.yield %more, %next, %y : tensor<i1>, tensor<i32>, tensor<1x2xi32>
  }
  return %r#2 : tensor<1x2xi32>
}
