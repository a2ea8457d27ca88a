// RUN: xlac-opt %s --split-input-file --verify-diagnostics

func.func @bytes_of_a_feed(%bytes: tensor<4xui8>, %at: tensor<2xi32>) {
  // expected-error @+1 {{needs its bytes from a constant that is no splat}}
  %0 = core.strings %bytes starts %at lengths %at : tensor<4xui8>, tensor<2xi32>, tensor<2xi32> -> tensor<2xi128>
  return
}

// -----

func.func @bytes_of_a_splat(%at: tensor<2xi32>) {
  %bytes = core.constant dense<97> : tensor<4xui8>
  // expected-error @+1 {{needs its bytes from a constant that is no splat}}
  %0 = core.strings %bytes starts %at lengths %at : tensor<4xui8>, tensor<2xi32>, tensor<2xi32> -> tensor<2xi128>
  return
}

// -----

func.func @wide_starts(%at: tensor<2xi64>) {
  %bytes = core.constant dense<[97, 98]> : tensor<2xui8>
  // expected-error @+1 {{has operands that do not fit together}}
  %0 = core.strings %bytes starts %at lengths %at : tensor<2xui8>, tensor<2xi64>, tensor<2xi64> -> tensor<2xi128>
  return
}

// -----

func.func @unknown_function(%x: tensor<2xi128>) {
  // expected-error @+1 {{has no function "shout"}}
  %0 = core.text "shout"(%x) : tensor<2xi128> -> tensor<2xi128>
  return
}

// -----

func.func @wrong_options(%x: tensor<2xi128>) {
  // expected-error @+1 {{the options of 'length' are of the kinds 'i'}}
  %0 = core.text "length"(%x) options ["bytes"] : tensor<2xi128> -> tensor<2xi32>
  return
}

// -----

func.func @bad_pattern(%x: tensor<2xi128>) {
  // expected-error @+1 {{has bad options}}
  %0 = core.text "matches"(%x) options ["("] : tensor<2xi128> -> tensor<2xi1>
  return
}

// -----

func.func @separators(%x: tensor<2xi128>) {
  // expected-error @+1 {{has operands that do not fit together}}
  %0 = core.text "count_tokens"(%x, %x) options [0, -1] : tensor<2xi128>, tensor<2xi128> -> tensor<2xi64>
  return
}

// -----

func.func @pool_of_a_reader(%x: tensor<2xi128>, %pool: tensor<99xui8>) {
  // expected-error @+1 {{has operands that do not fit together}}
  %0 = core.text "strip"(%x, %pool) : tensor<2xi128>, tensor<99xui8> -> tensor<2xi128>
  return
}

// -----

func.func @negative_capacity(%x: tensor<2xi128>) {
  // expected-error @+1 {{needs a capacity of at least 0}}
  %0 = core.text "lower"(%x) capacity -1 : tensor<2xi128> -> tensor<2xi128>
  return
}

// -----

func.func @sum_of_strings(%x: tensor<2x1xi128>, %at: tensor<2xi32>) {
  // expected-error @+1 {{sum does not take string[2,1]}}
  %0 = core.scatter sum %x, %at, %x : tensor<2x1xi128>, tensor<2xi32>, tensor<2x1xi128> -> tensor<2x1xi128>
  return
}
