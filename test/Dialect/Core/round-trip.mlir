// Every op prints as it is written here, and survives its own syntax, the generic syntax and bytecode.
// RUN: xlac-opt %s > %t.mlir
// RUN: grep -v "^ *//" %s | grep . > %t.written
// RUN: grep . %t.mlir | diff %t.written -
// RUN: xlac-opt %s --mlir-print-op-generic | xlac-opt | diff - %t.mlir
// RUN: xlac-opt %s --emit-bytecode | xlac-opt | diff - %t.mlir

module attributes {core.fast_math} {
  func.func @sources() -> (tensor<2xf32> {core.name = "y"}) attributes {core.arena_bytes = 64 : i64, core.layouts = {w = array<i64: 4, 4>}} {
    %0 = core.constant {core.buffers = [#core.buffer<constants 0>]} dense<[1.000000e+00, 2.000000e+00]> : tensor<2xf32>
    %1 = core.iota axis 1 : tensor<2x3xi32>
    return %0 : tensor<2xf32>
  }
  func.func @elementwise(%arg0: tensor<2xf32> {core.name = "x"}) {
    %0 = core.unary round_even %arg0 : tensor<2xf32> -> tensor<2xf32>
    %1 = core.binary complex %arg0, %0 : tensor<2xf32> -> tensor<2xcomplex<f32>>
    %2 = core.compare le %arg0, %0 : tensor<2xf32> -> tensor<2xi1>
    %3 = core.select %2, %arg0, %0 : tensor<2xi1>, tensor<2xf32>
    %4 = core.convert %3 : tensor<2xf32> -> tensor<2xbf16>
    %5 = core.bitcast %4 : tensor<2xbf16> -> tensor<2xui16>
    return
  }
  // These are the ops that take strings.
  func.func @strings(%arg0: tensor<3xi128>, %arg1: tensor<2xi64>) {
    %0 = core.broadcast %arg0 dims [1] : tensor<3xi128> -> tensor<2x3xi128>
    %1 = core.transpose %0 [1, 0] : tensor<2x3xi128> -> tensor<3x2xi128>
    %2 = core.reshape %1 : tensor<3x2xi128> -> tensor<6xi128>
    %3 = core.slice %2 starts [5] strides [-2] : tensor<6xi128> -> tensor<3xi128>
    %4 = core.concat %3, %arg0 axis 0 : tensor<3xi128>, tensor<3xi128> -> tensor<6xi128>
    %5 = core.gather %4, %arg1 axis 0 batch_dims 0 : tensor<6xi128>, tensor<2xi64> -> tensor<2xi128>
    %6 = core.unary fingerprint %5 : tensor<2xi128> -> tensor<2xui64>
    return
  }
  func.func @combining(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>, %arg2: tensor<2x3x2xf32>) {
    %0 = core.pad %arg0, %arg1 low [1, 0] high [0, 0] interior [1, 0] : tensor<2x3xf32>, tensor<f32> -> tensor<4x3xf32>
    %1 = core.reduce argmax %arg0 dims [1] : tensor<2x3xf32> -> tensor<2xi32>
    %2 = core.scatter replace %0, %1, %arg0 : tensor<4x3xf32>, tensor<2xi32>, tensor<2x3xf32> -> tensor<4x3xf32>
    %3 = core.scan logsumexp %2 axis 0 : tensor<4x3xf32> -> tensor<4x3xf32>
    %4 = core.sort %3 : tensor<4x3xf32> -> tensor<4x2xi32>
    %5 = core.unpack %arg2 batch_dims 0 groups 1 : tensor<2x3x2xf32> -> tensor<3x3xf32>
    %6 = core.dot %3, %5 : tensor<4x3xf32>, tensor<3x3xf32> -> tensor<4x3xf32>
    %7 = core.window max %arg2 sizes [2] strides [2] low [0] high [1] : tensor<2x3x2xf32> -> tensor<2x2x2xf32>
    %8 = core.fourier %3 axis 0 : tensor<4x3xf32> -> tensor<3x3xcomplex<f32>>
    %9 = core.fourier inverse %8 axis 1 : tensor<3x3xcomplex<f32>> -> tensor<3x3xcomplex<f32>>
    return
  }
  func.func @control(%arg0: tensor<i1>, %arg1: tensor<f32>) {
    %0 = core.variable 0 dense<0.000000e+00> : tensor<f32>
    %1 = core.variable 1 fixed seed {core.buffers = [#core.buffer<state 64>]} dense<7> : tensor<ui64>
    core.check %arg0, "must hold" : tensor<i1>
    %2 = core.if %arg0 : (tensor<i1>) -> tensor<f32> {
      core.yield %0 : tensor<f32>
    } else {
      core.yield %arg1 : tensor<f32>
    }
    %3:2 = core.while(%arg0, %2) : (tensor<i1>, tensor<f32>) -> (tensor<i1>, tensor<f32>) {
    ^bb0(%arg2: tensor<i1>, %arg3: tensor<f32>):
      core.yield %arg2, %arg1 : tensor<i1>, tensor<f32>
    }
    core.assign %0, %3#1 : tensor<f32>, tensor<f32>
    return
  }
  func.func @kernels(%arg0: tensor<1x6x2xf32>, %arg1: tensor<4x2x2xf32>, %arg2: tensor<2x2xf32>, %arg3: tensor<2xi32>) {
    %0 = core.fusion winograd(%arg0, %arg1) : (tensor<1x6x2xf32>, tensor<4x2x2xf32>) -> tensor<1x6x2xf32> {
    ^bb0(%arg4: tensor<1x6x2xf32>, %arg5: tensor<4x2x2xf32>):
      %4 = core.from_winograd %arg5 : tensor<4x2x2xf32> -> tensor<3x2x2xf32>
      %5 = core.conv %arg4, %4 strides [1] dilations [1] low [1] high [1] groups 1 : tensor<1x6x2xf32>, tensor<3x2x2xf32> -> tensor<1x6x2xf32>
      core.yield %5 : tensor<1x6x2xf32>
    }
    %1 = core.fusion attention(%arg2) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%arg4: tensor<2x2xf32>):
      %4 = core.dot %arg4, %arg4 : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
      %5 = core.reduce sum %4 dims [1] : tensor<2x2xf32> -> tensor<2xf32>
      %6 = core.broadcast %5 dims [0] : tensor<2xf32> -> tensor<2x2xf32>
      %7 = core.binary div %4, %6 : tensor<2x2xf32> -> tensor<2x2xf32>
      %8 = core.dot %7, %arg4 : tensor<2x2xf32>, tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %8 : tensor<2x2xf32>
    }
    %2 = core.fusion scatter in_place(%1, %arg3, %arg2) : (tensor<2x2xf32>, tensor<2xi32>, tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%arg4: tensor<2x2xf32>, %arg5: tensor<2xi32>, %arg6: tensor<2x2xf32>):
      %4 = core.scatter sum %arg4, %arg5, %arg6 : tensor<2x2xf32>, tensor<2xi32>, tensor<2x2xf32> -> tensor<2x2xf32>
      core.yield %4 : tensor<2x2xf32>
    }
    %3 = core.parallel sequential(%2) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
    ^bb0(%arg4: tensor<2x2xf32>):
      %4 = core.fusion loop(%arg4) : (tensor<2x2xf32>) -> tensor<2x2xf32> {
      ^bb0(%arg5: tensor<2x2xf32>):
        core.yield %arg5 : tensor<2x2xf32>
      }
      core.yield %4 : tensor<2x2xf32>
    }
    return
  }
}
