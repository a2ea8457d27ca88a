// A small loop is part of the one function. Only its failed check ends this one.
// RUN: xlac %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not=@kernel < %t.ll
// RUN: not xlac run %s 2>&1 | FileCheck %s --check-prefix FAILS

// CHECK: define internal void @xlac_run_inlined
// FAILS: error: {{.*}}it has counted to nine
func.func @main() -> tensor<i32> {
  %true = core.constant dense<true> : tensor<i1>
  %zero = core.constant dense<0> : tensor<i32>
  %one = core.constant dense<1> : tensor<i32>
  %nine = core.constant dense<9> : tensor<i32>
  %r:2 = core.while(%true, %zero) : (tensor<i1>, tensor<i32>) -> (tensor<i1>, tensor<i32>) {
  ^bb0(%go: tensor<i1>, %i: tensor<i32>):
    %fits = core.compare lt %i, %nine : tensor<i32> -> tensor<i1>
    core.check %fits, "it has counted to nine" : tensor<i1>
    %next = core.binary add %i, %one : tensor<i32> -> tensor<i32>
    core.yield %go, %next : tensor<i1>, tensor<i32>
  }
  return %r#1 : tensor<i32>
}
