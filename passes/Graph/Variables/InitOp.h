//===- InitOp.h - What a SavedModel's init op does to variables -----------===//

#ifndef XLAC_PASSES_GRAPH_VARIABLES_INITOP_H
#define XLAC_PASSES_GRAPH_VARIABLES_INITOP_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

struct InitOpValues {
  /// Variables, each with the value that the init op leaves in it.
  SmallVector<std::pair<graph::NodeOp, mlir::Value>> values;
  /// The new variables that compute those. They must get no first value.
  SmallVector<graph::NodeOp> temporaries;
};

/// Builds what the node `initOp` leaves in those variables among `needed` that
/// it writes and that have no value yet. The part of it that matters to them is
/// copied to work on temporaries, which start with `getLoadedValue` of their
/// variables; that may be null.
FailureOr<InitOpValues> buildInitOpValues(
    graph::NodeOp initOp, const DenseSet<mlir::Operation *> &needed,
    function_ref<FailureOr<mlir::Value>(graph::NodeOp)> getLoadedValue);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_VARIABLES_INITOP_H
