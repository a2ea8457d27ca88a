// A loop whose rounds are known never asks the host. One that data ends, or whose counter wraps around, does.

// RUN: split-file %s %t && cd %t
// RUN: sed 's/FIRST/0/; s/LIMIT/five/' loop > counted.mlir
// RUN: sed 's/FIRST/0/; s/LIMIT/n/' loop > open.mlir
// RUN: sed 's/FIRST/2147483645/; s/LIMIT/most/; s/compare lt/compare le/' loop > wrapping.mlir
// RUN: xlac counted.mlir --target cuda -o counted.o && grep -q COUNTED_CAPTURABLE counted.h
// RUN: xlac counted.mlir --target cuda --disable-pass unroll-loops -o counted.o && grep -q COUNTED_CAPTURABLE counted.h
// RUN: xlac open.mlir --target cuda -o open.o && not grep CAPTURABLE open.h
// RUN: xlac wrapping.mlir --target cuda -o wrapping.o && not grep CAPTURABLE wrapping.h
// RUN: xlac verify counted.mlir --backend cuda-sim
// RUN: xlac verify counted.mlir --backend cuda-sim --disable-pass unroll-loops
// RUN: xlac verify open.mlir --backend cuda-sim

//--- loop
!t = tensor<8x8xf32>
func.func @main(%x: !t, %n: tensor<i32>) -> !t {
  %true = core.constant dense<true> : tensor<i1>
  %first = core.constant dense<FIRST> : tensor<i32>
  %one = core.constant dense<1> : tensor<i32>
  %five = core.constant dense<5> : tensor<i32>
  %most = core.constant dense<2147483647> : tensor<i32>
  %0:3 = core.while(%true, %first, %x) : (tensor<i1>, tensor<i32>, !t) -> (tensor<i1>, tensor<i32>, !t) {
  ^bb0(%goes: tensor<i1>, %i: tensor<i32>, %y: !t):
    %next = core.binary add %i, %one : tensor<i32> -> tensor<i32>
    %more = core.compare lt %next, %LIMIT : tensor<i32> -> tensor<i1>
    %z = core.dot %y, %x : !t, !t -> !t
    core.yield %more, %next, %z : tensor<i1>, tensor<i32>, !t
  }
  return %0#2 : !t
}
