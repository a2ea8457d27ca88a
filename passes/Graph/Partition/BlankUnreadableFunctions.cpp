//===- BlankUnreadableFunctions.cpp - Leave functions to TensorFlow -------===//

#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"

namespace xlac {
#define GEN_PASS_DEF_BLANKUNREADABLEFUNCTIONSPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct BlankUnreadableFunctionsPass
    : xlac::impl::BlankUnreadableFunctionsPassBase<
          BlankUnreadableFunctionsPass> {
  void runOnOperation() override;
};
} // namespace

void BlankUnreadableFunctionsPass::runOnOperation() {
  for (graph::FuncOp func : getOperation().getOps<graph::FuncOp>()) {
    auto isSound = [](Operation *op) {
      return op->hasAttr(graph::defectAttrName) ? WalkResult::interrupt()
                                                : WalkResult::advance();
    };
    if (func.getSymName() == graph::entryName ||
        !func->walk(isSound).wasInterrupted())
      continue;
    func->removeAttr(graph::defectAttrName);
    func.getBody()->clear();
    auto builder = OpBuilder::atBlockEnd(func.getBody());
    graph::NodeOp node =
        createNode(builder, NameLoc::get(func.getSymNameAttr()), "(unreadable)",
                   {}, {}, 0);
    graph::ReturnOp::create(builder, func.getLoc(), ValueRange(),
                            node.getControl());
  }
}
