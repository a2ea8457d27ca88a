//===- Advice.h - The options that avoid an unsupported node --------------===//

#ifndef XLAC_PASSES_CLUSTER_ADVICE_H
#define XLAC_PASSES_CLUSTER_ADVICE_H

#include "xlac/Passes/Cluster/Unsupported.h"

namespace xlac {

/// Reports the first of `unsupported` whose shape depends on data, if any.
/// Returns the `--fetch` options that it suggests.
std::string explainDataDependentShape(mlir::ModuleOp module,
                                      const Culprits &unsupported);

/// Ends `error`, which lists `unsupported`, with the ways around them. It does
/// not repeat the options `suggested`.
void advise(mlir::InFlightDiagnostic &error, mlir::ModuleOp module,
            const Culprits &unsupported, StringRef suggested);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_ADVICE_H
