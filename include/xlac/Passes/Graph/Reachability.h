//===- Reachability.h - Keeping only what results need --------------------===//

#ifndef XLAC_PASSES_GRAPH_REACHABILITY_H
#define XLAC_PASSES_GRAPH_REACHABILITY_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// `@main`, if it has its feeds and fetches and has not been clustered.
/// Otherwise this reports an error.
FailureOr<graph::FuncOp> getSelectedEntry(mlir::ModuleOp module);

/// `root`, and the nodes that it depends on.
DenseSet<mlir::Operation *> findNeeded(mlir::Operation *root);

/// `sources`, and the ops that depend on them.
DenseSet<mlir::Operation *>
findDependents(SmallVector<mlir::Operation *> sources);

/// The TF1 control flow of `func`, and the ops that depend on it.
DenseSet<mlir::Operation *> findAfterTf1ControlFlow(graph::FuncOp func);

/// Erases the nodes of `func` that its results do not need, and the unused
/// outputs after a node's last used one. Puts the rest in dependency order,
/// apart from the edges out of NextIteration, which close a loop. Fails on any
/// other cycle, and on a needed node with a defect.
LogicalResult keepNeededNodes(graph::FuncOp func);

/// Erases the functions that `entry` does not reach, and keeps the needed nodes
/// of the others.
LogicalResult keepNeededFunctions(mlir::ModuleOp module, graph::FuncOp entry);

/// Keeps the nodes and functions that the results of `@main` need.
LogicalResult keepNeeded(mlir::ModuleOp module);

/// The functions that the attributes of `node` name. Private attributes, such
/// as the one for a custom gradient, do not run theirs.
SmallVector<mlir::StringAttr> getFunctionAttributes(graph::NodeOp node);

/// The nodes that a test accepts, and those that call one, however deeply.
class Culprits {
public:
  Culprits(mlir::ModuleOp module, function_ref<bool(graph::NodeOp)> matches);

  /// The accepted node that `node` is or calls; null if there is none.
  graph::NodeOp find(graph::NodeOp node) const {
    return links.lookup(node).culprit;
  }

  /// The calls that lead from `node` to that one, both included.
  SmallVector<graph::NodeOp> getChain(graph::NodeOp node) const;

private:
  struct Link {
    graph::NodeOp culprit, next;
  };
  DenseMap<mlir::Operation *, Link> links;
};

/// Replaces `node` with one that has `count` outputs. Those dropped are unused.
graph::NodeOp setOutputCount(graph::NodeOp node, unsigned count);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_REACHABILITY_H
