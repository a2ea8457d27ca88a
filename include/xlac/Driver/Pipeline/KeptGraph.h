//===- KeptGraph.h - A graph to compile again for other sizes -------------===//

#ifndef XLAC_DRIVER_PIPELINE_KEPTGRAPH_H
#define XLAC_DRIVER_PIPELINE_KEPTGRAPH_H

#include "xlac/Dialect/Core/Ports.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>

namespace xlac {

/// A module as the graph phase has left it. Its copies share its weights, so
/// the model is read only once.
class KeptGraph {
public:
  /// Null unless a size of the feeds can have several values.
  static std::unique_ptr<KeptGraph> of(mlir::ModuleOp module);

  explicit KeptGraph(mlir::ModuleOp module);

  /// A copy whose given sizes have `ranges`.
  mlir::OwningOpRef<mlir::ModuleOp>
  withRanges(ArrayRef<SizeRange> ranges) const;

  /// Gives every blob its data back. A pass frees the blobs that its own module
  /// is done with, and does not know of the others.
  void restoreWeights() const;

private:
  mlir::OwningOpRef<mlir::ModuleOp> graph;
  SmallVector<std::pair<mlir::DenseResourceElementsAttr,
                        std::shared_ptr<mlir::AsmResourceBlob>>>
      weights;
};

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_KEPTGRAPH_H
