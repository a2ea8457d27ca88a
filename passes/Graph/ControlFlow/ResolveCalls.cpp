//===- ResolveCalls.cpp - Make calls explicit, refuse recursion -----------===//

#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "mlir/IR/Builders.h"

namespace xlac {
#define GEN_PASS_DEF_RESOLVECALLSPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct ResolveCallsPass : xlac::impl::ResolveCallsPassBase<ResolveCallsPass> {
  void runOnOperation() override;
};

/// A function on the path of calls, with the calls in it that are yet to visit.
struct Caller {
  StringAttr name;
  SmallVector<std::pair<graph::NodeOp, StringAttr>> calls;
};
} // namespace

static LogicalResult refuseRecursion(MLIRContext *context,
                                     const SymbolTable &symbols) {
  DenseMap<StringAttr, bool> isOnPath;
  SmallVector<Caller> path;
  auto enter = [&](StringAttr name) {
    auto func = symbols.lookup<graph::FuncOp>(name);
    if (!func || !isOnPath.try_emplace(name, true).second)
      return;
    Caller &caller = path.emplace_back(Caller{name, {}});
    for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>())
      for (StringAttr callee : getFunctionAttributes(node))
        caller.calls.emplace_back(node, callee);
  };

  enter(StringAttr::get(context, graph::entryName));
  while (!path.empty()) {
    if (path.back().calls.empty()) {
      isOnPath[path.pop_back_val().name] = false;
      continue;
    }
    auto [node, callee] = path.back().calls.pop_back_val();
    if (isOnPath.lookup(callee))
      return emitError(node.getLoc())
             << "it calls '" << callee.getValue()
             << "' from within itself; recursion is not supported, but loops "
                "are";
    enter(callee);
  }
  return success();
}

void ResolveCallsPass::runOnOperation() {
  SymbolTable symbols(getOperation());
  Builder builder(&getContext());
  getOperation().walk([&](graph::NodeOp node) {
    if (!symbols.lookup(node.getOpAttr()))
      return;
    node.setAttrsAttr(builder.getDictionaryAttr(
        builder.getNamedAttr("f", SymbolRefAttr::get(node.getOpAttr()))));
    node.setOp("StatefulPartitionedCall");
  });
  if (failed(refuseRecursion(&getContext(), symbols)))
    signalPassFailure();
}
