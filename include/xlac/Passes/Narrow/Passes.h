//===- Passes.h - Passes that make weights smaller ------------------------===//

#ifndef XLAC_PASSES_NARROW_PASSES_H
#define XLAC_PASSES_NARROW_PASSES_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Narrow/Passes.h.inc"

} // namespace xlac

#endif // XLAC_PASSES_NARROW_PASSES_H
