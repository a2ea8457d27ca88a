//===- Arithmetic.h - Code for element-wise ops ---------------------------===//
//
// Operands are in their register types, and of the types that expand-types
// leaves: f16 and bf16 are only converted, and c64 only taken apart or built.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_ARITHMETIC_H
#define XLAC_BACKENDS_COMMON_ARITHMETIC_H

#include "xlac/Backends/Common/KernelBuilder.h"
#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

mlir::Value emitUnary(KernelBuilder &b, core::UnaryKind kind, DType type,
                      mlir::Value x);

mlir::Value emitBinary(KernelBuilder &b, core::BinaryKind kind, DType type,
                       mlir::Value x, mlir::Value y);

mlir::Value emitCompare(KernelBuilder &b, core::Predicate predicate, DType type,
                        mlir::Value x, mlir::Value y);

mlir::Value emitConvert(KernelBuilder &b, DType from, DType to, mlir::Value x);

/// `x * y + sum`, rounded once if the target can.
mlir::Value emitMultiplyAdd(KernelBuilder &b, DType type, mlir::Value x,
                            mlir::Value y, mlir::Value sum);

mlir::Value emitZero(KernelBuilder &b, DType type, int64_t width = 1);

mlir::Value emitIsNan(KernelBuilder &b, mlir::Value x);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_ARITHMETIC_H
