//===- Loading.cpp - How TensorFlow would load a model's state ------------===//

#include "xlac/Passes/Graph/Loading.h"

#include "../Variables/RestoreOps.h"
#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

Loading xlac::findLoading(graph::FuncOp entry) {
  auto getText = [&](StringRef attrName) {
    auto text = entry->getAttrOfType<StringAttr>(attrName);
    return text ? text.str() : "";
  };
  Loading loading;
  loading.checkpoint = getText(checkpointAttrName);
  loading.initOp = getText(initOpAttrName);
  loading.initializesVariables = entry->hasAttr(initializeAttrName);
  for (const auto &[node, choices] : findRestores(entry))
    if (node && choices.front().isPlain())
      loading.restores[getNodeName(node->getLoc())] = choices.front().tensors;
  return loading;
}
