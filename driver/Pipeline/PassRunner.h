//===- PassRunner.h - Running passes for the driver -----------------------===//

#ifndef XLAC_DRIVER_PIPELINE_PASSRUNNER_H
#define XLAC_DRIVER_PIPELINE_PASSRUNNER_H

#include "xlac/Passes/Phases.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

class DiagnosticPrinter;

/// Makes every pipeline in `context` skip the passes `names`, which must be
/// optional ones and outlive those pipelines.
Error disablePasses(mlir::MLIRContext &context, ArrayRef<std::string> names);

/// Runs the passes that `build` adds as part of `phase`, and tells a refused
/// model from a bug by whether `diagnostics` has seen an error. `afterPass`, if
/// given, is told the name of each pass that has run.
Error runPipeline(mlir::ModuleOp module, Phase phase,
                  function_ref<void(mlir::OpPassManager &)> build,
                  function_ref<void(StringRef)> afterPass,
                  const DiagnosticPrinter &diagnostics);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_PASSRUNNER_H
