//===- Rounding.h - Weights as bytes with scales --------------------------===//

#ifndef XLAC_PASSES_NARROW_ROUNDING_H
#define XLAC_PASSES_NARROW_ROUNDING_H

#include "Readers.h"

#include "xlac/Support/Tensor.h"

namespace xlac::narrow {

/// Each weight is about its code times the scale of its channel.
struct Codes {
  /// Rounds weights of f32 to i8. If `pairs`, the channels are the last
  /// dimension, and rows `2i` and `2i + 1` of the one before add up to at most
  /// 128. Weights that lie on a grid of 8 bits keep their codes in any case.
  static Codes of(const Tensor &weights, Channels channels, bool pairs = false);

  Tensor codes;
  SmallVector<double> scales;
  /// The norm of all errors, over that of the weights. NaN unless those are
  /// finite.
  double error = 0;
  /// Of the weights that are not zero, the part that has become zero.
  double lost = 0;
};

/// The same error for weights of f32 and what they are `rounded` to.
double getRelativeError(const Tensor &weights, const Tensor &rounded);

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_ROUNDING_H
