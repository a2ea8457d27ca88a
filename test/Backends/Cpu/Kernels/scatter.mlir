// RUN: xlac verify %s
// RUN: xlac verify %s --threads 2
// RUN: xlac verify %s --cpu generic

func.func @main(%x: tensor<7x1xf32>, %u: tensor<70x1xf32>, %flags: tensor<70x1xi1>, %rows: tensor<7x39xf32>,
                %across: tensor<13x70x3xf32>)
    -> (tensor<7x1xf32>, tensor<7x1xf32>, tensor<7x1xf32>, tensor<7x1xi1>, tensor<7x39xf32>) {
  // Whole vectors of one index, of none in range, and of a mixture; and a rest.
  %indices = core.constant dense<[3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3,
                                  7, 7, 7, 7, 7, 7, 7, 7, -1, -1, -1, -1, -1, -1, -1, -1,
                                  0, 6, 6, -1, 2, 7, 0, 0, 5, 99, 1, 1, 3, -9, 2, 6,
                                  5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 0,
                                  1, 7, 1, -1, 6, 6]> : tensor<70xi32>
  %sums = core.scatter sum %x, %indices, %u : tensor<7x1xf32>, tensor<70xi32>, tensor<70x1xf32> -> tensor<7x1xf32>
  %most = core.scatter max %x, %indices, %u : tensor<7x1xf32>, tensor<70xi32>, tensor<70x1xf32> -> tensor<7x1xf32>
  %last = core.scatter replace %x, %indices, %u : tensor<7x1xf32>, tensor<70xi32>, tensor<70x1xf32> -> tensor<7x1xf32>
  %none = core.constant dense<false> : tensor<7x1xi1>
  %marks = core.scatter replace %none, %indices, %flags
      : tensor<7x1xi1>, tensor<70xi32>, tensor<70x1xi1> -> tensor<7x1xi1>

  // The vectors of these updates have to be gathered.
  %turned = core.transpose %across [1, 0, 2] : tensor<13x70x3xf32> -> tensor<70x13x3xf32>
  %updates = core.reshape %turned : tensor<70x13x3xf32> -> tensor<70x39xf32>
  %wide = core.scatter sum %rows, %indices, %updates
      : tensor<7x39xf32>, tensor<70xi32>, tensor<70x39xf32> -> tensor<7x39xf32>
  return %sums, %most, %last, %marks, %wide
      : tensor<7x1xf32>, tensor<7x1xf32>, tensor<7x1xf32>, tensor<7x1xi1>, tensor<7x39xf32>
}
