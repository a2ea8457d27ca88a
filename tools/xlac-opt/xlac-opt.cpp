//===- xlac-opt.cpp - Runs any pass or phase on MLIR text -----------------===//

#include "PhasePasses.h"
#include "TestEquivalence.h"

#include "xlac/Backends/Backends.h"
#include "xlac/Passes/Phases.h"

#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  xlac::registerDialects(registry);
  xlac::registerPasses();
  for (const xlac::TargetBackend *backend : xlac::getTargetBackends())
    backend->registerPasses();
  xlac::registerPhasePasses();
  xlac::registerTestEquivalencePass();
  return mlir::asMainReturnCode(mlir::MlirOptMain(
      argc, argv, "Runs xlac's passes on MLIR text\n", registry));
}
