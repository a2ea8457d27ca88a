//===- TargetDescription.h - What the passes know of a machine ------------===//

#ifndef XLAC_SUPPORT_TARGETDESCRIPTION_H
#define XLAC_SUPPORT_TARGETDESCRIPTION_H

#include "xlac/Support/DType.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// The facts that tile sizes and fusion decisions come from. The defaults are
/// those of an x86-64 core with AVX2.
struct TargetDescription {
  /// Bytes in one vector register.
  int64_t vectorBytes = 32;
  int64_t vectorRegisters = 16;
  /// 1 if a multiply and an add can be one instruction.
  int64_t hasFma = 1;
  /// Data caches that one core has to itself.
  int64_t l1Bytes = int64_t{32} << 10;
  int64_t l2Bytes = int64_t{512} << 10;
  /// What a model can expect to keep in the cache that the cores share.
  int64_t l3Bytes = int64_t{16} << 20;

  /// 1 for a GPU, whose vector is the widest access of one thread.
  int64_t isGpu = 0;

  /// An NVIDIA GPU.
  static TargetDescription forGpu();

  int64_t getLanes(DType type) const {
    return vectorBytes / getByteWidth(type);
  }

  /// Records the description in the `core.target` attribute of `module`.
  void attachTo(mlir::ModuleOp module) const;

  /// The description attached to the module around `op`, with defaults for
  /// whatever is missing.
  static TargetDescription of(mlir::Operation *op);
};

} // namespace xlac

#endif // XLAC_SUPPORT_TARGETDESCRIPTION_H
