//===- Rules.h - How each core op passes on and adds errors ---------------===//
//
// Each takes the operands and the `result` that evaluate() gives for them,
// which is not empty.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_REFERENCE_BOUNDS_RULES_H
#define XLAC_LIB_REFERENCE_BOUNDS_RULES_H

#include "Deviation.h"

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac::reference {

using Operands = ArrayRef<BoundedTensor>;

// Functions.cpp
BoundedTensor bound(core::UnaryOp op, Operands in, const Tensor &result);
BoundedTensor bound(core::ConvertOp op, Operands in, const Tensor &result);
BoundedTensor bound(core::BitcastOp op, Operands in, const Tensor &result);

// Arithmetic.cpp
BoundedTensor bound(core::BinaryOp op, Operands in, const Tensor &result);

// Choices.cpp
BoundedTensor bound(core::CompareOp op, Operands in, const Tensor &result);
BoundedTensor bound(core::SelectOp op, Operands in, const Tensor &result);
BoundedTensor bound(core::GatherOp op, Operands in, const Tensor &result);
BoundedTensor bound(core::SortOp op, Operands in, const Tensor &result);
BoundedTensor boundPosition(core::ReduceOp op, Operands in,
                            const Tensor &result);
/// For an op that only copies the elements of its operands, by exact indices.
BoundedTensor boundMovement(mlir::Operation *op, Operands in,
                            const Tensor &result);
/// Adds to a scatter's `result` what follows from inexact `indices`.
BoundedTensor boundTargets(const BoundedTensor &indices,
                           const BoundedTensor &result);

// Sums.cpp
/// For a reduce, scan, window or scatter, by exact indices.
BoundedTensor boundCombination(mlir::Operation *op, core::Combiner combiner,
                               Operands in, const Tensor &result);
/// For a dot or a conv.
BoundedTensor boundContraction(mlir::Operation *op, Operands in,
                               const Tensor &result);
BoundedTensor bound(core::FourierOp op, Operands in, const Tensor &result);

} // namespace xlac::reference

#endif // XLAC_LIB_REFERENCE_BOUNDS_RULES_H
