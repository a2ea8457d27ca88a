//===- IntegerSums.h - Checking each product of bytes alone ---------------===//

#ifndef XLAC_DRIVER_RUN_INTEGERSUMS_H
#define XLAC_DRIVER_RUN_INTEGERSUMS_H

#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// Compiles one product of each shape that multiplies bytes in `narrowed`, with
/// its own weights, and fails unless its sums on random bytes are exactly the
/// interpreter's. Returns how many there are.
Expected<int64_t> checkIntegerSums(Compilation &compilation,
                                   mlir::ModuleOp narrowed);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_INTEGERSUMS_H
