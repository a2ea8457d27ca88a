//===- Unsupported.h - The nodes that cannot be compiled ------------------===//

#ifndef XLAC_PASSES_GRAPH_UNSUPPORTED_H
#define XLAC_PASSES_GRAPH_UNSUPPORTED_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// Whether the sizes of the outputs of `node` depend on the values of inputs.
bool hasDataDependentShape(graph::NodeOp node);

/// Whether `node` compiles only as part of what `functionalize` makes of it.
bool isTf1ControlFlow(graph::NodeOp node);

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

/// Tells, in a pruned module, the nodes whose op legalization does not know or
/// knows only on constants.
class UnsupportedNodes {
public:
  explicit UnsupportedNodes(mlir::ModuleOp module);

  bool operator()(graph::NodeOp node) const;

private:
  DenseSet<mlir::Operation *> fedShapes;
};

/// Whether the attribute `name` of `node` is there and is `value`.
bool hasFlag(graph::NodeOp node, StringRef name, bool value);

/// Reports each node with `_XlaMustCompile` that is one of `unsupported`.
LogicalResult checkMustCompile(mlir::ModuleOp module,
                               const Culprits &unsupported);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_UNSUPPORTED_H
