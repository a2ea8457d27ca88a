//===- Verification.h - Checks that several verifiers share ---------------===//

#ifndef XLAC_LIB_DIALECT_CORE_OPS_VERIFICATION_H
#define XLAC_LIB_DIALECT_CORE_OPS_VERIFICATION_H

#include "xlac/Dialect/Core/Inference.h"

namespace xlac::core {

/// Checks that `op` neither takes nor gives strings.
LogicalResult verifyNoStrings(mlir::Operation *op);

/// Checks that the result of `op` has `type` and `shape`.
LogicalResult verifyResultType(mlir::Operation *op, DType type,
                               ArrayRef<int64_t> shape);

/// Both of the above, which is what most ops need.
LogicalResult verifyResult(mlir::Operation *op, DType type,
                           ArrayRef<int64_t> shape);

LogicalResult verifyAxis(mlir::Operation *op, int64_t axis, mlir::Value tensor);

LogicalResult verifyAscendingDims(mlir::Operation *op, ArrayRef<int64_t> dims,
                                  mlir::Value tensor);

/// Checks that `values` has `count` entries, none below `least`.
LogicalResult verifyList(mlir::Operation *op, StringRef name,
                         ArrayRef<int64_t> values, int64_t count,
                         int64_t least);

/// Reports that `what`, a kind or a combiner, does not take `tensor`.
LogicalResult refuseType(mlir::Operation *op, StringRef what,
                         mlir::Value tensor);

bool isIndexType(DType type);

/// Checks that `combiner` is one of `allowed` and suits the type of `input`.
LogicalResult verifyCombiner(mlir::Operation *op, Combiner combiner,
                             mlir::Value input, ArrayRef<Combiner> allowed);

LogicalResult verifySliding(mlir::Operation *op, mlir::Value input,
                            ArrayRef<int64_t> window, const Sliding &sliding);

/// Reports that the operands of `op` do not fit together.
LogicalResult refuseOperands(mlir::Operation *op);

LogicalResult verifyCondition(mlir::Operation *op, mlir::Value condition);

} // namespace xlac::core

#endif // XLAC_LIB_DIALECT_CORE_OPS_VERIFICATION_H
