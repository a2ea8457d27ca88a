//===- xlac-opt.cpp - Runs any pass or phase on MLIR text -----------------===//

#include "Debugging.h"
#include "PhasePasses.h"
#include "TestEquivalence.h"

#include "xlac/Backends/Backends.h"
#include "xlac/Backends/Common/Passes.h"
#include "xlac/Passes/Phases.h"

#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/ToolOutputFile.h"

static llvm::LogicalResult run(llvm::StringRef inputPath,
                               llvm::StringRef outputPath,
                               mlir::DialectRegistry &registry) {
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();
  xlac::applyDebuggingOptions(config);
  // These print a list, and must not wait for input.
  bool needsInput = !config.shouldShowDialects() && !config.shouldListPasses();

  std::string error;
  auto input = needsInput ? mlir::openInputFile(inputPath, &error)
                          : llvm::MemoryBuffer::getMemBuffer("");
  auto output = input ? mlir::openOutputFile(outputPath, &error) : nullptr;
  if (!output) {
    llvm::errs() << error << '\n';
    return llvm::failure();
  }
  if (failed(
          mlir::MlirOptMain(output->os(), std::move(input), registry, config)))
    return llvm::failure();
  output->keep();
  return llvm::success();
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  mlir::DialectRegistry registry;
  xlac::registerDialects(registry);
  xlac::registerPasses();
  for (const xlac::TargetBackend *backend : xlac::getTargetBackends()) {
    backend->registerDialects(registry);
    backend->registerPasses();
  }
  xlac::registerCommonPasses();
  xlac::registerPhasePasses();
  xlac::registerTestEquivalencePass();
  std::string help =
      mlir::registerCLIOptions("Runs xlac's passes on MLIR text\n", registry);
  xlac::registerDebuggingOptions();
  auto [inputPath, outputPath] = mlir::parseCLIOptions(argc, argv, help);
  return mlir::asMainReturnCode(run(inputPath, outputPath, registry));
}
