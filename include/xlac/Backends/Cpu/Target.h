//===- Target.h - The target of code for a CPU ----------------------------===//

#ifndef XLAC_BACKENDS_CPU_TARGET_H
#define XLAC_BACKENDS_CPU_TARGET_H

#include "xlac/Devices/Device.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cpu {

/// What the features of a CPU say of its vector registers. The defaults are
/// those of AVX2.
struct VectorUnit {
  int64_t bytes = 32, registers = 16;
  bool hasFma = true;
  Instructions instructions = Instructions::ConvertF16 | Instructions::Pmaddwd |
                              Instructions::Pmaddubsw;
};

core::TargetAttr makeTarget(mlir::MLIRContext *context,
                            const VectorUnit &vectors, const Caches &caches);

/// The target of the module around `op`. If that gives no vector registers, it
/// is a Zen 3.
core::TargetAttr getTargetOf(mlir::Operation *op);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_TARGET_H
