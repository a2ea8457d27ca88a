//===- Nvvm.h - What threads know of each other ---------------------------===//

#ifndef XLAC_BACKENDS_CUDA_KERNELS_NVVM_H
#define XLAC_BACKENDS_CUDA_KERNELS_NVVM_H

#include "xlac/Backends/Common/KernelBuilder.h"
#include "xlac/Dialect/Core/Precision.h"

#include "mlir/IR/DialectRegistry.h"

namespace xlac::cuda {

inline constexpr int64_t warpSize = 32;

/// Writes every NVVM op that kernels use.
class Nvvm {
public:
  explicit Nvvm(KernelBuilder &b);

  static void registerDialect(mlir::DialectRegistry &registry);

  mlir::Value getThreadNumber() const;
  mlir::Value getBlockNumber() const;

  /// Every thread of the block must reach it.
  void emitBarrier() const;

  /// The `value`, of any type, of the thread whose number differs in the bits
  /// of `mask`. Every thread of the warp must reach it.
  mlir::Value shuffle(mlir::Value value, int64_t mask) const;

  /// Starts copying 4, 8 or 16 `bytes` from global to shared memory, or zeros
  /// if `isValid` is false. It may be null.
  void copyAsync(mlir::Value to, mlir::Value from, int64_t bytes,
                 mlir::Value isValid) const;
  /// Makes one group of the copies that this thread has started since the last.
  void commitCopies() const;
  /// Waits until at most `pending` of its groups are under way.
  void waitForCopies(int64_t pending) const;

  /// Rounds f32 lanes to `precision`, and packs them in order into registers.
  Values pack(Precision precision, mlir::Value lanes) const;
  /// Adds to a warp's 16 by 8 `sums` the product of two fragments. Each thread
  /// gives four registers of `left`, two of `right` and four of `sums`. Every
  /// thread of the warp must reach it.
  Values multiply(Precision precision, ArrayRef<mlir::Value> left,
                  ArrayRef<mlir::Value> right,
                  ArrayRef<mlir::Value> sums) const;

private:
  /// `result` may be null.
  mlir::Value call(const Twine &name, mlir::Type result,
                   mlir::ValueRange arguments) const;
  KernelBuilder &b;
};

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNELS_NVVM_H
