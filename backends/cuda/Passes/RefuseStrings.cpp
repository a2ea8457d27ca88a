//===- RefuseStrings.cpp - The refuse-strings pass ------------------------===//

#include "xlac/Backends/Cuda/Passes.h"
#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac::cuda {
#define GEN_PASS_DEF_REFUSESTRINGS
#include "xlac/Backends/Cuda/Passes.h.inc"
} // namespace xlac::cuda

using namespace mlir;
using namespace xlac;

static bool holdsStrings(Value value) {
  return core::isCoreTensor(value.getType()) && isString(getDType(value));
}

/// The first value in `function` that does, or null.
static Value findStrings(func::FuncOp function) {
  Value found;
  auto lookAt = [&](ValueRange values) {
    if (auto at = llvm::find_if(values, holdsStrings);
        !found && at != values.end())
      found = *at;
  };
  lookAt(function.getArguments());
  function.walk<WalkOrder::PreOrder>(
      [&](Operation *op) { lookAt(op->getResults()); });
  return found;
}

namespace {
struct RefuseStrings : cuda::impl::RefuseStringsBase<RefuseStrings> {
  void runOnOperation() override {
    if (getOperation().isExternal())
      return;
    if (Value strings = findStrings(getOperation())) {
      emitError(strings.getLoc())
          << "it holds strings, which only a CPU takes; feed what the model "
             "makes of them instead";
      signalPassFailure();
    }
  }
};
} // namespace
