//===- Fragments.h - What tensor cores compute ------------------*- C++ -*-===//

#ifndef XLAC_BACKENDS_CUDA_SIMULATOR_FRAGMENTS_H
#define XLAC_BACKENDS_CUDA_SIMULATOR_FRAGMENTS_H

#include "Memory.h"

#include "xlac/Dialect/Core/Precision.h"

#include <array>

namespace xlac::cuda {

/// One thread's registers in an `mma.sync`.
struct Fragment {
  std::array<uint32_t, 4> left;
  std::array<uint32_t, 2> right;
  std::array<float, 4> sums;
};

/// Does m16n8k8 for TF32, and otherwise m16n8k16.
void multiplyFragments(Precision precision,
                       const std::array<Fragment *, warpSize> &lanes);

/// The bits of `value` in `precision`, as `cvt.rna.tf32` and `cvt.rn` give
/// them.
uint32_t roundTo(Precision precision, float value);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_SIMULATOR_FRAGMENTS_H
