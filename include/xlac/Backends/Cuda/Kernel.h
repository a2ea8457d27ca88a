//===- Kernel.h - Code for one kernel on a GPU ----------------------------===//
//
// A kernel runs on a one-dimensional grid of one-dimensional blocks. Its code
// is a device function, which the program wraps in an entry point:
//
//     void kernel(const struct xlac_call *call)
//
// It calls these, which the program defines and which are inlined:
//
//     global void *xlac_operand(const struct xlac_call *, int32_t i)
//         The buffer of input i of the op, or of result i - (number of inputs),
//         in address space 1. `i` need not be a constant. A buffer is aligned
//         to 16 bytes, or to its size rounded up to a power of two if that is
//         less.
//     void xlac_fail(const struct xlac_call *, int32_t check)
//         Reports the op's `core.check` of that ordinal, in walk order.
//
// It also calls functions of the C math library by their usual names, which the
// device math library defines. Of NVVM it uses the thread and block numbers,
// `barrier0`, full-warp `shfl.sync`, static shared memory, `cp.async`, and
// `mma.sync` with its conversions.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_CUDA_KERNEL_H
#define XLAC_BACKENDS_CUDA_KERNEL_H

#include "xlac/Backends/Cuda/Target.h"
#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"

#include <optional>

namespace xlac::cuda {

/// Within the limits of every supported GPU.
struct KernelInfo {
  /// From the attributes of `function`, if that is the function of a kernel.
  static std::optional<KernelInfo> of(mlir::Operation *function);
  void attachTo(mlir::Operation *function) const;

  int64_t blocks = 1;
  int64_t threads = 32;
  int64_t sharedBytes = 0;
};

/// Adds the dialects that kernels are written in, and their translations.
void registerKernelDialects(mlir::DialectRegistry &registry);

/// The name of the device function that the entry point `entry` calls.
inline std::string getBodyName(StringRef entry) {
  return (entry + "_body").str();
}

/// Appends the function `name` for `kernel`, a `core.fusion` or a
/// `core.parallel`, to `module`, and attaches the returned info to it.
KernelInfo emitKernel(mlir::Operation *kernel, StringRef name,
                      KernelOptions options, mlir::ModuleOp module);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNEL_H
