//===- Model.cpp - Fuzzes import, and the phases that check a model -------===//

#include "Support.h"

#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Passes/Phases.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;
using namespace xlac;

Error fuzz::parse(StringRef data) {
  std::unique_ptr<MLIRContext> context = createContext();
  Expected<ImportedModel> model =
      importModel(writeFile("model", data), {}, context.get());
  if (!model)
    return model.takeError();
  auto passes = PassManager::on<ModuleOp>(context.get());
  passes.enableVerifier(false);
  for (Phase phase : getPhasesBetween(Phase::Import, Phase::Legalize))
    buildPhase(phase, passes, Selection(), cpu::getBackend());
  if (succeeded(passes.run(*model->module)) && failed(verify(*model->module)))
    llvm::report_fatal_error("legalization left invalid IR");
  return Error::success();
}
