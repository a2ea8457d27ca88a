//===- TripCount.h - How often a loop runs --------------------------------===//

#ifndef XLAC_ANALYSIS_TRIPCOUNT_H
#define XLAC_ANALYSIS_TRIPCOUNT_H

#include "xlac/Dialect/Core/CoreOps.h"

#include <optional>

namespace xlac {

struct Rounds {
  /// Nothing if no counter bounds the loop.
  std::optional<int64_t> most;
  /// Whether data cannot end the loop sooner.
  bool isExact = false;
};

/// Looks for integers that start as constants, change by a constant in each
/// round, and are compared in the condition. It sees through kernels.
Rounds countRounds(core::WhileOp loop);

} // namespace xlac

#endif // XLAC_ANALYSIS_TRIPCOUNT_H
