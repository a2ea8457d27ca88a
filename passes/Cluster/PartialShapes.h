//===- PartialShapes.h - Shapes of uncompiled tensors ---------------------===//

#ifndef XLAC_PASSES_CLUSTER_PARTIALSHAPES_H
#define XLAC_PASSES_CLUSTER_PARTIALSHAPES_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Shape.h"

#include <optional>

namespace xlac {

/// -1 is an unknown size, and nothing is an unknown rank.
using PartialShape = std::optional<Shape>;

/// What is known of the inputs of a node.
struct KnownInputs {
  function_ref<PartialShape(mlir::Value)> getShape;
  /// The elements of a small tensor of integers, if they are constant.
  function_ref<std::optional<Shape>(mlir::Value)> getInts;
};

/// What the `_output_shapes` of its node and a few rules say of `output`. The
/// rules are for ops that commonly lie between a file or a text and the first
/// tensor of a fixed shape, where legalization cannot go.
PartialShape inferPartialShape(mlir::OpResult output, KnownInputs known);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_PARTIALSHAPES_H
