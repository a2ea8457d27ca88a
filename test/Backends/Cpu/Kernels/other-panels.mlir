// Weights that are packed for other tiles than the kernel's: narrower ones, and wider ones with a padded last panel.

// RUN: xlac verify %s
// RUN: %if x86_64 %{ xlac verify %s --cpu x86-64 %}

func.func @main(%row: tensor<1x5xf32>, %rows: tensor<2x13x5xf32>, %narrow: tensor<9x5x16xf32>,
                %wide: tensor<2x2x5x128xf32>) -> (tensor<1x140xf32>, tensor<2x13x170xf32>) {
  %0 = core.unpack %narrow batch_dims 0 groups 1 : tensor<9x5x16xf32> -> tensor<5x140xf32>
  %1 = core.dot %row, %0 : tensor<1x5xf32>, tensor<5x140xf32> -> tensor<1x140xf32>
  %2 = core.unpack %wide batch_dims 1 groups 1 : tensor<2x2x5x128xf32> -> tensor<2x5x170xf32>
  %3 = core.dot %rows, %2 : tensor<2x13x5xf32>, tensor<2x5x170xf32> -> tensor<2x13x170xf32>
  return %1, %3 : tensor<1x140xf32>, tensor<2x13x170xf32>
}
