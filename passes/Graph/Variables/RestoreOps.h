//===- RestoreOps.h - What a graph's savers restore -----------------------===//

#ifndef XLAC_PASSES_GRAPH_VARIABLES_RESTOREOPS_H
#define XLAC_PASSES_GRAPH_VARIABLES_RESTOREOPS_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/TensorFlow/Checkpoint.h"

namespace xlac {

/// How one saver restores a variable or a table.
struct Restore {
  /// Whether the tensors arrive as they are saved.
  bool isPlain() const { return !obstacle && !isReshaped && casts.empty(); }

  /// One for a variable; the keys and the values for a table.
  SmallVector<SavedTensor, 2> tensors;
  bool isReshaped = false;
  /// The Cast nodes on the way, the last one first.
  SmallVector<graph::NodeOp, 1> casts;
  /// Any other op on the way, or null. If there is one, the rest is unknown.
  graph::NodeOp obstacle;
};

using Restores = DenseMap<mlir::Operation *, SmallVector<Restore, 1>>;

/// For each variable or table, the outputs of restore ops that `entry` assigns
/// to it, itself or in the functions that it calls. Savers can differ, as when
/// one restores moving averages; if `entry` names one, only that counts.
Restores findRestores(graph::FuncOp entry);

/// Whether `node` sets its first input, a variable, to its second.
bool isAssignment(graph::NodeOp node);

/// The node of `entry` that its attribute `attrName` names, or null.
graph::NodeOp findNamedNode(graph::FuncOp entry, StringRef attrName);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_VARIABLES_RESTOREOPS_H
