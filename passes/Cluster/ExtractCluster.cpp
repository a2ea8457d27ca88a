//===- ExtractCluster.cpp - A cluster as a module of its own --------------===//

#include "xlac/Passes/Cluster/ExtractCluster.h"

#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;

/// Adds the functions that `module` calls, and makes all weights its own.
static void complete(ModuleOp module, const SymbolTable &symbols) {
  DenseSet<StringAttr> copied;
  // The loop also reaches the functions that it appends.
  for (Operation &func : *module.getBody()) {
    for (auto node : cast<graph::FuncOp>(func).getOps<graph::NodeOp>()) {
      for (StringAttr callee : getFunctionAttributes(node))
        if (copied.insert(callee).second)
          module.push_back(symbols.lookup(callee)->clone());
      auto weights = node.getAttrs().getAs<DenseResourceElementsAttr>("value");
      if (!weights)
        continue;
      NamedAttrList attrs(node.getAttrs());
      attrs.set("value",
                toAttribute(module.getContext(), toTensor(weights).clone()));
      node.setAttrsAttr(attrs.getDictionary(module.getContext()));
    }
  }
}

OwningOpRef<ModuleOp> xlac::extractCluster(graph::FuncOp cluster,
                                           const SymbolTable &symbols) {
  OwningOpRef<ModuleOp> module = ModuleOp::create(cluster.getLoc());
  module.get()->setAttrs(cluster->getParentOp()->getAttrs());
  graph::FuncOp entry = cluster.clone();
  entry.setSymName(graph::entryName);
  module->push_back(entry);
  complete(*module, symbols);
  return module;
}
