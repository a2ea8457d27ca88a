//===- Blame.h - Where a compilation goes wrong -----------------*- C++ -*-===//

#ifndef XLAC_TOOLS_XLAC_BLAME_H
#define XLAC_TOOLS_XLAC_BLAME_H

#include "Trials.h"

namespace xlac {

/// For a model whose results in `trial` differ from the interpreter's, a
/// sentence that names the first node and the first pass at which they do.
/// Empty if the model cannot be compiled again.
std::string findCulprit(Compilation &compilation, const Options &options,
                        const Trial &trial);

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_BLAME_H
