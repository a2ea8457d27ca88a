// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on pad, concat, gather and scatter.

func.func @pad_low_is_not_negative(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{needs 1 values of at least 0 for 'low'}}
  %r = core.pad %a, %b low [-1] high [0] interior [0] : tensor<4xf32>, tensor<f32> -> tensor<3xf32>
  return
}

// -----

func.func @pad_high_has_each_dimension(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{needs 1 values of at least 0 for 'high'}}
  %r = core.pad %a, %b low [0] high [] interior [0] : tensor<4xf32>, tensor<f32> -> tensor<4xf32>
  return
}

// -----

func.func @pad_interior_is_not_negative(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{needs 1 values of at least 0 for 'interior'}}
  %r = core.pad %a, %b low [0] high [0] interior [-1] : tensor<4xf32>, tensor<f32> -> tensor<1xf32>
  return
}

// -----

func.func @pad_value_is_a_scalar(%a: tensor<4xf32>, %b: tensor<1xf32>) {
  // expected-error @below {{has operands that do not fit together: f32[4], f32[1]}}
  %r = core.pad %a, %b low [1] high [0] interior [0] : tensor<4xf32>, tensor<1xf32> -> tensor<5xf32>
  return
}

// -----

func.func @pad_value_has_the_type(%a: tensor<4xf32>, %b: tensor<i32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.pad %a, %b low [1] high [0] interior [0] : tensor<4xf32>, tensor<i32> -> tensor<5xf32>
  return
}

// -----

func.func @pad_result_shape(%a: tensor<4xf32>, %b: tensor<f32>) {
  // expected-error @below {{gives f32[10], not f32[7]}}
  %r = core.pad %a, %b low [1] high [2] interior [1] : tensor<4xf32>, tensor<f32> -> tensor<7xf32>
  return
}

// -----

func.func @concat_has_an_input() {
  // expected-error @below {{needs an input}}
  %r = "core.concat"() <{axis = 0 : i64}> : () -> tensor<0xf32>
  return
}

// -----

func.func @concat_axis_exists(%a: tensor<2xf32>) {
  // expected-error @below {{has axis 1, which f32[2] lacks}}
  %r = core.concat %a axis 1 : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @concat_inputs_have_one_rank(%a: tensor<2xf32>, %b: tensor<2x1xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.concat %a, %b axis 0 : tensor<2xf32>, tensor<2x1xf32> -> tensor<4xf32>
  return
}

// -----

func.func @concat_inputs_have_one_type(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.concat %a, %b axis 0 : tensor<2xf32>, tensor<2xi32> -> tensor<4xf32>
  return
}

// -----

func.func @concat_inputs_differ_only_along_the_axis(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.concat %a, %b axis 0 : tensor<2x3xf32>, tensor<2x4xf32> -> tensor<4x3xf32>
  return
}

// -----

func.func @concat_result_shape(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{gives f32[5], not f32[4]}}
  %r = core.concat %a, %b axis 0 : tensor<2xf32>, tensor<3xf32> -> tensor<4xf32>
  return
}

// -----

func.func @gather_axis_exists(%a: tensor<4xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{has axis 1, which f32[4] lacks}}
  %r = core.gather %a, %b axis 1 batch_dims 0 : tensor<4xf32>, tensor<2xi32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_index_type(%a: tensor<4xf32>, %b: tensor<2xi8>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.gather %a, %b axis 0 batch_dims 0 : tensor<4xf32>, tensor<2xi8> -> tensor<2xf32>
  return
}

// -----

func.func @gather_batch_dims_is_not_negative(%a: tensor<4xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.gather %a, %b axis 0 batch_dims -1 : tensor<4xf32>, tensor<2xi32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_batch_precedes_the_axis(%a: tensor<2x4xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.gather %a, %b axis 0 batch_dims 1 : tensor<2x4xf32>, tensor<2xi32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_indices_have_the_batch(%a: tensor<2x4xf32>, %b: tensor<i32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.gather %a, %b axis 1 batch_dims 1 : tensor<2x4xf32>, tensor<i32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_batches_are_equal(%a: tensor<2x4xf32>, %b: tensor<3xi32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.gather %a, %b axis 1 batch_dims 1 : tensor<2x4xf32>, tensor<3xi32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_axis_is_not_empty(%a: tensor<0xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{reads from an empty axis}}
  %r = core.gather %a, %b axis 0 batch_dims 0 : tensor<0xf32>, tensor<2xi32> -> tensor<2xf32>
  return
}

// -----

func.func @gather_result_shape(%a: tensor<4x3xf32>, %b: tensor<2xi32>) {
  // expected-error @below {{gives f32[2,3], not f32[2]}}
  %r = core.gather %a, %b axis 0 batch_dims 0 : tensor<4x3xf32>, tensor<2xi32> -> tensor<2xf32>
  return
}

// -----

func.func @scatter_combiner(%a: tensor<4x3xf32>, %b: tensor<2xi32>, %c: tensor<2x3xf32>) {
  // expected-error @below {{cannot combine by argmax}}
  %r = core.scatter argmax %a, %b, %c : tensor<4x3xf32>, tensor<2xi32>, tensor<2x3xf32> -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_combiner_suits_the_type(%a: tensor<4x3xi1>, %b: tensor<2xi32>, %c: tensor<2x3xi1>) {
  // expected-error @below {{sum does not take bool[4,3]}}
  %r = core.scatter sum %a, %b, %c : tensor<4x3xi1>, tensor<2xi32>, tensor<2x3xi1> -> tensor<4x3xi1>
  return
}

// -----

func.func @scatter_input_is_a_matrix(%a: tensor<4xf32>, %b: tensor<2xi32>, %c: tensor<2xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.scatter sum %a, %b, %c : tensor<4xf32>, tensor<2xi32>, tensor<2xf32> -> tensor<4xf32>
  return
}

// -----

func.func @scatter_indices_are_a_vector(%a: tensor<4x3xf32>, %b: tensor<2x1xi32>, %c: tensor<2x3xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.scatter sum %a, %b, %c : tensor<4x3xf32>, tensor<2x1xi32>, tensor<2x3xf32> -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_index_type(%a: tensor<4x3xf32>, %b: tensor<2xf32>, %c: tensor<2x3xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.scatter sum %a, %b, %c : tensor<4x3xf32>, tensor<2xf32>, tensor<2x3xf32> -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_has_a_row_for_each_index(%a: tensor<4x3xf32>, %b: tensor<2xi32>, %c: tensor<1x3xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.scatter sum %a, %b, %c : tensor<4x3xf32>, tensor<2xi32>, tensor<1x3xf32> -> tensor<4x3xf32>
  return
}

// -----

func.func @scatter_result_shape(%a: tensor<4x3xf32>, %b: tensor<2xi32>, %c: tensor<2x3xf32>) {
  // expected-error @below {{gives f32[4,3], not f32[2,3]}}
  %r = core.scatter replace %a, %b, %c : tensor<4x3xf32>, tensor<2xi32>, tensor<2x3xf32> -> tensor<2x3xf32>
  return
}
