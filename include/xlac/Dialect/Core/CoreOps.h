//===- CoreOps.h - Ops of the core dialect --------------------------------===//

#ifndef XLAC_DIALECT_CORE_COREOPS_H
#define XLAC_DIALECT_CORE_COREOPS_H

#include "xlac/Dialect/Core/CoreInterfaces.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace xlac::core {

/// Whether ops of the dialect take and give `type`.
bool isCoreTensor(mlir::Type type);

} // namespace xlac::core

#include "xlac/Dialect/Core/CoreDialect.h.inc"

#define GET_ATTRDEF_CLASSES
#include "xlac/Dialect/Core/CoreAttributes.h.inc"

#define GET_OP_CLASSES
#include "xlac/Dialect/Core/CoreOps.h.inc"

namespace xlac::core {

/// The op that gives `fusion` its kind, or the first if there are several.
/// Null for a `loop` and a `multi`.
mlir::Operation *getHero(FusionOp fusion);

} // namespace xlac::core

#endif // XLAC_DIALECT_CORE_COREOPS_H
