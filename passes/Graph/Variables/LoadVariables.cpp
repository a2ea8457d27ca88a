//===- LoadVariables.cpp - Give variables their first values --------------===//

#include "FirstValues.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"

namespace xlac {
#define GEN_PASS_DEF_LOADVARIABLESPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct LoadVariablesPass
    : xlac::impl::LoadVariablesPassBase<LoadVariablesPass> {
  using Base::Base;
  void runOnOperation() override;
};
} // namespace

void LoadVariablesPass::runOnOperation() {
  FailureOr<graph::FuncOp> entry = getSelectedEntry(getOperation());
  if (failed(entry) ||
      failed(addFirstValues(*entry, /*keepsCallsWhole=*/partition)))
    return signalPassFailure();
  (*entry)->removeAttr(checkpointAttrName);
  (*entry)->removeAttr(restoreAttrName);
}
