// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// Products that sum in a wider type, interleaved panels, and the attributes that ask for narrow numbers.

func.func @dot_of_mixed_integers(%a: tensor<2x3xi16>, %b: tensor<3x4xui8>) {
  %r = core.dot %a, %b : tensor<2x3xi16>, tensor<3x4xui8> -> tensor<2x4xi32>
  return
}

// -----

func.func @dot_of_bf16(%a: tensor<2x3xbf16>, %b: tensor<3x4xbf16>) {
  %r = core.dot %a, %b : tensor<2x3xbf16>, tensor<3x4xbf16> -> tensor<2x4xf32>
  return
}

// -----

func.func @dot_has_two_narrow_operands(%a: tensor<2x3xi32>, %b: tensor<3x4xi8>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xi32>, tensor<3x4xi8> -> tensor<2x4xi32>
  return
}

// -----

func.func @dot_of_mixed_bytes_gives_i32(%a: tensor<2x3xui8>, %b: tensor<3x4xi8>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xui8>, tensor<3x4xi8> -> tensor<2x4xi16>
  return
}

// -----

func.func @dot_of_bytes_gives_no_i64(%a: tensor<2x3xi8>, %b: tensor<3x4xi8>) {
  // expected-error @below {{gives i8[2,4], not i64[2,4]}}
  %r = core.dot %a, %b : tensor<2x3xi8>, tensor<3x4xi8> -> tensor<2x4xi64>
  return
}

// -----

func.func @dot_takes_no_u16(%a: tensor<2x3xui16>, %b: tensor<3x4xi8>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xui16>, tensor<3x4xi8> -> tensor<2x4xi32>
  return
}

// -----

func.func @dot_of_f16_is_not_wider(%a: tensor<2x3xf16>, %b: tensor<3x4xf16>) {
  // expected-error @below {{gives f16[2,4], not f32[2,4]}}
  %r = core.dot %a, %b : tensor<2x3xf16>, tensor<3x4xf16> -> tensor<2x4xf32>
  return
}

// -----

func.func @dot_has_two_operands_of_bf16(%a: tensor<2x3xf32>, %b: tensor<3x4xbf16>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.dot %a, %b : tensor<2x3xf32>, tensor<3x4xbf16> -> tensor<2x4xf32>
  return
}

// -----

func.func @conv_of_mixed_bytes(%a: tensor<1x5x3xui8>, %b: tensor<1x3x4xi8>) {
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1
      : tensor<1x5x3xui8>, tensor<1x3x4xi8> -> tensor<1x5x4xi32>
  return
}

// -----

func.func @conv_of_mixed_bytes_gives_i32(%a: tensor<1x5x3xui8>, %b: tensor<1x3x4xi8>) {
  // expected-error @below {{has operands that do not fit together}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1
      : tensor<1x5x3xui8>, tensor<1x3x4xi8> -> tensor<1x5x4xf32>
  return
}

// -----

func.func @conv_of_bf16_gives_no_f64(%a: tensor<1x5x3xbf16>, %b: tensor<1x3x4xbf16>) {
  // expected-error @below {{gives bf16[1,5,4], not f64[1,5,4]}}
  %r = core.conv %a, %b strides [1] dilations [1] low [0] high [0] groups 1
      : tensor<1x5x3xbf16>, tensor<1x3x4xbf16> -> tensor<1x5x4xf64>
  return
}

// -----

func.func @unpack_interleaved(%a: tensor<2x3x8xi8>) {
  %r = core.unpack %a batch_dims 0 groups 1 interleave 4 : tensor<2x3x8xi8> -> tensor<12x3xi8>
  return
}

// -----

func.func @unpack_interleave_is_positive(%a: tensor<2x3x8xi8>) {
  // expected-error @below {{needs panels of whole lanes}}
  %r = core.unpack %a batch_dims 0 groups 1 interleave 0 : tensor<2x3x8xi8> -> tensor<3x16xi8>
  return
}

// -----

func.func @unpack_interleave_divides_a_row(%a: tensor<2x3x8xi8>) {
  // expected-error @below {{needs panels of whole lanes}}
  %r = core.unpack %a batch_dims 0 groups 1 interleave 3 : tensor<2x3x8xi8> -> tensor<9x4xi8>
  return
}

// -----

func.func @unpack_interleave_narrows_the_panels(%a: tensor<2x3x8xi8>) {
  // expected-error @below {{has the wrong number of panels}}
  %r = core.unpack %a batch_dims 0 groups 1 interleave 4 : tensor<2x3x8xi8> -> tensor<12x16xi8>
  return
}

// -----

func.func @unpack_interleave_lengthens_the_depth(%a: tensor<2x3x8xi8>) {
  // expected-error @below {{gives i8[12,4], not i8[3,4]}}
  %r = core.unpack %a batch_dims 0 groups 1 interleave 4 : tensor<2x3x8xi8> -> tensor<3x4xi8>
  return
}

// -----

// expected-error @below {{f16, bf16 or i8, on a module}}
module attributes {core.weights = i16} {}

// -----

// expected-error @below {{a dictionary of arrays of f32, on a module}}
module attributes {core.calibration = {a = array<f64: 1.0>}} {}

// -----

func.func @only_a_dot_is_exact(%a: tensor<f32>) {
  // expected-error @below {{a unit attribute on a dot}}
  %r = core.unary abs %a {core.exact} : tensor<f32> -> tensor<f32>
  return
}
