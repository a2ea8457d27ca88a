//===- Batching.h - Compiling for a batch size given at run time ----------===//

#ifndef XLAC_DRIVER_PIPELINE_BATCHING_H
#define XLAC_DRIVER_PIPELINE_BATCHING_H

#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

/// The range of rows that the feeds of `selection` share, if any has one. Gives
/// those feeds the rows of `--batch`.
Expected<std::optional<BatchRange>> resolveBatch(const Options &options,
                                                 Selection &selection);

/// Proves that the rows of the batch are independent, and lowers the model for
/// a few sizes. `compilation` has a batch and is past legalization. It keeps
/// the modules that the program refers to.
Expected<Program> buildBatchProgram(Compilation &compilation);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_BATCHING_H
