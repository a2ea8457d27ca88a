// RUN: %python %S/Inputs/verify_cases.py %s %t.mlir

// One query; sizes that fit no vector; several rows a warp; and several chunks of keys. The last is one kernel too.
// CASE: B=3 M=1 L=5 D=8 E=4
// CASE: B=2 M=13 L=50 D=26 E=35
// CASE: B=130 M=33 L=32 D=4 E=32
// CASE: B=1 M=9 L=501 D=128 E=127
// RUN: xlac %t.mlir -o %t.ptx && grep '"grid"' %t.json | count 1

func.func @main(%q: tensor<BxMxDxf32>, %k: tensor<BxLxDxf32>, %v: tensor<BxLxExf32>, %mask: tensor<BxLxf32>)
    -> tensor<BxMxExf32> {
  %kt = core.transpose %k [0, 2, 1] : tensor<BxLxDxf32> -> tensor<BxDxLxf32>
  %scores = core.dot %q, %kt : tensor<BxMxDxf32>, tensor<BxDxLxf32> -> tensor<BxMxLxf32>
  %masks = core.broadcast %mask dims [0, 2] : tensor<BxLxf32> -> tensor<BxMxLxf32>
  %masked = core.binary add %scores, %masks : tensor<BxMxLxf32> -> tensor<BxMxLxf32>
  %top = core.reduce max %masked dims [2] : tensor<BxMxLxf32> -> tensor<BxMxf32>
  %tops = core.broadcast %top dims [0, 1] : tensor<BxMxf32> -> tensor<BxMxLxf32>
  %below = core.binary sub %masked, %tops : tensor<BxMxLxf32> -> tensor<BxMxLxf32>
  %powers = core.unary exp %below : tensor<BxMxLxf32> -> tensor<BxMxLxf32>
  %sum = core.reduce sum %powers dims [2] : tensor<BxMxLxf32> -> tensor<BxMxf32>
  %sums = core.broadcast %sum dims [0, 1] : tensor<BxMxf32> -> tensor<BxMxLxf32>
  %weights = core.binary div %powers, %sums : tensor<BxMxLxf32> -> tensor<BxMxLxf32>
  %mixed = core.dot %weights, %v : tensor<BxMxLxf32>, tensor<BxLxExf32> -> tensor<BxMxExf32>
  %y = core.unary tanh %mixed : tensor<BxMxExf32> -> tensor<BxMxExf32>
  return %y : tensor<BxMxExf32>
}
