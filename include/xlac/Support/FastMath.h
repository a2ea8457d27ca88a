//===- FastMath.h - Permission to trade accuracy for speed ----------------===//
//
// By default an element of a result is off only by the rounding of the terms
// that it depends on. A module with the attribute `core.fast_math` also allows
// rewrites that are only accurate relative to a tensor's largest element.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_SUPPORT_FASTMATH_H
#define XLAC_SUPPORT_FASTMATH_H

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

inline constexpr llvm::StringLiteral fastMathAttrName = "core.fast_math";

void allowFastMath(mlir::ModuleOp module);

/// Whether the module around `op` allows fast math.
bool allowsFastMath(mlir::Operation *op);

} // namespace xlac

#endif // XLAC_SUPPORT_FASTMATH_H
