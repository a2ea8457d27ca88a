//===- Sharing.h - At which sizes threads share a kernel ------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_SHARING_H
#define XLAC_BACKENDS_CPU_PROGRAM_SHARING_H

#include "Runtime/Tables.h"

#include "xlac/Backends/Cpu/Kernel.h"

namespace xlac::cpu {

/// The work of a kernel is in proportion to the product of some of its sizes.
struct Sharing {
  /// If in doubt it leaves a size out, and so takes the work to be more.
  static Sharing of(mlir::Operation *kernel, const KernelInfo &info);

  /// Empty if the work is the same in every run, or is never shared.
  SmallVector<xlac_factor> factors;
  /// The least product that is worth sharing.
  int64_t leastProduct = 0;
};

/// How many pieces of `kernel` the tasks can share out.
int64_t getChunks(const KernelInfo &kernel);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_SHARING_H
