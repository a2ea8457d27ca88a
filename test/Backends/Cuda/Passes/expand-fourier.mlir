// RUN: xlac-opt %s --expand-fourier | FileCheck %s --implicit-check-not=core.fourier

// 4096 is three steps of 16. A real input needs only 9 residues of the first.
// CHECK-LABEL: @real
// CHECK: core.dot {{.*}} tensor<18x16xf32>, tensor<16x768xf32>
// CHECK-COUNT-2: core.dot {{.*}} tensor<32x32xf32>, tensor<32x432xf32>
// CHECK-NOT: core.dot
// CHECK: core.binary complex {{.*}} -> tensor<3x2049xcomplex<f32>>
func.func @real(%x: tensor<3x4096xf32>) -> tensor<3x2049xcomplex<f32>> {
  %0 = core.fourier %x axis 1 : tensor<3x4096xf32> -> tensor<3x2049xcomplex<f32>>
  return %0 : tensor<3x2049xcomplex<f32>>
}

// CHECK-LABEL: @prime
// CHECK: core.dot {{.*}} {core.exact} : tensor<38x38xf64>, tensor<38x5xf64>
// CHECK-NOT: core.dot
func.func @prime(%x: tensor<19x5xcomplex<f64>>) -> tensor<19x5xcomplex<f64>> {
  %0 = core.fourier inverse %x axis 0 : tensor<19x5xcomplex<f64>> -> tensor<19x5xcomplex<f64>>
  return %0 : tensor<19x5xcomplex<f64>>
}
