//===- Passes.h - The CPU back end's passes -------------------------------===//

#ifndef XLAC_BACKENDS_CPU_PASSES_H
#define XLAC_BACKENDS_CPU_PASSES_H

#include "xlac/Passes/TargetBackend.h"

#include "mlir/Pass/Pass.h"

namespace xlac::cpu {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Backends/Cpu/Passes.h.inc"

/// The back end's part in the pipeline.
const TargetBackend &getBackend();

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PASSES_H
