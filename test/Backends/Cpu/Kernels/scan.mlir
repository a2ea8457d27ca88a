// Rows of integers are scanned a vector at a time.
// RUN: xlac verify %s
// RUN: xlac verify %s --cpu generic

func.func @main(%x: tensor<3x75xi32>, %bytes: tensor<2x131xi8>, %short: tensor<4x3xi64>)
    -> (tensor<3x75xi32>, tensor<3x75xi32>, tensor<2x131xi8>, tensor<4x3xi64>) {
  %sums = core.scan sum %x axis 1 : tensor<3x75xi32> -> tensor<3x75xi32>
  %least = core.scan min %x axis 1 : tensor<3x75xi32> -> tensor<3x75xi32>
  %most = core.scan max %bytes axis 1 : tensor<2x131xi8> -> tensor<2x131xi8>
  %products = core.scan product %short axis 1 : tensor<4x3xi64> -> tensor<4x3xi64>
  return %sums, %least, %most, %products : tensor<3x75xi32>, tensor<3x75xi32>, tensor<2x131xi8>, tensor<4x3xi64>
}
