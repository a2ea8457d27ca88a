//===- Gamma.h - Random numbers with a gamma distribution -----------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_GAMMA_H
#define XLAC_PASSES_LEGALIZE_OPS_GAMMA_H

#include "Registry/OpRegistry.h"

namespace xlac::legalize {

void registerGammaOps(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_GAMMA_H
