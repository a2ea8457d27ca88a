//===- Passes.h - The CUDA back end's passes ------------------------------===//

#ifndef XLAC_BACKENDS_CUDA_PASSES_H
#define XLAC_BACKENDS_CUDA_PASSES_H

#include "xlac/Passes/TargetBackend.h"

#include "mlir/Pass/Pass.h"

namespace xlac::cuda {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "xlac/Backends/Cuda/Passes.h.inc"

/// The back end's part in the pipeline.
const TargetBackend &getBackend();

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_PASSES_H
