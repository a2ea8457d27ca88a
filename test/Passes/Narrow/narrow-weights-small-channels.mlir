// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac-opt %t.mlir --test-equivalence='passes=narrow-weights tolerance=0.002' -o /dev/null

// Half of the channels would be zeros in f16, although the matrix as a whole would hardly change.
module attributes {core.weights = f16} {
  func.func @main(%x: tensor<2x32xf32>) -> tensor<2x32xf32> {
    %w = core.constant @[normal(32, 32) * np.float32([1e-8, 1] * 16)]@ : tensor<32x32xf32>
    %y = core.dot %x, %w : tensor<2x32xf32>, tensor<32x32xf32> -> tensor<2x32xf32>
    %scales = core.constant @[np.float32([1e8, 1] * 32)]@ : tensor<2x32xf32>
    %z = core.binary mul %y, %scales : tensor<2x32xf32> -> tensor<2x32xf32>
    return %z : tensor<2x32xf32>
  }
}
