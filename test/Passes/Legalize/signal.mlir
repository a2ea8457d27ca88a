// RUN: xlac-opt %s --legalize --split-input-file --verify-diagnostics | FileCheck %s

// A long signal is a matrix, whose columns and rows are transformed.
// CHECK-LABEL: func.func @main
// CHECK: core.fourier {{.*}} axis 1 : tensor<3x64x64xf32> -> tensor<3x64x64xcomplex<f32>>
// CHECK: core.binary mul
// CHECK: core.transpose
// CHECK: core.fourier {{.*}} axis 1 : tensor<3x64x64xcomplex<f32>> -> tensor<3x64x64xcomplex<f32>>
// CHECK-NOT: core.fourier
// CHECK: return {{.*}} : tensor<3x2049xcomplex<f32>>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<3x4100xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<4096> : tensor<1xi32>} -> 1
  %out:2 = graph.node "RFFT"(%x, %n#0) {} -> 1
  graph.return(%out#0)
}

// -----

// A large prime becomes a convolution.
// CHECK-LABEL: func.func @main
// CHECK: core.pad {{.*}} -> tensor<256xcomplex<f32>>
// CHECK-COUNT-4: core.fourier %
// CHECK-COUNT-2: core.fourier inverse
// CHECK-NOT: core.fourier
// CHECK: return
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<101xcomplex<f32>>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "FFT"(%x) {} -> 1
  graph.return(%out#0)
}

// -----

// CHECK-LABEL: func.func @main
// CHECK: core.gather {{.*}} -> tensor<2x3x6xf32>
// CHECK: core.fourier {{.*}} axis 2 : tensor<2x3x8xf64> -> tensor<2x3x5xcomplex<f64>>
// CHECK: core.unary sqrt
// CHECK: -> tensor<2x3x5xf32>
graph.func @main attributes {feeds = ["x"], feed_types = [tensor<15x2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %out:2 = graph.node "AudioSpectrogram"(%x) {window_size = 6, stride = 4} -> 1
  graph.return(%out#0)
}

// -----

// The sample rate may be a feed.
// CHECK-LABEL: func.func @main
// CHECK: "the sample rate is not positive"
// CHECK: core.dot {{.*}} -> tensor<3x40xf64>
// CHECK: core.dot {{.*}} -> tensor<3x13xf64>
graph.func @main attributes {feeds = ["x", "rate"], feed_types = [tensor<1x3x129xf32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %rate: !graph.tensor):
  %out:2 = graph.node "Mfcc"(%x, %rate) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<4xcomplex<f32>>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<8> : tensor<1xi32>} -> 1
  // expected-error @below {{needs an input of at least [5] for the fft_length [8]}}
  %out:2 = graph.node "IRFFT"(%x, %n#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<4xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %n:2 = graph.node "Const"() {value = dense<-1> : tensor<1xi32>} -> 1
  // expected-error @below {{needs lengths in [0, 16777216], but has [-1]}}
  %out:2 = graph.node "RFFT"(%x, %n#0) {} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<15x2xf32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  // expected-error @below {{but has 1 and 4}}
  %out:2 = graph.node "AudioSpectrogram"(%x) {window_size = 1, stride = 4} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x", "rate"], feed_types = [tensor<1x3x129xf32>, tensor<i32>], fetches = ["out"]} {
^bb0(%x: !graph.tensor, %rate: !graph.tensor):
  // expected-error @below {{from 1 to its 40 filterbank channels, but has 41}}
  %out:2 = graph.node "Mfcc"(%x, %rate) {dct_coefficient_count = 41} -> 1
  graph.return(%out#0)
}

// -----

graph.func @main attributes {feeds = ["x"], feed_types = [tensor<4xf64>], fetches = ["out"]} {
^bb0(%x: !graph.tensor):
  %length:2 = graph.node "Const"() {value = dense<4> : tensor<1xi32>} -> 1
  // expected-error @below {{RFFT has Tcomplex = c64, but makes c128 of f64[4]}}
  %out:2 = graph.node "RFFT"(%x, %length#0) {Tcomplex = complex<f32>} -> 1
  graph.return(%out#0)
}
