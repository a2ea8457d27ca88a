//===- NodeOrder.h - The order in which nodes take effect -----------------===//

#ifndef XLAC_PASSES_LEGALIZE_LEGALIZER_NODEORDER_H
#define XLAC_PASSES_LEGALIZE_LEGALIZER_NODEORDER_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac::legalize {

/// Where a graph leaves the order of a read and a write open, TensorFlow runs
/// each node when it is ready, which as a rule has the read first. So a loss
/// that is fetched beside a training step is the one before the step.
class NodeOrder {
public:
  NodeOrder(mlir::SymbolTable &symbols, size_t maxCallDepth)
      : symbols(symbols), maxCallDepth(maxCallDepth) {}

  /// The nodes and launches of `function`, which are in dependency order, with
  /// each node that may write a variable as late as it can be. A cluster that
  /// writes a variable holds all its uses, so a launch need not move.
  SmallVector<mlir::Operation *> sort(graph::FuncOp function);

private:
  bool mayWrite(graph::NodeOp node, size_t depth);
  bool mayWrite(mlir::Attribute attr, size_t depth);

  mlir::SymbolTable &symbols;
  size_t maxCallDepth;
  DenseMap<mlir::Operation *, bool> functionsThatWrite;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_LEGALIZER_NODEORDER_H
