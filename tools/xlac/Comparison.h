//===- Comparison.h - How far an output is from the expected one -*- C++
//-*-===//

#ifndef XLAC_TOOLS_XLAC_COMPARISON_H
#define XLAC_TOOLS_XLAC_COMPARISON_H

#include "Options.h"
#include "xlac/Support/Tensor.h"

namespace xlac {

struct Comparison {
  /// The tolerance is that of `options`, or else that of the type or of the
  /// precision. Integers have none.
  static Comparison of(const Tensor &actual, const Tensor &expected,
                       const Options &options);

  std::optional<double> tolerance;
  int64_t mismatches = 0;
  /// The element that is furthest off.
  int64_t worst = 0;
  /// Its error, relative to the largest finite element that is expected.
  double error = 0;
};

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_COMPARISON_H
