//===- Comparison.h - How far an output is from the expected one ----------===//

#ifndef XLAC_DRIVER_RUN_COMPARISON_H
#define XLAC_DRIVER_RUN_COMPARISON_H

#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Driver/Commands.h"

namespace xlac {

/// What an output must be. It has bounds, a tolerance, or both.
struct Expectation {
  Tensor value;
  /// The distance that each element may have, as f64.
  std::optional<Tensor> bounds;
  /// That of the elements without a finite bound, relative to the largest
  /// finite element. It is zero for integers.
  std::optional<double> tolerance;
  /// How many elements may be further off than that.
  int64_t strays = 0;
};

/// Whether numbers of `type` are subject to rounding.
inline bool isRounded(DType type) { return isFloat(type) || isComplex(type); }

/// How to judge an output most of whose elements have no finite bound.
enum class Unbounded : uint8_t { Accept, UseTolerance };

/// Whether `options` give up accuracy in small elements, or ask for a
/// tolerance. With narrow numbers, that of `--tolerance` is for their cost.
bool judgesByTolerance(const VerifyOptions &options);

/// Runs `interpreter`. The results stay valid when its module changes.
Expected<SmallVector<Expectation>> getExpectations(Interpreter &interpreter,
                                                   ArrayRef<Tensor> inputs,
                                                   const VerifyOptions &options,
                                                   Unbounded unbounded);

struct Comparison {
  static Comparison of(const Tensor &actual, const Expectation &expected);
  /// Every element that differs is a mismatch.
  static Comparison exactly(const Tensor &actual, const Tensor &expected);

  /// Another shape counts as one, unless the tolerance is infinite.
  int64_t mismatches = 0;
  /// The elements that are too far off, if they are few enough to be allowed.
  int64_t strays = 0;
  /// How many elements have an infinite bound.
  int64_t unbounded = 0;
  /// The element whose error is the greatest share of what it is allowed.
  int64_t worst = 0;
  double allowed = 0, share = 0;
  /// The greatest error of a float, relative to the largest finite element that
  /// is expected.
  double error = 0;
};

bool allMatch(ArrayRef<Tensor> actual, ArrayRef<Expectation> expected);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_COMPARISON_H
