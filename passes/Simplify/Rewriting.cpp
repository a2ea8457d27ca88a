//===- Rewriting.cpp - What the phase's passes share ----------------------===//

#include "xlac/Passes/Simplify/Rewriting.h"

#include "mlir/IR/Iterators.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

namespace {
class FunctionPattern : public RewritePattern {
public:
  FunctionPattern(MLIRContext *context, Rewrite function)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context),
        function(function) {}

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    if (!isa_and_nonnull<CoreDialect>(op->getDialect()))
      return failure();
    return function(op, rewriter);
  }

private:
  Rewrite function;
};
} // namespace

LogicalResult simplify::applyRule(Rule rule, Operation *op,
                                  RewriterBase &rewriter) {
  if (op->getNumResults() != 1 || op->getNumRegions() != 0)
    return failure();
  CoreBuilder b(rewriter, op->getLoc());
  Value replacement = rule(op, b);
  if (!replacement)
    return failure();
  rewriter.replaceOp(op, replacement);
  return success();
}

void simplify::rewriteGreedily(ModuleOp module, Rewrite rewrite) {
  RewritePatternSet patterns(module.getContext());
  patterns.add<FunctionPattern>(module.getContext(), rewrite);
  BlobTracker blobs(module);
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal()
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
      .enableFolding(false)
      .enableConstantCSE(false)
      .setListener(&blobs);
  // Stopping short of a fixed point leaves a module that is still right.
  (void)applyPatternsGreedily(module, std::move(patterns), config);
}

void simplify::rewriteInOrder(
    ModuleOp module, function_ref<void(Operation *, RewriterBase &)> visit) {
  BlobTracker blobs(module);
  IRRewriter rewriter(module.getContext(), &blobs);
  std::vector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_nonnull<CoreDialect>(op->getDialect()))
      ops.push_back(op);
  });
  for (Operation *op : ops) {
    rewriter.setInsertionPoint(op);
    visit(op, rewriter);
  }
  module.walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *op) {
    if (isOpTriviallyDead(op))
      rewriter.eraseOp(op);
  });
}

LogicalResult simplify::dropUnusedResults(IfOp op, RewriterBase &rewriter) {
  BitVector unused(op.getNumResults());
  SmallVector<Value> used;
  for (OpResult result : op.getResults()) {
    if (result.use_empty())
      unused.set(result.getResultNumber());
    else
      used.push_back(result);
  }
  if (unused.none())
    return failure();

  auto narrow = IfOp::create(rewriter, op.getLoc(), ValueRange(used).getTypes(),
                             op.getCondition());
  for (auto [from, to] :
       llvm::zip_equal(op->getRegions(), narrow->getRegions())) {
    rewriter.inlineRegionBefore(from, to, to.end());
    Operation *yield = to.front().getTerminator();
    rewriter.modifyOpInPlace(yield, [&] { yield->eraseOperands(unused); });
  }
  rewriter.replaceAllUsesWith(used, narrow.getResults());
  rewriter.eraseOp(op);
  return success();
}
