// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the ops that say how weights are stored.

func.func @unpack_batch_dims_is_not_negative(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{needs panels, rows and columns}}
  %r = core.unpack %a batch_dims -1 groups 1 : tensor<2x3x4xf32> -> tensor<3x8xf32>
  return
}

// -----

func.func @unpack_input_rank(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{needs panels, rows and columns}}
  %r = core.unpack %a batch_dims 1 groups 1 : tensor<2x3x4xf32> -> tensor<3x8xf32>
  return
}

// -----

func.func @unpack_result_has_columns(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{needs panels, rows and columns}}
  %r = core.unpack %a batch_dims 0 groups 1 : tensor<2x3x4xf32> -> tensor<f32>
  return
}

// -----

func.func @unpack_panels_are_not_empty(%a: tensor<2x3x0xf32>) {
  // expected-error @below {{needs panels, rows and columns}}
  %r = core.unpack %a batch_dims 0 groups 1 : tensor<2x3x0xf32> -> tensor<3x8xf32>
  return
}

// -----

func.func @unpack_has_a_group(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{needs panels, rows and columns}}
  %r = core.unpack %a batch_dims 0 groups 0 : tensor<2x3x4xf32> -> tensor<3x8xf32>
  return
}

// -----

func.func @unpack_groups_divide_the_columns(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{has the wrong number of panels}}
  %r = core.unpack %a batch_dims 0 groups 2 : tensor<2x3x4xf32> -> tensor<3x7xf32>
  return
}

// -----

func.func @unpack_panels_cover_the_columns(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{has the wrong number of panels}}
  %r = core.unpack %a batch_dims 0 groups 1 : tensor<2x3x4xf32> -> tensor<3x9xf32>
  return
}

// -----

func.func @unpack_result_shape(%a: tensor<2x3x4xf32>) {
  // expected-error @below {{gives f32[3,8], not f32[4,8]}}
  %r = core.unpack %a batch_dims 0 groups 1 : tensor<2x3x4xf32> -> tensor<4x8xf32>
  return
}

// -----

func.func @from_winograd_has_a_spatial_dimension(%a: tensor<2x2xf32>) {
  // expected-error @below {{needs a filter of f32 or f64, and keeps its rank}}
  %r = core.from_winograd %a : tensor<2x2xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @from_winograd_keeps_the_rank(%a: tensor<4x2x2xf32>) {
  // expected-error @below {{keeps its rank}}
  %r = core.from_winograd %a : tensor<4x2x2xf32> -> tensor<3x4xf32>
  return
}

// -----

func.func @from_winograd_type(%a: tensor<4x2x2xf16>) {
  // expected-error @below {{needs a filter of f32 or f64}}
  %r = core.from_winograd %a : tensor<4x2x2xf16> -> tensor<3x2x2xf16>
  return
}

// -----

func.func @from_winograd_transform_exists(%a: tensor<5x2x2xf32>) {
  // expected-error @below {{has no transform of 3 taps to 5 points}}
  %r = core.from_winograd %a : tensor<5x2x2xf32> -> tensor<3x2x2xf32>
  return
}

// -----

func.func @from_winograd_keeps_the_channels(%a: tensor<4x2x2xf32>) {
  // expected-error @below {{gives f32[3,2,2], not f32[3,2,4]}}
  %r = core.from_winograd %a : tensor<4x2x2xf32> -> tensor<3x2x4xf32>
  return
}

// -----

func.func @from_winograd_feeds_a_conv(%a: tensor<4x2x2xf32>) {
  // expected-error @below {{can only be the filter of a convolution without strides, dilations or groups}}
  %w = core.from_winograd %a : tensor<4x2x2xf32> -> tensor<3x2x2xf32>
  %r = core.unary neg %w : tensor<3x2x2xf32> -> tensor<3x2x2xf32>
  return
}

// -----

func.func @from_winograd_conv_has_no_stride(%a: tensor<1x7x2xf32>, %b: tensor<4x2x2xf32>) {
  // expected-error @below {{can only be the filter of a convolution without strides, dilations or groups}}
  %w = core.from_winograd %b : tensor<4x2x2xf32> -> tensor<3x2x2xf32>
  %r = core.conv %a, %w strides [2] dilations [1] low [0] high [0] groups 1
      : tensor<1x7x2xf32>, tensor<3x2x2xf32> -> tensor<1x3x2xf32>
  return
}

// -----

func.func @from_winograd_conv_has_no_dilation(%a: tensor<1x7x2xf32>, %b: tensor<4x2x2xf32>) {
  // expected-error @below {{can only be the filter of a convolution without strides, dilations or groups}}
  %w = core.from_winograd %b : tensor<4x2x2xf32> -> tensor<3x2x2xf32>
  %r = core.conv %a, %w strides [1] dilations [2] low [0] high [0] groups 1
      : tensor<1x7x2xf32>, tensor<3x2x2xf32> -> tensor<1x3x2xf32>
  return
}

// -----

func.func @from_winograd_conv_has_one_group(%a: tensor<1x7x4xf32>, %b: tensor<4x2x2xf32>) {
  // expected-error @below {{can only be the filter of a convolution without strides, dilations or groups}}
  %w = core.from_winograd %b : tensor<4x2x2xf32> -> tensor<3x2x2xf32>
  %r = core.conv %a, %w strides [1] dilations [1] low [0] high [0] groups 2
      : tensor<1x7x4xf32>, tensor<3x2x2xf32> -> tensor<1x5x2xf32>
  return
}
