//===- Deadness.h - Which nodes run under the same conditions -------------===//

#ifndef XLAC_PASSES_CLUSTER_DEADNESS_H
#define XLAC_PASSES_CLUSTER_DEADNESS_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

/// Numbers the nodes of a pruned function such that two of one number are in
/// the same loop of TF1 control flow, and are always both live or both dead.
DenseMap<mlir::Operation *, unsigned> numberByDeadness(graph::FuncOp func);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_DEADNESS_H
