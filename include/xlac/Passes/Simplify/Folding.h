//===- Folding.h - Computing ops at compile time --------------------------===//

#ifndef XLAC_PASSES_SIMPLIFY_FOLDING_H
#define XLAC_PASSES_SIMPLIFY_FOLDING_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace xlac {

/// Frees a blob when the last constant that refers to it is erased. While it
/// lives, create and erase constants only through rewriters that it listens to:
///
///     BlobTracker blobs(module);
///     IRRewriter rewriter(context, &blobs);
class BlobTracker : public mlir::RewriterBase::Listener {
public:
  explicit BlobTracker(mlir::ModuleOp module);

  void notifyOperationInserted(mlir::Operation *op,
                               mlir::OpBuilder::InsertPoint previous) override;
  void notifyOperationErased(mlir::Operation *op) override;

private:
  llvm::DenseMap<const void *, int64_t> referenceCounts;
};

/// The attribute of `value` if a `core.constant` gives it, and otherwise null.
mlir::ElementsAttr getConstant(mlir::Value value);

/// What it takes to work out values that are known at compile time.
struct ConstantCost {
  /// Elements of the distinct constants that they come from. A splat has one.
  int64_t storedElements = 0;
  /// Elements of the largest tensor on the way, the values included.
  int64_t peakElements = 0;
};

/// Nothing unless all `values` are known: constants, iotas or widened weights,
/// or a few broadcasts, reshapes, transposes, slices and pads of such.
std::optional<ConstantCost> getConstantCost(mlir::ValueRange values);

/// The elements of a known value. They may be those of a constant's blob.
Tensor evaluateConstant(mlir::Value value);

/// Replaces `op` with a constant, whatever its size, and erases the ops that
/// only it used. Gives the constant, or null if an operand is not known.
mlir::Value foldOp(mlir::RewriterBase &rewriter, mlir::Operation *op);

} // namespace xlac

#endif // XLAC_PASSES_SIMPLIFY_FOLDING_H
