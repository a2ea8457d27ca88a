//===- Passes.h - Passes that form kernels --------------------------------===//

#ifndef XLAC_PASSES_FUSION_PASSES_H
#define XLAC_PASSES_FUSION_PASSES_H

#include "xlac/Passes/TargetBackend.h"

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Fusion/Passes.h.inc"

/// Adds the passes of the phase to a pass manager for a module.
void buildFusionPhase(mlir::OpPassManager &passes,
                      const TargetBackend &backend);

} // namespace xlac

#endif // XLAC_PASSES_FUSION_PASSES_H
