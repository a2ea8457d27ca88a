//===- BatchSizes.h - Where the size of a batch goes as a number ----------===//

#ifndef XLAC_PASSES_LEGALIZE_BATCHSIZES_H
#define XLAC_PASSES_LEGALIZE_BATCHSIZES_H

#include "Legalizer/ConstantEvaluator.h"

namespace xlac::legalize {

/// Follows the tensors that hold the size of the batch, such as shapes, through
/// a function that was legalized with `trace`. Each of their elements must be
/// either fixed or a fixed multiple of that size, and they may only shape other
/// tensors.
class BatchSizes {
public:
  /// As the options of the check-rows pass.
  BatchSizes(int64_t size, int64_t most) : size(size), most(most) {}

  /// Takes the ops in order. A failure is reported.
  LogicalResult visit(mlir::Operation *op);

private:
  bool holdsSize(const Tensor &tensor) const;
  Tensor resize(const Tensor &tensor, int64_t rows) const;
  bool isProportional(mlir::Operation *op, const Tensor &result);

  int64_t size, most;
  ConstantEvaluator evaluator{ConstantEvaluator::AnyRun};
  DenseSet<mlir::Value> holders;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BATCHSIZES_H
