//===- LowerToLlvm.h - From kernels to the LLVM dialect -------------------===//

#ifndef XLAC_BACKENDS_COMMON_LOWERTOLLVM_H
#define XLAC_BACKENDS_COMMON_LOWERTOLLVM_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"

namespace xlac {

/// Adds the dialects that a KernelBuilder writes, and their translations.
void registerEmitterDialects(mlir::DialectRegistry &registry);
void loadEmitterDialects(mlir::MLIRContext &context);

/// Converts all ops of `module` to the LLVM dialect, except for those of
/// `keptDialects`.
LogicalResult convertToLlvmDialect(mlir::ModuleOp module,
                                   ArrayRef<StringRef> keptDialects = {});

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_LOWERTOLLVM_H
