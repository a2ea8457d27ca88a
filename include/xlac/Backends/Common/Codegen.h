//===- Codegen.h - Runs the passes that generate code ---------------------===//

#ifndef XLAC_BACKENDS_COMMON_CODEGEN_H
#define XLAC_BACKENDS_COMMON_CODEGEN_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "llvm/IR/Module.h"

namespace xlac {

/// Runs a back end's `emit` pass on a module of outlined kernels, and verifies
/// the result.
Error emitKernels(mlir::ModuleOp module, std::unique_ptr<mlir::Pass> emit);

/// Runs a back end's `lower` pass on emitted kernels, and translates them.
Expected<std::unique_ptr<llvm::Module>>
lowerKernels(mlir::ModuleOp module, std::unique_ptr<mlir::Pass> lower,
             llvm::LLVMContext &context);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_CODEGEN_H
