//===- Passes.h - Passes that form kernels --------------------------------===//

#ifndef XLAC_PASSES_FUSION_PASSES_H
#define XLAC_PASSES_FUSION_PASSES_H

#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"

namespace xlac {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Passes/Fusion/Passes.h.inc"

/// On a function, if its weights are to be stored as those of the same model
/// for another batch size: a dictionary of the layouts chosen so far.
inline constexpr llvm::StringLiteral layoutsAttrName = "core.layouts";

/// Adds the passes of the phase to a pass manager for a module.
void buildFusionPhase(mlir::OpPassManager &passes);

} // namespace xlac

#endif // XLAC_PASSES_FUSION_PASSES_H
