//===- RoundingCost.h - Telling the user what narrow numbers cost ---------===//

#ifndef XLAC_DRIVER_RUN_ROUNDINGCOST_H
#define XLAC_DRIVER_RUN_ROUNDINGCOST_H

#include "LayerErrors.h"
#include "Trials.h"

namespace xlac {

/// Prints how far the `outputs` of `trial` are from its unrounded ones, and
/// which of `layers` add most. It fails if an output exceeds `tolerance`.
Error reportRoundingCost(const Trial &trial, ArrayRef<Port> ports,
                         ArrayRef<Tensor> outputs, ArrayRef<LayerError> layers,
                         std::optional<double> tolerance);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_ROUNDINGCOST_H
