//===- Precision.h - How products round their operands ----------*- C++ -*-===//

#ifndef XLAC_BACKENDS_CUDA_PRECISION_H
#define XLAC_BACKENDS_CUDA_PRECISION_H

#include <cstdint>

namespace xlac::cuda {

/// What the operands of an f32 product are rounded to. All but `F32` run on
/// tensor cores. Sums are always of f32.
enum class Precision : uint8_t { F32, TF32, F16, BF16 };

/// Tensor cores of the kind that xlac uses, and `cp.async`, start here.
inline constexpr unsigned ampereCapability = 80;

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_PRECISION_H
