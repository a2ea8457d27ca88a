//===- Bounds.cpp - Recording the bounds that options give ----------------===//

#include "xlac/Passes/Graph/Bounds.h"

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

/// Also of the nodes in functions, which keep their own names.
static DenseSet<StringRef> findNodeNames(ModuleOp module) {
  DenseSet<StringRef> names;
  module.walk(
      [&](graph::NodeOp node) { names.insert(getNodeName(node.getLoc())); });
  return names;
}

LogicalResult xlac::addBounds(ModuleOp module, ArrayRef<GivenBound> given) {
  core::SizeBounds bounds = core::SizeBounds::of(module);
  DenseSet<StringRef> names;
  for (const GivenBound &bound : given) {
    if (bound.node.empty()) {
      bounds.all = bound.most;
      continue;
    }
    if (names.empty())
      names = findNodeNames(module);
    StringRef node = TensorName::parse(bound.node).node;
    if (!names.contains(node) && bound.isOptional)
      continue;
    if (!names.contains(node))
      return emitError(module.getLoc())
             << "--bound: the graph has no node named '" << node
             << "'; for every size that has no bound, use --bound "
             << bound.most;
    bounds.byNode[StringAttr::get(module.getContext(), node)] = bound.most;
  }
  bounds.attachTo(module);
  return success();
}
