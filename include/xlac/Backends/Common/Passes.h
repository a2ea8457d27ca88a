//===- Passes.h - Passes that all back ends share -------------------------===//

#ifndef XLAC_BACKENDS_COMMON_PASSES_H
#define XLAC_BACKENDS_COMMON_PASSES_H

#include "mlir/Pass/Pass.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Backends/Common/Passes.h.inc"

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_PASSES_H
