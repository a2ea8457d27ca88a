//===- DefaultFetches.cpp - Guessing a graph's outputs --------------------===//

#include "DefaultFetches.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

/// Whether a scope of `name` is one that TensorFlow makes for training or
/// saving. It numbers repeated scopes: `save_1`.
static bool hasAuxiliaryScope(StringRef name) {
  if (!name.contains('/'))
    return name == "saver_filename";
  return llvm::any_of(llvm::split(name.rsplit('/').first, '/'),
                      [](StringRef scope) {
                        return llvm::is_contained<StringRef>(
                            {"save", "gradients", "gradient_tape",
                             "Initializer", "report_uninitialized_variables"},
                            scope.rtrim("_0123456789"));
                      });
}

/// Whether `node` serves training, saving or logging rather than the model.
static bool isAuxiliary(graph::NodeOp node) {
  return hasTrait(node, Trait::Auxiliary) ||
         hasAuxiliaryScope(getNodeName(node.getLoc()));
}

/// Whether `node` only hands on a stored value, as an unused weight does.
static bool isStoredValue(graph::NodeOp node) {
  if (node.getOp() == "Identity" && node.getInputs().size() == 1)
    if (auto source = node.getInputs()[0].getDefiningOp<graph::NodeOp>())
      return hasTrait(source, Trait::ReferenceVariable) ||
             source.getOp() == "VariableShape";
  return hasTrait(node, Trait::Constant | Trait::DeclaresFeed |
                            Trait::ResourceVariable |
                            Trait::ReferenceVariable) ||
         node.getOp() == "ReadVariableOp";
}

std::vector<std::string> xlac::findDefaultFetches(graph::FuncOp func) {
  auto nodes = func.getRegion().getOps<graph::NodeOp>();
  llvm::DenseSet<Operation *> auxiliary;
  SmallVector<Operation *> worklist;
  for (graph::NodeOp node : nodes) {
    if (isAuxiliary(node))
      auxiliary.insert(node);
    else if (isPlaceholder(node))
      worklist.push_back(node);
  }
  llvm::DenseSet<Operation *> dependsOnInput;
  while (!worklist.empty())
    for (Operation *user : worklist.pop_back_val()->getUsers())
      if (!auxiliary.contains(user) && dependsOnInput.insert(user).second)
        worklist.push_back(user);

  // An output may also go to a summary, but a variable's first value is none.
  std::vector<std::string> computed, stored;
  for (graph::NodeOp node : nodes) {
    if (auxiliary.contains(node))
      continue;
    bool isOutput = node->use_empty() ||
                    (dependsOnInput.contains(node) &&
                     llvm::all_of(node->getUsers(), [&](Operation *user) {
                       return auxiliary.contains(user);
                     }));
    if (isOutput)
      (isStoredValue(node) ? stored : computed)
          .emplace_back(getNodeName(node.getLoc()));
  }
  return computed.empty() ? stored : computed;
}
