//===- TripCount.h - How often a loop runs --------------------------------===//

#ifndef XLAC_ANALYSIS_TRIPCOUNT_H
#define XLAC_ANALYSIS_TRIPCOUNT_H

#include "xlac/Dialect/Core/CoreOps.h"

#include <optional>

namespace xlac {

/// The number of iterations of a loop.
struct TripCount {
  /// An upper bound, or nothing if no counter bounds the loop.
  std::optional<int64_t> most;
  /// Whether data cannot end the loop sooner.
  bool isExact = false;
};

/// Looks for integers that start as constants, change by a constant in each
/// iteration, and are compared in the condition. It sees through kernels.
TripCount getTripCount(core::WhileOp loop);

} // namespace xlac

#endif // XLAC_ANALYSIS_TRIPCOUNT_H
