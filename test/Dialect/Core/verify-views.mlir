// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the views.

func.func @broadcast_maps_each_dimension(%a: tensor<2x3xf32>) {
  // expected-error @below {{needs 2 values of at least 0 for 'dims'}}
  %r = core.broadcast %a dims [0] : tensor<2x3xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_dims_exist(%a: tensor<3xf32>) {
  // expected-error @below {{has axis 2, which f32[2,3] lacks}}
  %r = core.broadcast %a dims [2] : tensor<3xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_dims_ascend(%a: tensor<3x2xf32>) {
  // expected-error @below {{needs ascending dimensions}}
  %r = core.broadcast %a dims [1, 0] : tensor<3x2xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @broadcast_stretches_only_units(%a: tensor<2xf32>) {
  // expected-error @below {{cannot stretch 2 to 4}}
  %r = core.broadcast %a dims [0] : tensor<2xf32> -> tensor<4xf32>
  return
}

// -----

func.func @broadcast_keeps_the_type(%a: tensor<f32>) {
  // expected-error @below {{gives f32[4], not i32[4]}}
  %r = core.broadcast %a dims [] : tensor<f32> -> tensor<4xi32>
  return
}

// -----

func.func @reshape_keeps_the_count(%a: tensor<2x3xf32>) {
  // expected-error @below {{changes the number of elements}}
  %r = core.reshape %a : tensor<2x3xf32> -> tensor<5xf32>
  return
}

// -----

func.func @reshape_keeps_the_type(%a: tensor<2x3xf32>) {
  // expected-error @below {{gives f32[6], not i32[6]}}
  %r = core.reshape %a : tensor<2x3xf32> -> tensor<6xi32>
  return
}

// -----

func.func @transpose_lists_each_dimension(%a: tensor<2x3xf32>) {
  // expected-error @below {{needs a permutation of the dimensions}}
  %r = core.transpose %a [0] : tensor<2x3xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @transpose_repeats_no_dimension(%a: tensor<2x3xf32>) {
  // expected-error @below {{needs a permutation of the dimensions}}
  %r = core.transpose %a [0, 0] : tensor<2x3xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @transpose_result_shape(%a: tensor<2x3xf32>) {
  // expected-error @below {{gives f32[3,2], not f32[2,3]}}
  %r = core.transpose %a [1, 0] : tensor<2x3xf32> -> tensor<2x3xf32>
  return
}

// -----

func.func @slice_has_each_start(%a: tensor<4xf32>) {
  // expected-error @below {{needs a start, a non-zero stride and a size for each dimension}}
  %r = core.slice %a starts [] strides [1] : tensor<4xf32> -> tensor<2xf32>
  return
}

// -----

func.func @slice_has_each_stride(%a: tensor<4xf32>) {
  // expected-error @below {{needs a start, a non-zero stride and a size for each dimension}}
  %r = core.slice %a starts [0] strides [] : tensor<4xf32> -> tensor<2xf32>
  return
}

// -----

func.func @slice_keeps_the_rank(%a: tensor<4xf32>) {
  // expected-error @below {{needs a start, a non-zero stride and a size for each dimension}}
  %r = core.slice %a starts [0] strides [1] : tensor<4xf32> -> tensor<f32>
  return
}

// -----

func.func @slice_stride_is_not_zero(%a: tensor<4xf32>) {
  // expected-error @below {{needs a start, a non-zero stride and a size for each dimension}}
  %r = core.slice %a starts [0] strides [0] : tensor<4xf32> -> tensor<2xf32>
  return
}

// -----

func.func @slice_ends_inside(%a: tensor<4xf32>) {
  // expected-error @below {{reads from 2 to 4 in a dimension of 4}}
  %r = core.slice %a starts [2] strides [2] : tensor<4xf32> -> tensor<2xf32>
  return
}

// -----

func.func @reversed_slice_ends_inside(%a: tensor<4xf32>) {
  // expected-error @below {{reads from 1 to -1 in a dimension of 4}}
  %r = core.slice %a starts [1] strides [-1] : tensor<4xf32> -> tensor<3xf32>
  return
}

// -----

func.func @slice_keeps_the_type(%a: tensor<4xf32>) {
  // expected-error @below {{gives f32[2], not i32[2]}}
  %r = core.slice %a starts [0] strides [1] : tensor<4xf32> -> tensor<2xi32>
  return
}
