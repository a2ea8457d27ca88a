//===- FirstValues.h - Giving variables their first values ----------------===//

#ifndef XLAC_PASSES_GRAPH_FIRSTVALUES_H
#define XLAC_PASSES_GRAPH_FIRSTVALUES_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

bool isVariable(graph::NodeOp node);

/// Makes the first value of each variable that the results of `entry` need its
/// one input: a constant from the checkpoint, or else what its initialiser
/// assigns. A variable that has an input already, or has neither, is left.
LogicalResult addFirstValues(graph::FuncOp entry);

/// Makes the reads of each fed VarHandleOp that is only read take the feed.
/// Returns whether there was one.
bool bypassFedResources(graph::FuncOp entry);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_FIRSTVALUES_H
