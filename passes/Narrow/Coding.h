//===- Coding.h - How bytes stand for an activation -----------------------===//

#ifndef XLAC_PASSES_NARROW_CODING_H
#define XLAC_PASSES_NARROW_CODING_H

#include "xlac/Passes/Narrow/Calibration.h"

namespace xlac::narrow {

/// An element of channel `c` is about `(code - zero) * steps[c]`, with a code
/// of u8.
struct Coding {
  /// That which loses nothing of `value`, if the ops of a FakeQuant give it.
  static std::optional<Coding> ofGrid(mlir::Value value);

  /// That which covers what has been seen, unless that was only zeros. Unless
  /// it `isUniform`, channels of small numbers get finer steps.
  static std::optional<Coding> ofRanges(const Statistics &statistics,
                                        bool isUniform);

  bool operator==(const Coding &other) const {
    return zero == other.zero && steps == other.steps;
  }

  SmallVector<double> steps;
  int64_t zero = 0;
  /// The norm of the rounding errors, over that of the channels' deviations.
  double error = 0;
};

/// The input of `op`, if that is the select by which max pooling makes the
/// least float of NaN and of -inf. It changes no code. Otherwise null.
mlir::Value skipPoolingGuard(mlir::Operation *op);

/// The variance of what rounding to multiples of `step` adds.
inline double getRoundingVariance(double step) { return step * step / 12; }

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_CODING_H
