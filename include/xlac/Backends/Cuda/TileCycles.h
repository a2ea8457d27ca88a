//===- TileCycles.h - The time of a GPU's tiles ---------------------------===//

#ifndef XLAC_BACKENDS_CUDA_TILECYCLES_H
#define XLAC_BACKENDS_CUDA_TILECYCLES_H

#include "xlac/Analysis/Contraction.h"

namespace xlac::cuda {

/// The cycles that the kernel for `shape` takes on `count` multiprocessors,
/// each of which does `fmas` f32 multiply-adds a cycle, with its operands in
/// the L2 cache.
double estimateTileCycles(const ContractionShape &shape, int64_t count,
                          double fmas);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_TILECYCLES_H
