//===- Bincount.h - Counting equal integers -------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_BINCOUNT_H
#define XLAC_PASSES_LEGALIZE_OPS_BINCOUNT_H

#include "Registry/OpRegistry.h"

namespace xlac::legalize {

/// They belong to the family of scatters.
void registerBincountOps(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_BINCOUNT_H
