// A panel that outgrows the L2 cache is taken in parts, of which the last is shorter.
// RUN: xlac verify %s --at n=20011 --threads 2
// RUN: xlac verify %s --at n=1025
// RUN: xlac verify %s --at n=0
// RUN: xlac %s --device zen3 --stop-after fuse | FileCheck %s

// Short rows are read where they are.
// CHECK-NOT: core.unpack
func.func @main(%x: tensor<19x20011xf32> {core.name = "x"}, %y: tensor<20011x37xf32> {core.name = "y"},
                %n: tensor<i64> {core.size = #core.size<"n" 0 to 20011>}) -> (tensor<19x37xf32>, tensor<19x37xf32>) {
  %whole = core.dot %x, %y : tensor<19x20011xf32>, tensor<20011x37xf32> -> tensor<19x37xf32>
  %negated = core.unary neg %whole : tensor<19x37xf32> -> tensor<19x37xf32>

  %zero = core.constant dense<0.0> : tensor<f32>
  %left = core.mask %x, %n, %zero axis 1 : tensor<19x20011xf32>, tensor<i64>, tensor<f32> -> tensor<19x20011xf32>
  %right = core.mask %y, %n, %zero axis 0 : tensor<20011x37xf32>, tensor<i64>, tensor<f32> -> tensor<20011x37xf32>
  %some = core.dot %left, %right : tensor<19x20011xf32>, tensor<20011x37xf32> -> tensor<19x37xf32>
  return %negated, %some : tensor<19x37xf32>, tensor<19x37xf32>
}
