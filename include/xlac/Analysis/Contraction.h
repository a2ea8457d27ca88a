//===- Contraction.h - Matmul and convolution as one ----------------------===//

#ifndef XLAC_ANALYSIS_CONTRACTION_H
#define XLAC_ANALYSIS_CONTRACTION_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// Whether `op` is a dot, or a convolution that is not depthwise.
bool isContraction(mlir::Operation *op);

/// A contraction as `batch * groups` products of [rows, depth] by [depth,
/// columns]. Its result is [batch, rows, groups, columns]. The rows of a
/// convolution are its output pixels.
struct ContractionShape {
  int64_t batch = 1, groups = 1, rows = 1, columns = 1, depth = 1;
  /// How many steps along the depth are neighbours in the left operand.
  int64_t run = 1;
  /// Of the sums, and of the two operands.
  DType type = DType::F32, lhsType = DType::F32, rhsType = DType::F32;

  static ContractionShape of(mlir::Operation *op);
};

} // namespace xlac

#endif // XLAC_ANALYSIS_CONTRACTION_H
