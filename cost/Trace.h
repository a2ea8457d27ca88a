//===- Trace.h - The order in which kernels run ---------------------------===//

#ifndef XLAC_COST_TRACE_H
#define XLAC_COST_TRACE_H

#include "xlac/Cost/Estimate.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace xlac::cost {

/// A call of a kernel that stands for `count` like it.
struct Visit {
  unsigned kernel;
  double count;
};

struct Trace {
  /// A loop is there twice: for its first iteration, and for all later ones,
  /// which find other data in the caches.
  std::vector<Visit> visits;
  /// How often a loop or a branch tests its condition.
  double tests = 0;
};

/// Follows `function`, which Program::build() has accepted. Adds its kernels to
/// `estimate` with their ops and dependences, and what had to be guessed.
Trace traceRun(mlir::func::FuncOp function, Estimate &estimate);

} // namespace xlac::cost

#endif // XLAC_COST_TRACE_H
