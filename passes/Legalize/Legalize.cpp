//===- Legalize.cpp - From the graph dialect to the core dialect ----------===//

#include "Sizes/EntrySizes.h"
#include "State/State.h"

#include "xlac/Passes/Legalize/Passes.h"
#include "xlac/Support/ExternalWeights.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "legalize"

namespace xlac {
#define GEN_PASS_DEF_LEGALIZEPASS
#include "xlac/Passes/Legalize/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;
using core::CoreDialect;

static LogicalResult checkPruned(graph::FuncOp main) {
  ArrayAttr feeds = main.getFeedsAttr(), types = main.getFeedTypesAttr();
  if (!feeds || !types || !main.getFetchesAttr() ||
      feeds.size() != types.size() ||
      feeds.size() != main.getBody()->getNumArguments())
    return emitError(main.getLoc(),
                     "legalize needs the feeds and fetches that prune sets");
  for (auto [name, type] :
       llvm::zip_equal(feeds, types.getAsValueRange<TypeAttr>()))
    if (!core::isCoreTensor(type) ||
        !isWithinLimits(cast<RankedTensorType>(type).getShape()))
      return emitError(main.getLoc())
             << "the feed " << name << " is " << type
             << ", but needs a static shape of at most " << maxElements
             << " elements, and numbers or bools in it";
  return success();
}

/// Removes what served only to compute shapes, and outputs that nothing reads.
/// Returns the number of ops removed.
static unsigned eraseUnusedOps(func::FuncOp function) {
  unsigned count = 0;
  function.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (op->getNumResults() == 1 && op->getNumRegions() == 0 &&
        op->use_empty()) {
      op->erase();
      ++count;
    }
  });
  return count;
}

/// Fills the empty `function` with the lowered nodes of `main`.
static LogicalResult lowerMain(graph::FuncOp main, func::FuncOp function,
                               VariableSet &written) {
  Block *entry = &function.getBody().emplaceBlock();
  for (auto [name, type] :
       llvm::zip_equal(main.getFeedsAttr(), main.getFeedTypesAttr()))
    entry->addArgument(cast<TypeAttr>(type).getValue(),
                       NameLoc::get(cast<StringAttr>(name)));

  auto module = main->getParentOfType<ModuleOp>();
  State state(entry, written);
  state.sharedState = core::getSharedState(module);
  state.hasExternalWeights = hasExternalWeights(module);
  EntrySizes sizes(*entry, state.sizes);
  Values arguments = XLAC_TRY(sizes.addArguments(main));
  Legalizer legalizer(module, entry, main.getFeedsAttr(), state);
  Values results = XLAC_TRY(legalizer.lowerBody(main, arguments));
  if (results.size() != main.getFetchesAttr().size())
    return emitError(main.getLoc(), "legalize needs a name for each fetch");

  for (auto [name, result] : llvm::zip_equal(
           main.getFetchesAttr().getAsRange<StringAttr>(), results)) {
    if (const auto *handle = state.getIf<Handle>(result);
        handle && handle->kind != Handle::Array)
      result = XLAC_TRY(state.readVariable(NameLoc::get(name), handle->cell));
    if (!isTensor(result))
      return emitError(NameLoc::get(name))
             << "only tensors can be fetched, but this is "
             << state.describe(result);
  }

  OpBuilder builder = OpBuilder::atBlockEnd(entry);
  state.assignVariables(builder);
  sizes.finish(function, results, main.getFeedsAttr(), main.getFetchesAttr());
  return success();
}

namespace {
struct LegalizePass : xlac::impl::LegalizePassBase<LegalizePass> {
  using Base::Base;
  void runOnOperation() override {
    ModuleOp module = getOperation();
    auto main = module.lookupSymbol<graph::FuncOp>(CoreDialect::entryName);
    if (!main)
      return;

    if (failed(checkPruned(main)))
      return signalPassFailure();

    // Only lowering shows which branches are left, and so which variables are
    // written. Each counts as frozen until a write proves otherwise.
    OwningOpRef<func::FuncOp> function;
    VariableSet written;
    for (;; ++numRestarts) {
      size_t numWritten = written.size();
      function = func::FuncOp::create(main.getLoc(), CoreDialect::entryName,
                                      FunctionType::get(&getContext(), {}, {}));
      if (failed(lowerMain(main, *function, written)))
        return signalPassFailure();
      if (written.size() == numWritten)
        break;
      LDBG() << "lowering again, with " << written.size()
             << " written variables";
    }
    numErased += eraseUnusedOps(*function);

    for (auto graph :
         llvm::make_early_inc_range(module.getOps<graph::FuncOp>()))
      graph.erase();
    module.push_back(function.release());
  }
};
} // namespace
