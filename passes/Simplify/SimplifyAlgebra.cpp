//===- SimplifyAlgebra.cpp - The simplify-algebra pass --------------------===//

#include "xlac/Passes/Simplify/Passes.h"
#include "xlac/Passes/Simplify/Rewriting.h"

namespace xlac {
#define GEN_PASS_DEF_SIMPLIFYALGEBRAPASS
#include "xlac/Passes/Simplify/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;
using namespace xlac::simplify;

static LogicalResult simplifyOp(Operation *op, RewriterBase &rewriter) {
  if (succeeded(foldConstants(op, rewriter)))
    return success();
  for (Rule rule : {simplifyArithmetic, simplifyMovement, simplifyPadding,
                    simplifyParts, simplifySliding})
    if (succeeded(applyRule(rule, op, rewriter)))
      return success();
  return failure();
}

namespace {
struct SimplifyAlgebra : xlac::impl::SimplifyAlgebraPassBase<SimplifyAlgebra> {
  void runOnOperation() override {
    rewriteGreedily(getOperation(), simplifyOp);
  }
};
} // namespace
