//===- Target.h - The target of code for a GPU ----------------------------===//

#ifndef XLAC_BACKENDS_CUDA_TARGET_H
#define XLAC_BACKENDS_CUDA_TARGET_H

#include "xlac/Devices/Device.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cuda {

/// Tensor cores of the kind that xlac uses, and `cp.async`, start here.
inline constexpr unsigned ampereCapability = 80;

/// For code of the compute capability `capability` that is to fill `device`.
core::TargetAttr makeTarget(mlir::MLIRContext *context, const Device &device,
                            unsigned capability);

/// The target of the module around `op`. If that gives no multiprocessors, it
/// is the default GPU.
core::TargetAttr getTargetOf(mlir::Operation *op);

/// What the module around a kernel says of the code to emit for it.
struct KernelOptions {
  static KernelOptions of(mlir::Operation *op) {
    return {getTargetOf(op), core::getPrecision(op)};
  }

  core::TargetAttr target;
  /// All but `F32` run on tensor cores.
  Precision precision = Precision::F32;
};

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_TARGET_H
