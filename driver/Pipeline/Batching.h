//===- Batching.h - Compiling for a batch size given at run time ----------===//

#ifndef XLAC_DRIVER_PIPELINE_BATCHING_H
#define XLAC_DRIVER_PIPELINE_BATCHING_H

#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// Proves that the rows of the batch are independent, and lowers the model for
/// a few sizes. `compilation` has a batch and is past legalization. The program
/// refers to the modules that this adds to `pieces`.
Expected<Program>
buildBatchProgram(Compilation &compilation,
                  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> &pieces);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_BATCHING_H
