//===- Unsupported.cpp - The nodes that cannot be compiled ----------------===//

#include "xlac/Passes/Cluster/Unsupported.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Passes/Legalize/Registry.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

bool xlac::hasDataDependentShape(graph::NodeOp node) {
  return hasTrait(node, Trait::DataDependentShape) &&
         !hasFlag(node, "pad_to_max_output_size", true);
}

/// The nodes of the graph itself whose shapes depend on a feed's values. Some
/// of their ops are supported on constants. What depends on functions is left
/// for legalize to find.
static DenseSet<Operation *> findFedShapes(ModuleOp module) {
  DenseSet<Operation *> found;
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry)
    return found;
  DenseSet<Value> varying(llvm::from_range, entry.getBody()->getArguments());
  auto varies = [&](Value input) { return varying.contains(input); };
  auto passOn = [&](ValueRange inputs, ValueRange outputs) {
    for (auto [input, output] : llvm::zip(inputs, outputs))
      if (varies(input))
        varying.insert(output);
  };
  auto visit = [&](graph::NodeOp node) {
    ValueRange inputs = node.getInputs();
    if (node.getOp() == "IdentityN")
      return passOn(inputs, node.getOutputs());
    if (llvm::none_of(inputs, varies) || !getFunctionAttributes(node).empty() ||
        hasTrait(node, Trait::ReadsOnlyShapes))
      return;
    varying.insert_range(node.getOutputs());
    if (hasDataDependentShape(node) &&
        (node.getOp() != "DynamicPartition" || varies(inputs.back())))
      found.insert(node);
  };
  SymbolTable symbols(module);
  for (Operation &op : *entry.getBody()) {
    if (auto node = dyn_cast<graph::NodeOp>(op)) {
      visit(node);
    } else if (auto launch = dyn_cast<graph::LaunchOp>(op)) {
      auto cluster = symbols.lookup<graph::FuncOp>(launch.getCallee());
      passOn(launch.getInputs(), cluster.getBody()->getArguments());
      llvm::for_each(cluster.getOps<graph::NodeOp>(), visit);
      passOn(getReturn(cluster).getValues(), launch->getResults());
    }
  }
  return found;
}

UnsupportedNodes::UnsupportedNodes(ModuleOp module)
    : fedShapes(findFedShapes(module)) {}

bool UnsupportedNodes::operator()(graph::NodeOp node) const {
  return !isSupportedOp(node.getOp()) || fedShapes.contains(node);
}

LogicalResult xlac::checkMustCompile(ModuleOp module,
                                     const Culprits &unsupported) {
  bool hasFailed = false;
  module.walk([&](graph::NodeOp node) {
    graph::NodeOp culprit = unsupported.find(node);
    if (!culprit || !hasFlag(node, "_XlaMustCompile", true))
      return;
    hasFailed = true;
    InFlightDiagnostic error = emitError(node.getLoc());
    error << "it has _XlaMustCompile, but " << culprit.getOp()
          << " cannot be compiled";
    SmallVector<graph::NodeOp> chain = unsupported.getChain(node);
    for (graph::NodeOp link : llvm::drop_begin(chain))
      error << (link == chain[1] ? "; it runs '" : ", which runs '")
            << getNodeName(link.getLoc()) << "' of function '"
            << link.getParentOp().getSymName() << "'";
  });
  return failure(hasFailed);
}
