// RUN: xlac-opt %s --split-input-file --verify-diagnostics

func.func @main() -> tensor<ui32> {
  // expected-error @below {{is a seed, and so must be a scalar ui64}}
  %seed = core.variable 0 {core.seed} dense<0> : tensor<ui32>
  return %seed : tensor<ui32>
}

// -----

func.func @main() -> (tensor<ui64>, tensor<ui64>) {
  // expected-error @below {{is one of several seeds}}
  %one = core.variable 0 {core.seed} dense<0> : tensor<ui64>
  %two = core.variable 1 {core.seed} dense<0> : tensor<ui64>
  return %one, %two : tensor<ui64>, tensor<ui64>
}
