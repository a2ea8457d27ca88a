//===- FoldFirstValues.h - First values for the remaining graph -----------===//

#ifndef XLAC_PASSES_GRAPH_PARTITION_FOLDFIRSTVALUES_H
#define XLAC_PASSES_GRAPH_PARTITION_FOLDFIRSTVALUES_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

/// Makes the first value of each variable of `entry` a Const node, which is how
/// the remaining graph holds it. Refuses an untrained model, as a plain
/// compilation does. `entry` has been through `prune` and `resolve-calls`.
LogicalResult settleVariables(graph::FuncOp entry);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PARTITION_FOLDFIRSTVALUES_H
