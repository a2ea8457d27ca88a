// RUN: xlac-opt %s --refuse-strings --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: @numbers
func.func @numbers(%x: tensor<2xi32>) -> tensor<2xi32> {
  return %x : tensor<2xi32>
}

// -----

func.func @made(%x: tensor<2xi32>) -> tensor<2xi32> {
  // expected-error @+1 {{it holds strings, which only a CPU takes}}
  %0 = core.text "encode"(%x) capacity 8 : tensor<2xi32> -> tensor<2xi128>
  %1 = core.text "length"(%0) options [0] : tensor<2xi128> -> tensor<2xi32>
  return %1 : tensor<2xi32>
}
