//===- NodeValue.h - A tensor as the value of a Const node ----------------===//

#ifndef XLAC_PASSES_GRAPH_UTILS_NODEVALUE_H
#define XLAC_PASSES_GRAPH_UTILS_NODEVALUE_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Constants.h"

namespace xlac {

/// In a node, strings are no pointers and sizes as in the core dialect.
inline mlir::ElementsAttr toNodeValue(mlir::MLIRContext *context,
                                      const Tensor &tensor) {
  if (!isString(tensor.getDType()))
    return toAttribute(context, tensor);
  auto type = mlir::RankedTensorType::get(
      tensor.getShape(), graph::OpaqueType::get(context, "DT_STRING"));
  return mlir::DenseStringElementsAttr::get(type,
                                            tensor.getElements<StringRef>());
}

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_UTILS_NODEVALUE_H
