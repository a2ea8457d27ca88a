//===- Target.h - What a module is compiled for ---------------------------===//

#ifndef XLAC_DIALECT_CORE_TARGET_H
#define XLAC_DIALECT_CORE_TARGET_H

#include "xlac/Dialect/Core/Precision.h"
#include "xlac/Support/DType.h"

#include "mlir/IR/BuiltinOps.h"

#define GET_ATTRDEF_CLASSES
#include "xlac/Dialect/Core/Target.h.inc"

namespace xlac::core {

/// On a module: the name of the back end whose pipeline it goes through.
inline constexpr llvm::StringLiteral backendAttrName = "core.backend";
/// On a module: a TargetAttr. Stored modules may have an older dictionary.
inline constexpr llvm::StringLiteral targetAttrName = "core.target";
/// On a module: a PrecisionAttr.
inline constexpr llvm::StringLiteral precisionAttrName = "core.precision";
/// On a module: f16, bf16 or i8, the type to store its weights in.
inline constexpr llvm::StringLiteral weightsAttrName = "core.weights";
/// On a module: a dictionary of what the inputs of its products were on some
/// samples. `xlac/Passes/Narrow/Calibration.h` describes the entries.
inline constexpr llvm::StringLiteral calibrationAttrName = "core.calibration";

/// Says what `module` is compiled for, in place of whatever it said before.
void setTarget(mlir::ModuleOp module, StringRef backend, TargetAttr target,
               Precision precision = Precision::F32);

/// The attribute `name` of `op` if that is a module, or else of the module
/// around it. Null if there is none.
mlir::Attribute getModuleAttr(mlir::Operation *op, StringRef name);

/// The target of that module; null if it has none.
TargetAttr findTarget(mlir::Operation *op);

Precision getPrecision(mlir::Operation *op);

/// The type that the module around `op` asks its weights to be stored in.
std::optional<DType> getWeightsType(mlir::Operation *op);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_TARGET_H
