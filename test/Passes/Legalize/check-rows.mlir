// RUN: xlac-opt %s --split-input-file --check-rows='size=7 most=6' --verify-diagnostics | FileCheck %s

// Rows may move to another dimension, merge with one, and come back.
// CHECK-LABEL: func @independent
func.func @independent(%x: tensor<7x4x3xf32>, %w: tensor<3x5xf32>) -> tensor<7x5xf32> {
  %flat = core.reshape %x : tensor<7x4x3xf32> -> tensor<28x3xf32>
  %product = core.dot %flat, %w : tensor<28x3xf32>, tensor<3x5xf32> -> tensor<28x5xf32>
  %steps = core.reshape %product : tensor<28x5xf32> -> tensor<7x4x5xf32>
  %turned = core.transpose %steps [1, 0, 2] : tensor<7x4x5xf32> -> tensor<4x7x5xf32>
  %sum = core.reduce sum %turned dims [0] : tensor<4x7x5xf32> -> tensor<7x5xf32>
  %one = core.constant dense<1.0> : tensor<7x5xf32>
  %y = core.binary add %sum, %one : tensor<7x5xf32> -> tensor<7x5xf32>
  return %y : tensor<7x5xf32>
}

// -----

func.func @sum_of_rows(%x: tensor<7x3xf32>) -> tensor<3xf32> {
  // expected-error @+1 {{it mixes the rows of the batch}}
  %y = core.reduce sum %x dims [0] : tensor<7x3xf32> -> tensor<3xf32>
  return %y : tensor<3xf32>
}

// -----

func.func @reversed(%x: tensor<7xf32>) -> tensor<7xf32> {
  // expected-error @+1 {{it mixes the rows of the batch}}
  %y = core.slice %x starts [6] strides [-1] : tensor<7xf32> -> tensor<7xf32>
  return %y : tensor<7xf32>
}

// -----

func.func @pairs_of_rows(%x: tensor<7x3xf32>) -> tensor<7x7xf32> {
  %turned = core.transpose %x [1, 0] : tensor<7x3xf32> -> tensor<3x7xf32>
  // expected-error @+1 {{it mixes the rows of the batch}}
  %y = core.dot %x, %turned : tensor<7x3xf32>, tensor<3x7xf32> -> tensor<7x7xf32>
  return %y : tensor<7x7xf32>
}

// -----

// The shapes agree, but element i of one side is not of the same row as that of the other.
func.func @interleaved(%x: tensor<7x2xf32>) -> tensor<7x2xf32> {
  %turned = core.transpose %x [1, 0] : tensor<7x2xf32> -> tensor<2x7xf32>
  // expected-error @+1 {{it mixes the rows of the batch}}
  %y = core.reshape %turned : tensor<2x7xf32> -> tensor<7x2xf32>
  return %y : tensor<7x2xf32>
}

// -----

func.func @row_numbers(%x: tensor<7xi32>) -> tensor<7xi32> {
  // expected-error @+1 {{treats them differently}}
  %numbers = core.iota axis 0 : tensor<7xi32>
  %y = core.binary add %x, %numbers : tensor<7xi32> -> tensor<7xi32>
  return %y : tensor<7xi32>
}

// -----

func.func @size_as_a_number(%x: tensor<7xf32>) -> tensor<f32> {
  %size = core.constant dense<7> : tensor<i32>
  // expected-error @+1 {{its result depends on how many rows the batch has}}
  %y = core.convert %size : tensor<i32> -> tensor<f32>
  return %y : tensor<f32>
}

// -----

func.func @batch_not_first(%x: tensor<7x3xf32>) -> tensor<3x7xf32> {
  // expected-error @+1 {{its first dimension is not that of the batch}}
  %y = core.transpose %x [1, 0] : tensor<7x3xf32> -> tensor<3x7xf32>
  return %y : tensor<3x7xf32>
}
