//===- Codegen.cpp - Runs the passes that generate code -------------------===//

#include "xlac/Backends/Common/Codegen.h"

#include "xlac/Support/Error.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Export.h"

using namespace mlir;
using namespace xlac;

static LogicalResult run(ModuleOp module, std::unique_ptr<Pass> pass,
                         bool verifies) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(verifies);
  passes.addPass(std::move(pass));
  return passes.run(module);
}

Error xlac::emitKernels(ModuleOp module, std::unique_ptr<Pass> emit) {
  if (failed(run(module, std::move(emit), /*verifies=*/true)))
    return internalError("an emitted kernel is not valid");
  return Error::success();
}

Expected<std::unique_ptr<llvm::Module>>
xlac::lowerKernels(ModuleOp module, std::unique_ptr<Pass> lower,
                   llvm::LLVMContext &context) {
  // LLVM verifies the translation, which is faster.
  if (failed(run(module, std::move(lower), /*verifies=*/false)))
    return internalError("cannot lower the kernels to the LLVM dialect");
  if (std::unique_ptr<llvm::Module> result =
          translateModuleToLLVMIR(module, context, "kernels"))
    return result;
  return internalError("cannot translate the kernels to LLVM IR");
}
