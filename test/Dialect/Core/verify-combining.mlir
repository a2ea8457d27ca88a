// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the ops that combine elements.

func.func @reduce_combiner(%a: tensor<4xf32>) {
  // expected-error @below {{cannot combine by logsumexp}}
  %r = core.reduce logsumexp %a dims [0] : tensor<4xf32> -> tensor<f32>
  return
}

// -----

func.func @reduce_does_not_multiply_bools(%a: tensor<4xi1>) {
  // expected-error @below {{product does not take bool[4]}}
  %r = core.reduce product %a dims [0] : tensor<4xi1> -> tensor<i1>
  return
}

// -----

func.func @reduce_does_not_order_complex_numbers(%a: tensor<4xcomplex<f32>>) {
  // expected-error @below {{max does not take c64[4]}}
  %r = core.reduce max %a dims [0] : tensor<4xcomplex<f32>> -> tensor<complex<f32>>
  return
}

// -----

func.func @reduce_dims_exist(%a: tensor<4xf32>) {
  // expected-error @below {{has axis 1, which f32[4] lacks}}
  %r = core.reduce sum %a dims [1] : tensor<4xf32> -> tensor<f32>
  return
}

// -----

func.func @reduce_dims_ascend(%a: tensor<4x2xf32>) {
  // expected-error @below {{needs ascending dimensions}}
  %r = core.reduce sum %a dims [0, 0] : tensor<4x2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @argmax_takes_one_dimension(%a: tensor<4x2xf32>) {
  // expected-error @below {{needs one dimension that is not empty, and gives i32 or i64}}
  %r = core.reduce argmax %a dims [0, 1] : tensor<4x2xf32> -> tensor<i32>
  return
}

// -----

func.func @argmax_dimension_is_not_empty(%a: tensor<0xf32>) {
  // expected-error @below {{needs one dimension that is not empty, and gives i32 or i64}}
  %r = core.reduce argmax %a dims [0] : tensor<0xf32> -> tensor<i32>
  return
}

// -----

func.func @argmax_gives_an_index(%a: tensor<4xf32>) {
  // expected-error @below {{needs one dimension that is not empty, and gives i32 or i64}}
  %r = core.reduce argmax %a dims [0] : tensor<4xf32> -> tensor<f32>
  return
}

// -----

func.func @reduce_result_shape(%a: tensor<4x2xf32>) {
  // expected-error @below {{gives f32[2], not f32[1,2]}}
  %r = core.reduce sum %a dims [0] : tensor<4x2xf32> -> tensor<1x2xf32>
  return
}

// -----

func.func @scan_combiner(%a: tensor<4xf32>) {
  // expected-error @below {{cannot combine by replace}}
  %r = core.scan replace %a axis 0 : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @scan_logsumexp_takes_floats(%a: tensor<4xi32>) {
  // expected-error @below {{logsumexp does not take i32[4]}}
  %r = core.scan logsumexp %a axis 0 : tensor<4xi32> -> tensor<4xi32>
  return
}

// -----

func.func @scan_axis_exists(%a: tensor<4xf32>) {
  // expected-error @below {{has axis 1, which f32[4] lacks}}
  %r = core.scan sum %a axis 1 : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @scan_result_shape(%a: tensor<4xf32>) {
  // expected-error @below {{gives f32[4], not f32[]}}
  %r = core.scan sum %a axis 0 : tensor<4xf32> -> tensor<f32>
  return
}

// -----

func.func @sort_input_has_rows(%a: tensor<f32>) {
  // expected-error @below {{sorting does not take f32[]}}
  %r = core.sort %a : tensor<f32> -> tensor<1xi32>
  return
}

// -----

func.func @sort_result_has_rows(%a: tensor<4xf32>) {
  // expected-error @below {{sorting does not take f32[4]}}
  %r = core.sort %a : tensor<4xf32> -> tensor<i32>
  return
}

// -----

func.func @sort_does_not_order_complex_numbers(%a: tensor<4xcomplex<f32>>) {
  // expected-error @below {{sorting does not take c64[4]}}
  %r = core.sort %a : tensor<4xcomplex<f32>> -> tensor<4xi32>
  return
}

// -----

func.func @sort_gives_at_most_the_row(%a: tensor<4xf32>) {
  // expected-error @below {{gives i32[4], not i32[5]}}
  %r = core.sort %a : tensor<4xf32> -> tensor<5xi32>
  return
}

// -----

func.func @sort_gives_i32(%a: tensor<4xf32>) {
  // expected-error @below {{gives i32[4], not i64[4]}}
  %r = core.sort %a : tensor<4xf32> -> tensor<4xi64>
  return
}

// -----

func.func @fourier_type(%a: tensor<4xi32>) {
  // expected-error @below {{a Fourier transform does not take i32[4]}}
  %r = core.fourier %a axis 0 : tensor<4xi32> -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fourier_axis(%a: tensor<4xf32>) {
  // expected-error @below {{axis}}
  %r = core.fourier %a axis 1 : tensor<4xf32> -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @fourier_gives_at_most_the_length(%a: tensor<4xf32>) {
  // expected-error @below {{gives c64[4], not c64[5]}}
  %r = core.fourier %a axis 0 : tensor<4xf32> -> tensor<5xcomplex<f32>>
  return
}

// -----

func.func @fourier_keeps_its_precision(%a: tensor<4xf64>) {
  // expected-error @below {{gives c128[4], not c64[4]}}
  %r = core.fourier %a axis 0 : tensor<4xf64> -> tensor<4xcomplex<f32>>
  return
}

// -----

func.func @window_combiner(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{cannot combine by product}}
  %r = core.window product %a sizes [2] strides [1] low [0] high [0] : tensor<1x4x2xf32> -> tensor<1x3x2xf32>
  return
}

// -----

func.func @window_has_a_spatial_dimension(%a: tensor<1x2xf32>) {
  // expected-error @below {{needs one to three spatial dimensions}}
  %r = core.window max %a sizes [] strides [] low [] high [] : tensor<1x2xf32> -> tensor<1x2xf32>
  return
}

// -----

func.func @window_has_at_most_three(%a: tensor<1x1x1x1x1x2xf32>) {
  // expected-error @below {{needs one to three spatial dimensions}}
  %r = core.window max %a sizes [1, 1, 1, 1] strides [1, 1, 1, 1] low [0, 0, 0, 0] high [0, 0, 0, 0] : tensor<1x1x1x1x1x2xf32> -> tensor<1x1x1x1x1x2xf32>
  return
}

// -----

func.func @window_is_not_empty(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{needs 1 values of at least 1 for 'window'}}
  %r = core.window max %a sizes [0] strides [1] low [0] high [0] : tensor<1x4x2xf32> -> tensor<1x5x2xf32>
  return
}

// -----

func.func @window_strides_are_positive(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{needs 1 values of at least 1 for 'strides'}}
  %r = core.window max %a sizes [2] strides [0] low [0] high [0] : tensor<1x4x2xf32> -> tensor<1x3x2xf32>
  return
}

// -----

func.func @window_low_is_not_negative(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{needs 1 values of at least 0 for 'low'}}
  %r = core.window max %a sizes [2] strides [1] low [-1] high [0] : tensor<1x4x2xf32> -> tensor<1x2x2xf32>
  return
}

// -----

func.func @window_high_is_not_negative(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{needs 1 values of at least 0 for 'high'}}
  %r = core.window max %a sizes [2] strides [1] low [0] high [-1] : tensor<1x4x2xf32> -> tensor<1x2x2xf32>
  return
}

// -----

func.func @window_result_shape(%a: tensor<1x4x2xf32>) {
  // expected-error @below {{gives f32[1,3,2], not f32[1,4,2]}}
  %r = core.window max %a sizes [2] strides [1] low [0] high [0] : tensor<1x4x2xf32> -> tensor<1x4x2xf32>
  return
}

// -----

func.func @dot_takes_matrices(%a: tensor<3xf32>, %b: tensor<3xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<3xf32>, tensor<3xf32> -> tensor<f32>
  return
}

// -----

func.func @dot_operands_have_one_rank(%a: tensor<1x2x3xf32>, %b: tensor<3x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<1x2x3xf32>, tensor<3x4xf32> -> tensor<1x2x4xf32>
  return
}

// -----

func.func @dot_takes_no_bool(%a: tensor<2x3xi1>, %b: tensor<3x4xi1>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xi1>, tensor<3x4xi1> -> tensor<2x4xi1>
  return
}

// -----

func.func @dot_operands_have_one_type(%a: tensor<2x3xf32>, %b: tensor<3x4xf64>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xf32>, tensor<3x4xf64> -> tensor<2x4xf32>
  return
}

// -----

func.func @dot_batches_are_equal(%a: tensor<5x2x3xf32>, %b: tensor<1x3x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<5x2x3xf32>, tensor<1x3x4xf32> -> tensor<5x2x4xf32>
  return
}

// -----

func.func @dot_depths_are_equal(%a: tensor<2x3xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xf32>, tensor<2x4xf32> -> tensor<2x4xf32>
  return
}

// -----

func.func @dot_result_shape(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>) {
  // expected-error @below {{gives f32[2,4], not f32[4,2]}}
  %r = core.dot %a, %b : tensor<2x3xf32>, tensor<3x4xf32> -> tensor<4x2xf32>
  return
}

// -----

func.func @conv_has_channels(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1 : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @conv_operands_have_one_rank(%a: tensor<1x4x2xf32>, %b: tensor<2x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x4x2xf32>, tensor<2x4xf32> -> tensor<1x4x4xf32>
  return
}

// -----

func.func @conv_takes_no_bool(%a: tensor<1x4x2xi1>, %b: tensor<2x2x4xi1>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x4x2xi1>, tensor<2x2x4xi1> -> tensor<1x3x4xi1>
  return
}

// -----

func.func @conv_operands_have_one_type(%a: tensor<1x4x2xf32>, %b: tensor<2x2x4xf64>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1 : tensor<1x4x2xf32>, tensor<2x2x4xf64> -> tensor<1x3x4xf32>
  return
}

// -----

func.func @conv_has_a_group(%a: tensor<1x4x2xf32>, %b: tensor<2x2x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 0 : tensor<1x4x2xf32>, tensor<2x2x4xf32> -> tensor<1x3x4xf32>
  return
}

// -----

func.func @conv_filter_covers_a_group(%a: tensor<1x4x2xf32>, %b: tensor<2x2x4xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 2 : tensor<1x4x2xf32>, tensor<2x2x4xf32> -> tensor<1x3x4xf32>
  return
}

// -----

func.func @conv_groups_divide_the_outputs(%a: tensor<1x4x2xf32>, %b: tensor<2x1x3xf32>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 2 : tensor<1x4x2xf32>, tensor<2x1x3xf32> -> tensor<1x3x3xf32>
  return
}

// -----

func.func @conv_dilations_are_positive(%a: tensor<1x4x2xf32>, %b: tensor<2x2x4xf32>) {
  // expected-error @below {{needs 1 values of at least 1 for 'dilations'}}
  %r = core.conv %a, %b strides [1] dilations [0] low [0] high [0] groups 1 : tensor<1x4x2xf32>, tensor<2x2x4xf32> -> tensor<1x4x4xf32>
  return
}

// -----

func.func @conv_result_shape(%a: tensor<1x4x2xf32>, %b: tensor<2x2x4xf32>) {
  // expected-error @below {{gives f32[1,2,4], not f32[1,3,4]}}
  %r = core.conv %a, %b strides [1] dilations [2] low [0] high [0] groups 1 : tensor<1x4x2xf32>, tensor<2x2x4xf32> -> tensor<1x3x4xf32>
  return
}
