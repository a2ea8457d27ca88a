//===- Rewriting.h - What the phase's passes share ------------------------===//

#ifndef XLAC_PASSES_SIMPLIFY_REWRITING_H
#define XLAC_PASSES_SIMPLIFY_REWRITING_H

#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Passes/Simplify/Folding.h"

namespace xlac::simplify {

/// Rewrites `op` and succeeds, or changes nothing and fails.
using Rewrite = LogicalResult (*)(mlir::Operation *op,
                                  mlir::RewriterBase &rewriter);

/// Builds a value equal to the one result of `op`, or builds nothing and gives
/// null.
using Rule = mlir::Value (*)(mlir::Operation *op, core::CoreBuilder &b);

/// Replaces `op` by what `rule` gives, under the same location.
LogicalResult applyRule(Rule rule, mlir::Operation *op,
                        mlir::RewriterBase &rewriter);

/// Applies `rewrite` until nothing changes, and erases dead ops.
void rewriteGreedily(mlir::ModuleOp module, Rewrite rewrite);

/// Calls `visit` once for each op that is there at the start, in order, and
/// then erases dead ops. `visit` may erase only its op and earlier ones.
void rewriteInOrder(
    mlir::ModuleOp module,
    function_ref<void(mlir::Operation *, mlir::RewriterBase &)> visit);

/// Removes the results of `op` that nothing uses.
LogicalResult dropUnusedResults(core::IfOp op, mlir::RewriterBase &rewriter);

// FoldConstants.cpp
LogicalResult foldConstants(mlir::Operation *op, mlir::RewriterBase &rewriter);

// The rules of simplify-algebra, a file each.
mlir::Value simplifyArithmetic(mlir::Operation *op, core::CoreBuilder &b);
mlir::Value simplifyMovement(mlir::Operation *op, core::CoreBuilder &b);
mlir::Value simplifyPadding(mlir::Operation *op, core::CoreBuilder &b);
mlir::Value simplifyParts(mlir::Operation *op, core::CoreBuilder &b);
mlir::Value simplifySliding(mlir::Operation *op, core::CoreBuilder &b);

// ComplexExpansion.cpp
/// Computes `op` from real numbers. Gives null if there is no way to.
mlir::Value expandComplex(mlir::Operation *op, core::CoreBuilder &b);

/// Stops carrying the values that never change, and those that only serve to
/// compute themselves. Fails if there are none.
LogicalResult dropIdleValues(core::WhileOp op, mlir::RewriterBase &rewriter);

} // namespace xlac::simplify

#endif // XLAC_PASSES_SIMPLIFY_REWRITING_H
