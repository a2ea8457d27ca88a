// Weights whose readers want different things of them. The interpreter gives
// the right values, which for integers must match exactly.

// REQUIRES: numpy
// RUN: %numpy-python %{root}/test/Inputs/fill_weights.py %s > %t.mlir
// RUN: xlac verify %t.mlir
// RUN: %if x86_64 %{ xlac verify %t.mlir --cpu x86-64-v2 %}

// Only the first product of bytes may use an instruction for bytes.
// RUN: xlac %t.mlir --triple aarch64-linux-gnu --features +dotprod -o %t.s
// RUN: grep -qw sdot %t.s
// RUN: xlac %t.mlir --triple aarch64-linux-gnu --features +dotprod --stop-after schedule \
// RUN:   | xlac-opt --outline-kernels --cpu-emit-kernels | FileCheck %s
// CHECK-NOT: arith.trunci {{.*}}xi16> to vector<{{.*}}xi8>

func.func @main(%a: tensor<4x1xf32>, %x: tensor<4x8xf32>, %p: tensor<5x64xi8>, %q: tensor<5x64xi8>)
    -> (tensor<4x1024xf32>, tensor<4x1024xf32>, tensor<5x32xi32>, tensor<5x32xi32>) {
  // The scales of one product are the weights of another.
  %scales = core.constant @[normal(1, 1024)]@ : tensor<1x1024xf32>
  %first = core.dot %a, %scales : tensor<4x1xf32>, tensor<1x1024xf32> -> tensor<4x1024xf32>
  %codes = core.constant @[codes(8, 1024)]@ : tensor<8x1024xi8>
  %wide = core.convert %codes : tensor<8x1024xi8> -> tensor<8x1024xf32>
  %all = core.broadcast %scales dims [0, 1] : tensor<1x1024xf32> -> tensor<8x1024xf32>
  %weights = core.binary mul %wide, %all : tensor<8x1024xf32> -> tensor<8x1024xf32>
  %second = core.dot %x, %weights : tensor<4x8xf32>, tensor<8x1024xf32> -> tensor<4x1024xf32>

  // The same bytes as they are, and less a zero point.
  %bytes = core.constant @[codes(64, 32, least=-60, most=60)]@ : tensor<64x32xi8>
  %right = core.convert %bytes : tensor<64x32xi8> -> tensor<64x32xi32>
  %left = core.convert %p : tensor<5x64xi8> -> tensor<5x64xi32>
  %plain = core.dot %left, %right : tensor<5x64xi32>, tensor<64x32xi32> -> tensor<5x32xi32>
  %zero = core.constant dense<100> : tensor<64x32xi32>
  %less = core.binary sub %right, %zero : tensor<64x32xi32> -> tensor<64x32xi32>
  %other = core.convert %q : tensor<5x64xi8> -> tensor<5x64xi32>
  %shifted = core.dot %other, %less : tensor<5x64xi32>, tensor<64x32xi32> -> tensor<5x32xi32>
  return %first, %second, %plain, %shifted
      : tensor<4x1024xf32>, tensor<4x1024xf32>, tensor<5x32xi32>, tensor<5x32xi32>
}
