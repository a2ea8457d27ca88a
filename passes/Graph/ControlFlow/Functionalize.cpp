//===- Functionalize.cpp - TF1 control flow as functions ------------------===//

#include "Outliner.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"

namespace xlac {
#define GEN_PASS_DEF_FUNCTIONALIZEPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct FunctionalizePass
    : xlac::impl::FunctionalizePassBase<FunctionalizePass> {
  void runOnOperation() override;
};
} // namespace

void FunctionalizePass::runOnOperation() {
  SymbolTable symbols(getOperation());
  // Each step takes the outermost level. The inner levels move, as they are,
  // into the functions that the next step works on.
  auto functions = llvm::to_vector(getOperation().getOps<graph::FuncOp>());
  for (unsigned depth = 0; !functions.empty(); ++depth) {
    if (depth > maxNesting) {
      emitError(functions.front().getLoc())
          << "control flow is nested more than " << maxNesting << " deep";
      return signalPassFailure();
    }
    Outlined outlined{symbols, {}, {}};
    for (graph::FuncOp func : functions) {
      // Loops go first: a While node lies in a branch like any other node.
      outlined.statefulNodes.clear();
      if (failed(keepNeededNodes(func)) || failed(outlineLoops(func, outlined)))
        return signalPassFailure();
      outlined.statefulNodes.clear();
      if (failed(outlineConditionals(func, outlined)))
        return signalPassFailure();
    }
    functions = std::move(outlined.functions);
  }
}
