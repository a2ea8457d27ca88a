//===- Backends.h - The back ends that generate code ----------------------===//

#ifndef XLAC_BACKENDS_BACKENDS_H
#define XLAC_BACKENDS_BACKENDS_H

#include "xlac/Passes/TargetBackend.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// The first is the default.
ArrayRef<const TargetBackend *> getTargetBackends();

/// The back end that the `core.backend` of `module` names, or the default if it
/// has none. Null if the name is not known.
const TargetBackend *findTargetBackend(mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_BACKENDS_BACKENDS_H
