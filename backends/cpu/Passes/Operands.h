//===- Operands.h - Fitting narrow operands to an instruction -------------===//

#ifndef XLAC_BACKENDS_CPU_PASSES_OPERANDS_H
#define XLAC_BACKENDS_CPU_PASSES_OPERANDS_H

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cpu {

/// Gives the left operands of products the types that the target's instructions
/// take. No result changes.
class OperandFitter {
public:
  explicit OperandFitter(core::TargetAttr target) : target(target) {}

  /// `product` has no padding, and reads its right operand in order from the
  /// constant `weights`. Returns the interleave that its panels should have.
  int64_t fit(mlir::Operation *product, core::ConstantOp weights);

private:
  bool takesBytes(DType lhs, mlir::Operation *product,
                  core::ConstantOp weights) const;
  void convertLhs(mlir::Operation *product, DType type);

  core::TargetAttr target;
  /// Several products often read one value.
  DenseMap<std::pair<mlir::Value, DType>, mlir::Value> converted;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PASSES_OPERANDS_H
