//===- Clusters.cpp - Reading the clusters of a graph ---------------------===//

#include "xlac/Dialect/Graph/Clusters.h"

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using graph::Cluster;

/// There is a port for each of `names`. `types` may be null.
static SmallVector<Cluster::Port> getPorts(ValueRange tensors, ArrayAttr names,
                                           ArrayAttr types) {
  SmallVector<Cluster::Port> ports;
  for (auto [slot, name] : llvm::enumerate(names.getAsRange<StringAttr>())) {
    Type type = types ? cast<TypeAttr>(types[slot]).getValue() : Type();
    ports.push_back({tensors[slot], name.getValue(),
                     dyn_cast_if_present<RankedTensorType>(type)});
  }
  return ports;
}

SmallVector<Cluster::Port> Cluster::getInputs() const {
  FuncOp callee = function;
  return getPorts(LaunchOp(launch).getInputs(), callee.getFeedsAttr(),
                  callee.getFeedTypesAttr());
}

SmallVector<Cluster::Port> Cluster::getOutputs() const {
  return getPorts(launch->getResults(), FuncOp(function).getFetchesAttr(),
                  LaunchOp(launch).getOutputTypesAttr());
}

SmallVector<graph::NodeOp> Cluster::getNodes() const {
  return llvm::filter_to_vector(
      function->getRegion(0).getOps<NodeOp>(),
      [](NodeOp node) { return !node->hasAttr(copiedAttrName); });
}

Value Cluster::getReturned(Value result) const {
  assert(result.getDefiningOp() == launch && "expected a result of the launch");
  return function->getRegion(0).front().getTerminator()->getOperand(
      cast<OpResult>(result).getResultNumber());
}

std::vector<Cluster> graph::getClusters(FuncOp entry) {
  SymbolTable symbols(entry->getParentOp());
  std::vector<Cluster> clusters;
  for (LaunchOp launch : entry.getOps<LaunchOp>())
    clusters.push_back({launch, symbols.lookup<FuncOp>(launch.getCallee())});
  return clusters;
}

StringAttr graph::getReasonOutside(NodeOp node) {
  return node->getAttrOfType<StringAttr>(outsideAttrName);
}

std::string graph::getTensorName(Value tensor) {
  auto output = dyn_cast<OpResult>(tensor);
  return (getNodeName(tensor.getLoc()) + ":" +
          Twine(output ? output.getResultNumber() : 0))
      .str();
}
