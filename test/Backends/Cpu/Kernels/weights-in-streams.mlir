// One tile of rows reads four parts of each panel side by side, if the panels are beyond the L2 cache.

// RUN: xlac verify %s
// RUN: %if x86_64 %{ xlac verify %s --cpu x86-64 %}

func.func @main(%row: tensor<1x1100xf32>, %rows: tensor<3x1100xf32>, %panels: tensor<33x1100x16xf32>)
    -> (tensor<1x523xf32>, tensor<3x523xf32>) {
  %0 = core.unpack %panels batch_dims 0 groups 1 : tensor<33x1100x16xf32> -> tensor<1100x523xf32>
  %1 = core.dot %row, %0 : tensor<1x1100xf32>, tensor<1100x523xf32> -> tensor<1x523xf32>
  %2 = core.dot %rows, %0 : tensor<3x1100xf32>, tensor<1100x523xf32> -> tensor<3x523xf32>
  return %1, %2 : tensor<1x523xf32>, tensor<3x523xf32>
}
