// One kernel, whose first operand is the seed.
func.func @main() -> tensor<2x3xui64> {
  %seed = core.variable 0 seed dense<0> : tensor<ui64>
  %copies = core.broadcast %seed dims [] : tensor<ui64> -> tensor<2x3xui64>
  return %copies : tensor<2x3xui64>
}
