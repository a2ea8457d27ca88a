//===- Bisect.h - Where a compilation goes wrong --------------------------===//

#ifndef XLAC_DRIVER_RUN_BISECT_H
#define XLAC_DRIVER_RUN_BISECT_H

#include "Trials.h"

namespace xlac {

/// For a model whose results in `trial` differ from the interpreter's, a
/// sentence that names the first node and the first pass at which they do.
/// Empty if the model cannot be compiled again.
std::string bisect(Compilation &compilation, const VerifyOptions &options,
                   const Trial &trial);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_BISECT_H
