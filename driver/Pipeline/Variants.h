//===- Variants.h - One program with code for several sizes ---------------===//

#ifndef XLAC_DRIVER_PIPELINE_VARIANTS_H
#define XLAC_DRIVER_PIPELINE_VARIANTS_H

#include "xlac/Driver/Pipeline/Compilation.h"

#include "xlac/Backends/Common/Program.h"

namespace xlac {

/// The program of a model for a CPU, with the variants that make it faster at
/// small sizes. `compilation` has been through every phase. It keeps the
/// modules that the program refers to.
Expected<Program> buildWithVariants(Compilation &compilation);

/// The same for a compilation that was given `layouts` to follow. They gain
/// those that the program has added.
Expected<Program> buildWithVariants(Compilation &compilation,
                                    mlir::Attribute &layouts);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_VARIANTS_H
