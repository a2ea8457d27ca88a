//===- RemoveEmptyTensors.cpp - The remove-empty-tensors pass -------------===//

#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

namespace xlac {
#define GEN_PASS_DEF_REMOVEEMPTYTENSORSPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

static bool isEmpty(Value value) { return getNumElements(value) == 0; }

static Value createEmpty(CoreBuilder &b, Value like) {
  return b.constant(Tensor::allocate(getDType(like), getShape(like)));
}

static Value avoidEmpty(Operation *op, CoreBuilder &b) {
  Value result = op->getResult(0);
  if (isEmpty(result))
    return isa<ConstantOp>(op) ? Value() : createEmpty(b, result);
  if (llvm::none_of(op->getOperands(), isEmpty))
    return nullptr;
  Value replacement = cast<TensorOpInterface>(op).avoidEmptyOperands(b);
  assert(replacement && "the op gives elements although an operand has none");
  return replacement;
}

static void replaceIfEmpty(Value value, RewriterBase &rewriter) {
  if (!isEmpty(value) || value.use_empty())
    return;
  CoreBuilder b(rewriter, value.getLoc());
  rewriter.replaceAllUsesWith(value, createEmpty(b, value));
}

static void visit(Operation *op, RewriterBase &rewriter) {
  if (auto branch = dyn_cast<IfOp>(op)) {
    for (Value result : op->getResults())
      replaceIfEmpty(result, rewriter);
    (void)dropUnusedResults(branch, rewriter);
  } else if (auto loop = dyn_cast<WhileOp>(op)) {
    for (Value result : op->getResults())
      replaceIfEmpty(result, rewriter);
    (void)dropIdleValues(loop, rewriter);
  } else if (isa<AssignOp, CheckOp>(op) && isEmpty(op->getOperand(0))) {
    rewriter.eraseOp(op);
  } else {
    (void)applyRule(avoidEmpty, op, rewriter);
  }
}

namespace {
struct RemoveEmptyTensors
    : xlac::impl::RemoveEmptyTensorsPassBase<RemoveEmptyTensors> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](Block *block) {
      rewriter.setInsertionPointToStart(block);
      for (Value argument : block->getArguments())
        replaceIfEmpty(argument, rewriter);
    });
    rewriteInOrder(getOperation(), visit);
  }
};
} // namespace
