//===- PassStatistics.h - The counters of xlac's passes -------------------===//

#ifndef XLAC_SUPPORT_PASSSTATISTICS_H
#define XLAC_SUPPORT_PASSSTATISTICS_H

#include "xlac/Support/LLVM.h"

#include "mlir/Pass/Pass.h"

namespace xlac {

/// The statistics of `pass` if it is one of xlac's. Those of MLIR's own passes
/// are empty objects in a release build of MLIR, and must not be read.
ArrayRef<mlir::Pass::Statistic *> getOwnStatistics(const mlir::Pass &pass);

} // namespace xlac

#endif // XLAC_SUPPORT_PASSSTATISTICS_H
