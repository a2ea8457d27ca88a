// Radices that are powers of two, small odd primes and a large one; vectors that are not full; some frequencies only.
// RUN: xlac verify %s --threads 2
// RUN: %if x86_64 %{ xlac verify %s --cpu x86-64 %}
// RUN: xlac verify %s --backend cuda-sim

func.func @main(%rows: tensor<19x120xcomplex<f32>>, %real: tensor<35x64xf32>, %columns: tensor<2x77x21xcomplex<f32>>,
                %primes: tensor<3x94xcomplex<f64>>, %single: tensor<5x1xf32>)
    -> (tensor<19x120xcomplex<f32>>, tensor<35x33xcomplex<f32>>, tensor<2x77x21xcomplex<f32>>,
        tensor<3x94xcomplex<f64>>, tensor<5x1xcomplex<f32>>) {
  %a = core.fourier %rows axis 1 : tensor<19x120xcomplex<f32>> -> tensor<19x120xcomplex<f32>>
  %b = core.fourier %real axis 1 : tensor<35x64xf32> -> tensor<35x33xcomplex<f32>>
  %c = core.fourier inverse %columns axis 1 : tensor<2x77x21xcomplex<f32>> -> tensor<2x77x21xcomplex<f32>>
  %d = core.fourier inverse %primes axis 1 : tensor<3x94xcomplex<f64>> -> tensor<3x94xcomplex<f64>>
  %e = core.fourier %single axis 1 : tensor<5x1xf32> -> tensor<5x1xcomplex<f32>>
  return %a, %b, %c, %d, %e
      : tensor<19x120xcomplex<f32>>, tensor<35x33xcomplex<f32>>, tensor<2x77x21xcomplex<f32>>,
        tensor<3x94xcomplex<f64>>, tensor<5x1xcomplex<f32>>
}
