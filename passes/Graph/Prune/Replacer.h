//===- Replacer.h - Putting feeds and constants in place of tensors -------===//

#ifndef XLAC_PASSES_GRAPH_PRUNE_REPLACER_H
#define XLAC_PASSES_GRAPH_PRUNE_REPLACER_H

#include "xlac/Passes/Graph/Feeds.h"

namespace xlac {

/// Replaces tensors of `@main` with new arguments or with other values.
class Replacer {
public:
  /// New feeds follow those that `entry` has. If it has
  /// `declaredFeedsAttrName`, a feed of unknown type is reported but kept.
  Replacer(graph::FuncOp entry, bool isForPartition);

  LogicalResult addFeed(const NamedTensor &tensor, const Feed &feed);

  /// Does nothing to a tensor that has been replaced before.
  void replace(const NamedTensor &tensor, mlir::Value value);

  bool isReplaced(const NamedTensor &tensor) const {
    return replaced.contains({tensor.node, tensor.output});
  }

  /// Records the feeds in the attributes of `@main`, and drops the control
  /// edges from the placeholders that have been replaced.
  void finish();

private:
  graph::FuncOp entry;
  mlir::Builder builder;
  bool isTentative, isForPartition;
  DenseSet<std::pair<mlir::Operation *, unsigned>> replaced;
  /// The control results of replaced placeholders, which have nothing to run.
  DenseSet<mlir::Value> satisfied;
  SmallVector<mlir::Attribute> names, types, declarations;
};

/// Makes no op of `func` wait for any of `edges`.
void dropControlEdges(graph::FuncOp func, const DenseSet<mlir::Value> &edges);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PRUNE_REPLACER_H
