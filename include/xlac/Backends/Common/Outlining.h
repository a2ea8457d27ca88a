//===- Outlining.h - Kernels as functions ---------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_OUTLINING_H
#define XLAC_BACKENDS_COMMON_OUTLINING_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace xlac {

/// The name of the function for the kernel at `index` of Program::kernels.
std::string getKernelName(size_t index);

/// What `outline-kernels` makes, for the part of Program::kernels that starts
/// at `firstIndex`. The new module has the attributes of the kernels' own,
/// which is only read, so several threads may outline from it at once.
mlir::OwningOpRef<mlir::ModuleOp>
outlineKernels(mlir::MLIRContext &context, ArrayRef<mlir::Operation *> kernels,
               size_t firstIndex = 0);

/// Calls `emit` for each outlined kernel of `module` in order, and then erases
/// its function. Reports an error for a function that is no outlined kernel,
/// and for kernels that were formed for another back end than `backend`.
LogicalResult replaceOutlinedKernels(
    mlir::ModuleOp module, StringRef backend,
    function_ref<void(mlir::Operation *kernel, StringRef name)> emit);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_OUTLINING_H
