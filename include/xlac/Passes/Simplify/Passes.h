//===- Passes.h - Passes that simplify core ops ---------------------------===//

#ifndef XLAC_PASSES_SIMPLIFY_PASSES_H
#define XLAC_PASSES_SIMPLIFY_PASSES_H

#include "xlac/Passes/TargetBackend.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Simplify/Passes.h.inc"

/// Adds the passes of the phase to a pass manager for a module.
void buildSimplifyPhase(mlir::OpPassManager &passes,
                        const TargetBackend &backend);

} // namespace xlac

#endif // XLAC_PASSES_SIMPLIFY_PASSES_H
