//===- CheckVariables.cpp - Refuse a model that is not trained ------------===//

#include "../Utils/NameList.h"
#include "FirstValues.h"
#include "VariableUses.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"

namespace xlac {
#define GEN_PASS_DEF_CHECKVARIABLESPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct CheckVariablesPass
    : xlac::impl::CheckVariablesPassBase<CheckVariablesPass> {
  void runOnOperation() override;
};
} // namespace

/// Stateless ops count too, since Keras makes its initialisers of them.
static bool drawsRandomNumbers(graph::NodeOp node) {
  return hasTrait(node, Trait::Random);
}

/// The nodes of `entry` whose values depend on random numbers.
static DenseSet<Operation *> findRandom(graph::FuncOp entry) {
  Culprits random(entry->getParentOfType<ModuleOp>(), drawsRandomNumbers);
  SmallVector<Operation *> sources;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (random.find(node))
      sources.push_back(node);
  return findDependents(std::move(sources));
}

/// "the variable 'a'", or "the variables 'a', 'b'".
static std::string nameVariables(ArrayRef<StringRef> names) {
  return (names.size() == 1 ? "the variable " : "the variables ") +
         listNames(names);
}

void CheckVariablesPass::runOnOperation() {
  auto entry = getOperation().lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry)
    return;
  auto unsaved = llvm::filter_to_vector(
      entry.getOps<graph::NodeOp>(),
      [](graph::NodeOp node) { return node->hasAttr(unsavedAttrName); });
  if (unsaved.empty())
    return markAllAnalysesPreserved();

  VariableUses uses(entry, findNeeded(entry.getBody()->getTerminator()));
  DenseSet<Operation *> random = findRandom(entry);
  SmallVector<StringRef> untrained, redrawn;
  for (graph::NodeOp variable : unsaved) {
    auto origin = dyn_cast<StringAttr>(variable->removeAttr(unsavedAttrName));
    if (variable.getInputs().empty() || variable.getOutputs().empty())
      continue;
    Value handle = variable.getOutputs().front();
    if (!uses.isUsed(handle))
      continue;
    bool isRandom =
        random.contains(variable.getInputs().front().getDefiningOp());
    StringRef name = getNodeName(variable.getLoc());
    if (origin && origin == fromInitOp) {
      if (isRandom)
        redrawn.push_back(name);
    } else if (isRandom || !uses.isWritten(handle)) {
      untrained.push_back(name);
    }
  }

  if (!untrained.empty())
    emitError(entry.getLoc())
        << "there is no saved value for " << nameVariables(untrained)
        << ", so the model would be untrained; give a checkpoint that has "
        << (untrained.size() == 1 ? "it" : "them all")
        << " with --checkpoint PREFIX, or add --initialize-variables to take "
        << (untrained.size() == 1 ? "the value of the initialiser"
                                  : "the values of the initialisers");
  if (!redrawn.empty())
    emitError(entry.getLoc())
        << "the SavedModel's init op puts random numbers into "
        << nameVariables(redrawn)
        << ", whatever is saved; export it with an init op that does not, or "
           "add --initialize-variables to draw them once now";
  if (!untrained.empty() || !redrawn.empty())
    signalPassFailure();
}
