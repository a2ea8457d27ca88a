// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on checks, control flow and state.

func.func @check_condition_is_bool(%a: tensor<2xi8>) {
  // expected-error @below {{needs a bool condition, not i8[2]}}
  core.check %a, "message" : tensor<2xi8>
  return
}

// -----

func.func @if_condition_is_a_scalar(%c: tensor<1xi1>, %a: tensor<f32>) {
  // expected-error @below {{needs a scalar condition}}
  %r = core.if %c : (tensor<1xi1>) -> tensor<f32> {
    core.yield %a : tensor<f32>
  } else {
    core.yield %a : tensor<f32>
  }
  return
}

// -----

func.func @if_condition_is_bool(%c: tensor<i8>, %a: tensor<f32>) {
  // expected-error @below {{needs a bool condition, not i8[]}}
  %r = core.if %c : (tensor<i8>) -> tensor<f32> {
    core.yield %a : tensor<f32>
  } else {
    core.yield %a : tensor<f32>
  }
  return
}

// -----

func.func @yield_gives_the_results(%c: tensor<i1>, %a: tensor<f32>) {
  %r = core.if %c : (tensor<i1>) -> tensor<f32> {
    // expected-error @below {{does not give the result types of the op around it}}
    core.yield
  } else {
    core.yield %a : tensor<f32>
  }
  return
}

// -----

func.func @while_inputs_match_the_results(%a: tensor<f32>, %b: tensor<i1>) {
  // expected-error @below {{needs inputs, arguments and results of the same types}}
  %r = core.while(%a) : (tensor<f32>) -> tensor<i1> {
  ^bb0(%x: tensor<i1>):
    core.yield %b : tensor<i1>
  }
  return
}

// -----

func.func @while_arguments_match_the_results(%a: tensor<i1>, %b: tensor<i1>) {
  // expected-error @below {{needs inputs, arguments and results of the same types}}
  %r = core.while(%a) : (tensor<i1>) -> tensor<i1> {
  ^bb0(%x: tensor<f32>):
    core.yield %b : tensor<i1>
  }
  return
}

// -----

func.func @while_has_a_condition() {
  // expected-error @below {{needs a scalar condition as its first value}}
  core.while() : () -> () {
    core.yield
  }
  return
}

// -----

func.func @while_condition_is_a_scalar(%a: tensor<1xi1>, %b: tensor<1xi1>) {
  // expected-error @below {{needs a scalar condition as its first value}}
  %r = core.while(%a) : (tensor<1xi1>) -> tensor<1xi1> {
  ^bb0(%x: tensor<1xi1>):
    core.yield %b : tensor<1xi1>
  }
  return
}

// -----

func.func @while_condition_is_bool(%a: tensor<i8>, %b: tensor<i8>) {
  // expected-error @below {{needs a bool condition, not i8[]}}
  %r = core.while(%a) : (tensor<i8>) -> tensor<i8> {
  ^bb0(%x: tensor<i8>):
    core.yield %b : tensor<i8>
  }
  return
}

// -----

func.func @variable_has_data() {
  // expected-error @below {{needs its first value}}
  %v = core.variable 0 dense_resource<missing> : tensor<4xf32>
  return
}

// -----

func.func @variable_is_directly_in_a_function(%c: tensor<i1>) {
  core.if %c : (tensor<i1>) -> () {
    // expected-error @below {{to be directly in a function}}
    %v = core.variable 0 dense<0.0> : tensor<f32>
    core.yield
  } else {
    core.yield
  }
  return
}

// -----

func.func @variable_is_assigned_once(%a: tensor<f32>) {
  // expected-error @below {{is assigned twice}}
  %v = core.variable 0 dense<0.0> : tensor<f32>
  core.assign %v, %a : tensor<f32>, tensor<f32>
  core.assign %v, %a : tensor<f32>, tensor<f32>
  return
}

// -----

func.func @seed_is_u64() {
  // expected-error @below {{is a seed, and so must be a scalar ui64}}
  %v = core.variable 0 seed dense<0> : tensor<ui32>
  return
}

// -----

func.func @seed_is_a_scalar() {
  // expected-error @below {{is a seed, and so must be a scalar ui64}}
  %v = core.variable 0 seed dense<0> : tensor<1xui64>
  return
}

// -----

func.func @seed_is_unique() {
  // expected-error @below {{is one of several seeds}}
  %v = core.variable 0 seed dense<0> : tensor<ui64>
  %w = core.variable 1 seed dense<0> : tensor<ui64>
  return
}

// -----

func.func @only_a_seed_is_fixed() {
  // expected-error @below {{is fixed, but is no seed}}
  %v = core.variable 0 fixed dense<0> : tensor<ui64>
  return
}

// -----

func.func @assign_takes_a_variable(%v: tensor<f32>, %a: tensor<f32>) {
  // expected-error @below {{needs a variable}}
  core.assign %v, %a : tensor<f32>, tensor<f32>
  return
}

// -----

func.func @assign_is_directly_in_a_function(%c: tensor<i1>, %a: tensor<f32>) {
  %v = core.variable 0 dense<0.0> : tensor<f32>
  core.if %c : (tensor<i1>) -> () {
    // expected-error @below {{to be directly in a function}}
    core.assign %v, %a : tensor<f32>, tensor<f32>
    core.yield
  } else {
    core.yield
  }
  return
}

// -----

func.func @assign_keeps_the_type(%a: tensor<f64>) {
  %v = core.variable 0 dense<0.0> : tensor<f32>
  // expected-error @below {{has operands that do not fit together}}
  core.assign %v, %a : tensor<f32>, tensor<f64>
  return
}
