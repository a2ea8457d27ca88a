//===- TileCycles.h - The time of a GPU's tiles ---------------------------===//

#ifndef XLAC_BACKENDS_CUDA_TILECYCLES_H
#define XLAC_BACKENDS_CUDA_TILECYCLES_H

#include "xlac/Analysis/Contraction.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cuda {

/// The cycles that the kernel for `shape` takes on the multiprocessors of
/// `target`, each of which does `fmas` f32 multiply-adds a cycle, with its
/// operands in the L2 cache.
double estimateTileCycles(const ContractionShape &shape,
                          core::TargetAttr target, double fmas);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_TILECYCLES_H
