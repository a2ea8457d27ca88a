//===- FirstValues.h - Giving variables their first values ----------------===//

#ifndef XLAC_PASSES_GRAPH_VARIABLES_FIRSTVALUES_H
#define XLAC_PASSES_GRAPH_VARIABLES_FIRSTVALUES_H

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

/// Makes the first value of each variable that the results of `entry` need its
/// one input: what a SavedModel's init op leaves in it, or else its value in
/// the checkpoint, or else what its initialiser assigns. A variable that has an
/// input already, or has none of those, is left. With `keepsCallsWhole`, a
/// variable is needed even if only an unused result of a function reads it.
LogicalResult addFirstValues(graph::FuncOp entry, bool keepsCallsWhole);

/// Makes the reads of each fed VarHandleOp that is only read take the feed.
/// Returns whether there was one.
bool bypassFedResources(graph::FuncOp entry);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_VARIABLES_FIRSTVALUES_H
