//===- Precision.h - The numbers that products work on --------------------===//

#ifndef XLAC_DIALECT_CORE_PRECISION_H
#define XLAC_DIALECT_CORE_PRECISION_H

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/OpImplementation.h"

#include "xlac/Dialect/Core/Precision.h.inc"

#endif // XLAC_DIALECT_CORE_PRECISION_H
