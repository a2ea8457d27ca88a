//===- Copies.h - Kernels that only copy ----------------------------------===//

#ifndef XLAC_PASSES_SCHEDULE_COPIES_H
#define XLAC_PASSES_SCHEDULE_COPIES_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// Makes `use` read a copy of its value, which a new kernel makes just
/// `before`. The kernel reads no size that is `stale` there.
void replaceWithCopy(mlir::OpOperand &use, mlir::Operation *before,
                     const llvm::DenseSet<mlir::Value> &stale = {});

/// What `kernel` copies. Null if it does anything else.
mlir::Value getCopied(mlir::Operation *kernel);

/// What `kernel` copies, or may scatter into in place. Otherwise null.
mlir::Value findUpdated(mlir::Operation *kernel);

/// The ops that read the memory of `tensor`; once for each use.
SmallVector<mlir::Operation *> getReaders(mlir::Value tensor);

/// The ops of `block` that read the memory of `tensor`, by themselves or in
/// their regions; once for each use.
SmallVector<mlir::Operation *> getReaders(mlir::Value tensor,
                                          mlir::Block &block);

} // namespace xlac

#endif // XLAC_PASSES_SCHEDULE_COPIES_H
