//===- Winograd.h - Convolution with fewer multiplications ----------------===//
//
// A filter of R taps gives M neighbouring outputs from A = M + R - 1 inputs
// with A multiplications, not M * R:
//
//     outputs = output * ((filter * taps) . (input * inputs))
//
// It is Toom and Cook's product of polynomials, transposed: the taps are
// evaluated at A points, one of them infinity.
//
// With M = 2, each output is computed from its own R inputs alone, as long as
// the zeros of the matrices are skipped. With more, the other inputs cancel
// only up to rounding, so an outlier or a NaN spoils the outputs beside it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_SUPPORT_WINOGRAD_H
#define XLAC_SUPPORT_WINOGRAD_H

#include "xlac/Support/Tensor.h"

namespace xlac {

/// The transforms along one dimension.
struct Winograd {
  /// By rows.
  using Matrix = SmallVector<SmallVector<double, 6>, 6>;

  /// With more points than six, f32 loses too many digits. One point for one
  /// tap changes nothing.
  static bool exists(int64_t points, int64_t taps) {
    return taps == 1
               ? points == 1
               : (points == 4 || points == 6) && 1 < taps && taps < points;
  }

  static bool staysInWindow(int64_t points, int64_t taps) {
    return points <= taps + 1;
  }

  Winograd(int64_t points, int64_t taps);

  /// A by R, A by A, and M by A. Rows `2i + 1` and `2i + 2` of the first two,
  /// and those columns of the last, belong to a point and its negative.
  Matrix filter, input, output;
  /// R by A: gives the taps back from their transform.
  Matrix inverse;
};

/// Transforms a filter of [taps..., C, F] to [points..., C, F].
Tensor toWinograd(const Tensor &filter, ArrayRef<int64_t> points);

/// The inverse. `filter` has its shape already.
void fromWinograd(const Tensor &transformed, Tensor &filter);

} // namespace xlac

#endif // XLAC_SUPPORT_WINOGRAD_H
