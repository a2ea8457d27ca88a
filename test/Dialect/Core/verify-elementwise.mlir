// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the element-wise ops.

func.func @unary_abs_type(%a: tensor<2xi1>) {
  // expected-error @below {{abs does not take bool[2]}}
  %r = core.unary abs %a : tensor<2xi1> -> tensor<2xi1>
  return
}

// -----

func.func @unary_neg_type(%a: tensor<2xi1>) {
  // expected-error @below {{neg does not take bool[2]}}
  %r = core.unary neg %a : tensor<2xi1> -> tensor<2xi1>
  return
}

// -----

func.func @unary_sqrt_type(%a: tensor<2xi32>) {
  // expected-error @below {{sqrt does not take i32[2]}}
  %r = core.unary sqrt %a : tensor<2xi32> -> tensor<2xi32>
  return
}

// -----

func.func @unary_floor_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @below {{floor does not take c64[2]}}
  %r = core.unary floor %a : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @unary_not_type(%a: tensor<2xf32>) {
  // expected-error @below {{not does not take f32[2]}}
  %r = core.unary not %a : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @unary_popcount_type(%a: tensor<2xi1>) {
  // expected-error @below {{popcount does not take bool[2]}}
  %r = core.unary popcount %a : tensor<2xi1> -> tensor<2xi1>
  return
}

// -----

func.func @unary_real_type(%a: tensor<2xf32>) {
  // expected-error @below {{real does not take f32[2]}}
  %r = core.unary real %a : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @unary_fingerprint_type(%a: tensor<2xi64>) {
  // expected-error @below {{fingerprint does not take i64[2]}}
  %r = core.unary fingerprint %a : tensor<2xi64> -> tensor<2xi64>
  return
}

// -----

func.func @unary_result_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @below {{gives f32[2], not c64[2]}}
  %r = core.unary abs %a : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @unary_keeps_the_shape(%a: tensor<2xf32>) {
  // expected-error @below {{requires the same shape for all operands and results}}
  %r = core.unary exp %a : tensor<2xf32> -> tensor<3xf32>
  return
}

// -----

func.func @unary_only_fingerprints_strings(%a: tensor<2xi128>) {
  // expected-error @below {{does not take or give strings}}
  %r = core.unary neg %a : tensor<2xi128> -> tensor<2xi128>
  return
}

// -----

func.func @binary_add_type(%a: tensor<2xi1>) {
  // expected-error @below {{add does not take bool[2]}}
  %r = core.binary add %a, %a : tensor<2xi1> -> tensor<2xi1>
  return
}

// -----

func.func @binary_rem_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @below {{rem does not take c64[2]}}
  %r = core.binary rem %a, %a : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @binary_pow_type(%a: tensor<2xi32>) {
  // expected-error @below {{pow does not take i32[2]}}
  %r = core.binary pow %a, %a : tensor<2xi32> -> tensor<2xi32>
  return
}

// -----

func.func @binary_min_type(%a: tensor<2xcomplex<f32>>) {
  // expected-error @below {{min does not take c64[2]}}
  %r = core.binary min %a, %a : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @binary_and_type(%a: tensor<2xf32>) {
  // expected-error @below {{and does not take f32[2]}}
  %r = core.binary and %a, %a : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @binary_shl_type(%a: tensor<2xi1>) {
  // expected-error @below {{shl does not take bool[2]}}
  %r = core.binary shl %a, %a : tensor<2xi1> -> tensor<2xi1>
  return
}

// -----

func.func @binary_complex_type(%a: tensor<2xf16>) {
  // expected-error @below {{complex does not take f16[2]}}
  %r = core.binary complex %a, %a : tensor<2xf16> -> tensor<2xf16>
  return
}

// -----

func.func @binary_result_type(%a: tensor<2xf32>) {
  // expected-error @below {{gives f32[2], not f64[2]}}
  %r = core.binary add %a, %a : tensor<2xf32> -> tensor<2xf64>
  return
}

// -----

func.func @binary_operands_have_one_type(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  // expected-error @below {{all of {lhs, rhs} have same type}}
  %r = "core.binary"(%a, %b) <{kind = 0 : i32}> : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xf32>
  return
}

// -----

func.func @compare_does_not_order_complex_numbers(%a: tensor<2xcomplex<f32>>) {
  // expected-error @below {{lt does not take c64[2]}}
  %r = core.compare lt %a, %a : tensor<2xcomplex<f32>> -> tensor<2xi1>
  return
}

// -----

func.func @compare_gives_bool(%a: tensor<2xf32>) {
  // expected-error @below {{gives bool[2], not f32[2]}}
  %r = core.compare eq %a, %a : tensor<2xf32> -> tensor<2xf32>
  return
}

// -----

func.func @compare_takes_no_strings(%a: tensor<2xi128>) {
  // expected-error @below {{does not take or give strings}}
  %r = core.compare eq %a, %a : tensor<2xi128> -> tensor<2xi1>
  return
}

// -----

func.func @select_condition_is_bool(%a: tensor<2xf32>) {
  // expected-error @below {{needs a bool condition, not f32[2]}}
  %r = core.select %a, %a, %a : tensor<2xf32>, tensor<2xf32>
  return
}

// -----

func.func @convert_gives_no_strings(%a: tensor<2xi64>) {
  // expected-error @below {{does not take or give strings}}
  %r = core.convert %a : tensor<2xi64> -> tensor<2xi128>
  return
}

// -----

func.func @bitcast_keeps_the_width(%a: tensor<2xf32>) {
  // expected-error @below {{needs two types of one width, neither of them bool}}
  %r = core.bitcast %a : tensor<2xf32> -> tensor<2xi64>
  return
}

// -----

func.func @bitcast_takes_no_bool(%a: tensor<2xi1>) {
  // expected-error @below {{neither of them bool}}
  %r = core.bitcast %a : tensor<2xi1> -> tensor<2xi8>
  return
}

// -----

func.func @bitcast_gives_no_bool(%a: tensor<2xi8>) {
  // expected-error @below {{neither of them bool}}
  %r = core.bitcast %a : tensor<2xi8> -> tensor<2xi1>
  return
}

// -----

func.func @bitcast_takes_no_strings(%a: tensor<2xi128>) {
  // expected-error @below {{does not take or give strings}}
  %r = core.bitcast %a : tensor<2xi128> -> tensor<2xi128>
  return
}
