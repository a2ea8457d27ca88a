// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the dialect's discardable attributes.

// expected-error @below {{has the unknown attribute 'core.fastmath'}}
module attributes {core.fastmath} {}

// -----

// expected-error @below {{has the unknown attribute 'core.label'}}
func.func private @unknown_on_argument(tensor<f32> {core.label = "x"})

// -----

// expected-error @below {{attribute 'core.name' must be a string}}
func.func private @argument_name_is_a_string(tensor<f32> {core.name = 1})

// -----

// expected-error @below {{attribute 'core.name' must be a string}}
func.func private @result_name_is_a_string() -> (tensor<f32> {core.name})

// -----

func.func @buffers_are_a_list() {
  // expected-error @below {{attribute 'core.buffers' must be a list of one #core.buffer for each result}}
  %r = core.constant {core.buffers = #core.buffer<arena 0>} dense<0> : tensor<i32>
  return
}

// -----

func.func @each_result_has_a_buffer() {
  // expected-error @below {{attribute 'core.buffers' must be a list of one #core.buffer for each result}}
  %r = core.constant {core.buffers = []} dense<0> : tensor<i32>
  return
}

// -----

func.func @buffers_have_their_type() {
  // expected-error @below {{attribute 'core.buffers' must be a list of one #core.buffer for each result}}
  %r = core.constant {core.buffers = [0]} dense<0> : tensor<i32>
  return
}

// -----

// expected-error @below {{attribute 'core.arena_bytes' must be an i64 that is not negative, on a function}}
func.func private @arena_is_i64() attributes {core.arena_bytes = 64 : i32}

// -----

// expected-error @below {{attribute 'core.arena_bytes' must be an i64 that is not negative, on a function}}
func.func private @arena_is_not_negative() attributes {core.arena_bytes = -64}

// -----

// expected-error @below {{attribute 'core.arena_bytes' must be an i64 that is not negative, on a function}}
module attributes {core.arena_bytes = 64} {}

// -----

// expected-error @below {{attribute 'core.layouts' must be a dictionary of arrays of i64, on a function}}
func.func private @layouts_are_a_dictionary() attributes {core.layouts = [4]}

// -----

// expected-error @below {{attribute 'core.layouts' must be a dictionary of arrays of i64, on a function}}
func.func private @each_layout_is_an_array() attributes {core.layouts = {w = 4}}

// -----

// expected-error @below {{attribute 'core.layouts' must be a dictionary of arrays of i64, on a function}}
module attributes {core.layouts = {}} {}

// -----

// expected-error @below {{attribute 'core.fast_math' must be a unit attribute on a module}}
module attributes {core.fast_math = false} {}

// -----

// expected-error @below {{attribute 'core.fast_math' must be a unit attribute on a module}}
func.func private @fast_math_is_for_modules() attributes {core.fast_math}
