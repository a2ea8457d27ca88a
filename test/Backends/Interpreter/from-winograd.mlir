// The taps 1, 2, 4 at the points 0, 1, -1 and infinity, over -1, 2, 2 and 1.
// RUN: xlac run %s --backend interpreter --disable-pass assign-layouts | FileCheck %s
// RUN: xlac run %s | FileCheck %s
// RUN: sed 's/strides \[1\]/strides [9]/; s/1x3x1xf32/1x1x1xf32/g' %s | not xlac-opt 2>&1 | FileCheck %s --check-prefix=STRIDED
// RUN: sed 's/<3x1x1/<4x1x1/g' %s | not xlac-opt 2>&1 | FileCheck %s --check-prefix=TAPS

// CHECK: taps: f32[1,3,1] = 4 2 1
// STRIDED: can only be the filter of a convolution without strides
// TAPS: has no transform of 4 taps to 4 points
func.func @main() -> (tensor<1x3x1xf32> {core.name = "taps"}) {
  %impulse = core.constant dense<1.0> : tensor<1x1x1xf32>
  %points = core.constant dense<[[[-1.0]], [[3.5]], [[1.5]], [[4.0]]]> : tensor<4x1x1xf32>
  %filter = core.from_winograd %points : tensor<4x1x1xf32> -> tensor<3x1x1xf32>
  %taps = core.conv %impulse, %filter strides [1] dilations [1] low [2] high [2] groups 1
      : tensor<1x1x1xf32>, tensor<3x1x1xf32> -> tensor<1x3x1xf32>
  return %taps : tensor<1x3x1xf32>
}
