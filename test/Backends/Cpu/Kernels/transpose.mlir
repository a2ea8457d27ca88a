// A transpose loads whole vectors and turns them, whatever its sizes.
// RUN: xlac %s --triple x86_64-linux-gnu --cpu x86-64-v3 -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: xlac verify %s

// CHECK: load <8 x float>
// CHECK: shufflevector {{.*}} <i32 0, i32 1, i32 2, i32 3, i32 8, i32 9, i32 10, i32 11>
// CHECK: store <8 x float>
func.func @main(%x: tensor<3x75x141xf32>) -> tensor<3x141x75xf32> {
  %0 = core.transpose %x [0, 2, 1] : tensor<3x75x141xf32> -> tensor<3x141x75xf32>
  return %0 : tensor<3x141x75xf32>
}
