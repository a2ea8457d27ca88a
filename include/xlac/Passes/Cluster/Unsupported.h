//===- Unsupported.h - The nodes that cannot be compiled ------------------===//

#ifndef XLAC_PASSES_CLUSTER_UNSUPPORTED_H
#define XLAC_PASSES_CLUSTER_UNSUPPORTED_H

#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"

namespace xlac {

/// Whether the sizes of the outputs of `node` depend on the values of inputs.
bool hasDataDependentShape(graph::NodeOp node);

/// Tells, in a pruned module, the nodes whose op legalization does not know or
/// knows only on constants.
class UnsupportedNodes {
public:
  explicit UnsupportedNodes(mlir::ModuleOp module);

  bool operator()(graph::NodeOp node) const;

private:
  DenseSet<mlir::Operation *> fedShapes;
};

/// Reports each node with `_XlaMustCompile` that is one of `unsupported`.
LogicalResult checkMustCompile(mlir::ModuleOp module,
                               const Culprits &unsupported);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_UNSUPPORTED_H
