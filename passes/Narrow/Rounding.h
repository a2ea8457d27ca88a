//===- Rounding.h - Weights as narrow numbers with scales -----------------===//
//
// The weights are finite.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_NARROW_ROUNDING_H
#define XLAC_PASSES_NARROW_ROUNDING_H

#include "Readers.h"

#include "xlac/Support/Tensor.h"

namespace xlac::narrow {

/// What the codes must allow the instructions that multiply them. Unless that
/// is nothing, the channels are the last dimension.
enum class Headroom : uint8_t {
  None,
  /// Rows `2i` and `2i + 1` of a run add up to at most BlockFactors::maxSum.
  Pairs,
  /// The groups of BlockFactors do.
  Groups,
};

/// Each weight is about its code, times its factor if there are any, times the
/// scale of its channel.
struct Codes {
  /// Rounds weights of f32 to i8. If they lie on a grid of 8 bits already, they
  /// keep their codes, and get no headroom.
  static Codes ofBytes(const Tensor &weights, Channels channels,
                       Headroom headroom = Headroom::None);

  /// Rounds them to f16, with scales that keep each channel in its range.
  static Codes ofHalves(const Tensor &weights, Channels channels);

  /// In the shape of the weights.
  Tensor codes;
  /// Of i16: the codes times their factors. Empty for f16.
  Tensor integers;
  /// Of i16, [blocks, channels], for runs that are padded to whole blocks; or
  /// empty.
  Tensor factors;
  SmallVector<double> scales;
  /// The norm of all errors, over that of the weights.
  double error = 0;
  /// Of the weights that are not zero, the part that has become zero.
  double lost = 0;
};

/// Whether Codes::ofBytes() loses nothing of `weights`.
bool lieOnGrids(const Tensor &weights, Channels channels);

/// The greatest relative error of any channel of weights of f32, if they are
/// converted to `type` as they are.
double getWorstError(const Tensor &weights, Channels channels, DType type);

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_ROUNDING_H
