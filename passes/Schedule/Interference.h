//===- Interference.h - Which tensors cannot share memory -----------------===//

#ifndef XLAC_PASSES_SCHEDULE_INTERFERENCE_H
#define XLAC_PASSES_SCHEDULE_INTERFERENCE_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// Whether one of the two is still needed when the other is written. Neither is
/// a reshape, and the kernels are in their final order.
bool interfere(mlir::Value first, mlir::Value second);

} // namespace xlac

#endif // XLAC_PASSES_SCHEDULE_INTERFERENCE_H
