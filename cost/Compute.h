//===- Compute.h - The time that a kernel computes for --------------------===//

#ifndef XLAC_COST_COMPUTE_H
#define XLAC_COST_COMPUTE_H

#include "xlac/Devices/Device.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cost {

struct Compute {
  /// On one core of a CPU or on a whole GPU, if it never waits for memory.
  double seconds = 0;
  /// The pieces in which threads share it.
  int64_t chunks = 1;
  int64_t scratchBytes = 0;
};

Compute estimateCompute(mlir::Operation *kernel, const Device &device,
                        core::TargetAttr target);

} // namespace xlac::cost

#endif // XLAC_COST_COMPUTE_H
