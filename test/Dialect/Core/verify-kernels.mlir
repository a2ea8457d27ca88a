// RUN: xlac-opt %s --split-input-file --verify-diagnostics

// One case for each constraint on the ops that hold kernels.

func.func @fusion_arguments_match_the_inputs(%a: tensor<2x2xf32>) {
  // expected-error @below {{needs one argument of the same type for each input}}
  %r = core.fusion loop(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<4xf32>):
    %y = core.constant dense<0.0> : tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @only_a_scatter_is_in_place(%a: tensor<2x2xf32>) {
  // expected-error @below {{is in place, but is no scatter}}
  %r = core.fusion loop in_place(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @loop_holds_no_hero(%a: tensor<2x2xf32>) {
  // expected-error @below {{of kind loop cannot hold 'core.dot'}}
  %r = core.fusion loop(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.dot %x, %x : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @fusion_holds_no_hero_of_another_kind(%a: tensor<2x2xf32>) {
  // expected-error @below {{of kind winograd cannot hold 'core.dot'}}
  %r = core.fusion winograd(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.dot %x, %x : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @multi_holds_loops_and_reductions(%a: tensor<2x2xf32>) {
  // expected-error @below {{of kind multi cannot hold 'core.scan'}}
  %r = core.fusion multi(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.scan sum %x axis 0 : tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @fusion_holds_its_hero(%a: tensor<2x2xf32>) {
  // expected-error @below {{of kind reduction holds no op of that kind}}
  %r = core.fusion reduction(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @attention_holds_two_dots(%a: tensor<2x2xf32>) {
  // expected-error @below {{of kind attention needs two dots}}
  %r = core.fusion attention(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%x: tensor<2x2xf32>):
    %y = core.dot %x, %x : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %y : tensor<2x2xf32>
  }
  return
}

// -----

func.func @parallel_holds_fusions(%a: tensor<2x2xf32>) {
  // expected-error @below {{may hold only loop and reduction fusions}}
  %r = core.parallel(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%p: tensor<2x2xf32>):
    %g = core.unary neg %p : tensor<2x2xf32> -> tensor<2x2xf32>
    core.yield %g : tensor<2x2xf32>
  }
  return
}

// -----

func.func @parallel_holds_loops_and_reductions(%a: tensor<2x2xf32>) {
  // expected-error @below {{may hold only loop and reduction fusions}}
  %r = core.parallel(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%p: tensor<2x2xf32>):
    %g = core.fusion scan(%p) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%x: tensor<2x2xf32>):
      %y = core.scan sum %x axis 0 : tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %y : tensor<2x2xf32>
    }
    core.yield %g : tensor<2x2xf32>
  }
  return
}

// -----

func.func @parallel_arguments_match_the_inputs(%a: tensor<4xf32>) {
  // expected-error @below {{needs the inputs and results of its groups, in order}}
  %r = core.parallel(%a) : (tensor<4xf32>) -> tensor<2x2xf32> {
  ^bb0(%p: tensor<2x2xf32>):
    %g = core.fusion loop(%p) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%x: tensor<2x2xf32>):
      %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %y : tensor<2x2xf32>
    }
    core.yield %g : tensor<2x2xf32>
  }
  return
}

// -----

func.func @parallel_inputs_are_those_of_the_groups(%a: tensor<2x2xf32>) {
  // expected-error @below {{needs the inputs and results of its groups, in order}}
  %r = core.parallel(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%p: tensor<2x2xf32>):
    %f = core.fusion loop(%p) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%x: tensor<2x2xf32>):
      %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %y : tensor<2x2xf32>
    }
    %g = core.fusion loop(%f) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%x: tensor<2x2xf32>):
      %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %y : tensor<2x2xf32>
    }
    core.yield %g : tensor<2x2xf32>
  }
  return
}

// -----

func.func @parallel_results_are_those_of_the_groups(%a: tensor<2x2xf32>) {
  // expected-error @below {{needs the inputs and results of its groups, in order}}
  %r = core.parallel(%a) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
  ^bb0(%p: tensor<2x2xf32>):
    %g = core.fusion loop(%p) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%x: tensor<2x2xf32>):
      %y = core.unary neg %x : tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %y : tensor<2x2xf32>
    }
    core.yield %p : tensor<2x2xf32>
  }
  return
}
