// Ranking, radix sort and selection, for each kind of key. In a rising row every element passes the threshold.
// RUN: xlac verify %s --threads 2
// RUN: %if x86_64 %{ xlac verify %s --cpu x86-64 %}

func.func @main(%x: tensor<3x5000xf32>, %wide: tensor<2x700xf64>, %bytes: tensor<2x900xui8>, %longs: tensor<600xui64>,
                %ints: tensor<4x37xi32>, %tiny: tensor<9x3xi16>)
    -> (tensor<3x5000xi32>, tensor<3x5xi32>, tensor<3x700xi32>, tensor<2x400xi32>, tensor<2x900xi32>,
        tensor<2x20xi32>, tensor<600xi32>, tensor<4x37xi32>, tensor<4x1xi32>, tensor<9x2xi32>, tensor<10xi32>,
        tensor<3x9xi32>) {
  %all = core.sort %x : tensor<3x5000xf32> -> tensor<3x5000xi32>
  %few = core.sort %x : tensor<3x5000xf32> -> tensor<3x5xi32>
  %many = core.sort %x : tensor<3x5000xf32> -> tensor<3x700xi32>
  %half = core.sort %wide : tensor<2x700xf64> -> tensor<2x400xi32>
  %ties = core.sort %bytes : tensor<2x900xui8> -> tensor<2x900xi32>
  %first = core.sort %bytes : tensor<2x900xui8> -> tensor<2x20xi32>
  %unsigned = core.sort %longs : tensor<600xui64> -> tensor<600xi32>
  %ranked = core.sort %ints : tensor<4x37xi32> -> tensor<4x37xi32>
  %best = core.sort %ints : tensor<4x37xi32> -> tensor<4x1xi32>
  %short = core.sort %tiny : tensor<9x3xi16> -> tensor<9x2xi32>
  %rising = core.scan max %x axis 1 : tensor<3x5000xf32> -> tensor<3x5000xf32>
  %line = core.iota axis 0 : tensor<100000xi32>
  %last = core.sort %line : tensor<100000xi32> -> tensor<10xi32>
  %steps = core.sort %rising : tensor<3x5000xf32> -> tensor<3x9xi32>
  return %all, %few, %many, %half, %ties, %first, %unsigned, %ranked, %best, %short, %last, %steps
      : tensor<3x5000xi32>, tensor<3x5xi32>, tensor<3x700xi32>, tensor<2x400xi32>, tensor<2x900xi32>,
        tensor<2x20xi32>, tensor<600xi32>, tensor<4x37xi32>, tensor<4x1xi32>, tensor<9x2xi32>, tensor<10xi32>,
        tensor<3x9xi32>
}
