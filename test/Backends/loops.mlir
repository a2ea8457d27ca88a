// RUN: xlac run %s --backend interpreter | FileCheck %s
// RUN: xlac run %s --backend cpu | FileCheck %s
// RUN: xlac run %s --backend cpu --disable-pass fold-constants --disable-pass simplify-algebra | FileCheck %s
// RUN: xlac run %s --backend cuda-sim | FileCheck %s
// RUN: xlac %s --stop-after schedule | FileCheck %s --check-prefix=PLACE

// Fibonacci numbers, where one value moves to the other's place, are written to
// a list in place. An inner loop counts up to each iteration's number.
// CHECK: 0{{[, ]+}}1{{[, ]+}}1{{[, ]+}}2{{[, ]+}}3{{[, ]+}}5
// CHECK: 13
// CHECK: 21
// PLACE: core.fusion scatter in_place(
func.func @main() -> (tensor<6x1xi32>, tensor<i32>, tensor<i32>) {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %one = core.constant dense<1> : tensor<i32>
  %six = core.constant dense<6> : tensor<i32>
  %empty = core.constant dense<-1> : tensor<6x1xi32>
  %r:6 = core.while(%true, %zero, %zero, %one, %empty, %zero)
      : (tensor<i1>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<6x1xi32>, tensor<i32>)
      -> (tensor<i1>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<6x1xi32>, tensor<i32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>, %a: tensor<i32>, %b: tensor<i32>, %list: tensor<6x1xi32>, %total: tensor<i32>):
    %index = core.reshape %i : tensor<i32> -> tensor<1xi32>
    %row = core.reshape %a : tensor<i32> -> tensor<1x1xi32>
    %longer = core.scatter replace %list, %index, %row : tensor<6x1xi32>, tensor<1xi32>, tensor<1x1xi32> -> tensor<6x1xi32>
    %sum = core.binary add %a, %b : tensor<i32> -> tensor<i32>
    %next = core.binary add %i, %one : tensor<i32> -> tensor<i32>
    %s:3 = core.while(%true, %zero, %total) : (tensor<i1>, tensor<i32>, tensor<i32>) -> (tensor<i1>, tensor<i32>, tensor<i32>) {
    ^bb0(%more: tensor<i1>, %j: tensor<i32>, %count: tensor<i32>):
      %k = core.binary add %j, %one : tensor<i32> -> tensor<i32>
      %counted = core.binary add %count, %one : tensor<i32> -> tensor<i32>
      %below = core.compare lt %k, %next : tensor<i32> -> tensor<i1>
      core.yield %below, %k, %counted : tensor<i1>, tensor<i32>, tensor<i32>
    }
    %again = core.compare lt %next, %six : tensor<i32> -> tensor<i1>
    core.yield %again, %next, %b, %sum, %longer, %s#2 : tensor<i1>, tensor<i32>, tensor<i32>, tensor<i32>, tensor<6x1xi32>, tensor<i32>
  }
  return %r#4, %r#3, %r#5 : tensor<6x1xi32>, tensor<i32>, tensor<i32>
}
