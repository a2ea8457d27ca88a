//===- Blame.h - Where a compilation goes wrong -----------------*- C++ -*-===//

#ifndef XLAC_TOOLS_XLAC_BLAME_H
#define XLAC_TOOLS_XLAC_BLAME_H

#include "Compilation.h"

namespace xlac {

/// For a model whose results for `inputs` differ from the interpreter's, a
/// sentence that names the first node and the first pass at which they do.
/// Empty if the model cannot be compiled again.
std::string findCulprit(Compilation &compilation, const Options &options,
                        ArrayRef<Tensor> inputs);

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_BLAME_H
