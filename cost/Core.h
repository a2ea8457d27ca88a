//===- Core.h - The cycles of code on a CPU core --------------------------===//

#ifndef XLAC_COST_CORE_H
#define XLAC_COST_CORE_H

#include "xlac/Dialect/Core/Target.h"

namespace xlac::cost {

/// The cycles that a call of `function` for all of its `units` takes, with all
/// data in the L1 cache. It is what cpu::emitKernel() added to its module.
double estimateCodeCycles(mlir::Operation *function, int64_t units,
                          core::TargetAttr target);

} // namespace xlac::cost

#endif // XLAC_COST_CORE_H
