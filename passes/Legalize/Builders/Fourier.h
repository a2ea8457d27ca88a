//===- Fourier.h - Discrete Fourier transforms of any length --------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_FOURIER_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_FOURIER_H

#include "Expr.h"

namespace xlac::legalize {

/// The twiddle factors of a transform are constants as long as its input.
inline constexpr int64_t maxFourierLength = int64_t{1} << 24;

/// Neither direction scales.
enum class Direction : uint8_t { Forward, Inverse };

/// The first `count` frequencies along `axis` of a real or complex tensor that
/// is not empty, in time near n log n for every length. For a length that comes
/// at run time, n is its bound.
Expr transformAxis(Expr x, int64_t axis, Size count, Direction direction);

/// All frequencies.
inline Expr transformAxis(Expr x, int64_t axis, Direction direction) {
  return transformAxis(x, axis, x.getDims()[axis], direction);
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_FOURIER_H
