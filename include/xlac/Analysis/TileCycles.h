//===- TileCycles.h - The time of a CPU's register tiles ------------------===//

#ifndef XLAC_ANALYSIS_TILECYCLES_H
#define XLAC_ANALYSIS_TILECYCLES_H

#include "xlac/Analysis/Contraction.h"

namespace xlac {

/// The cycles that the tiles of chooseTileColumns() take if no operand has to
/// be waited for, on a core that starts two FMAs a cycle.
double estimateTileCycles(const ContractionShape &shape,
                          const TargetDescription &target);

} // namespace xlac

#endif // XLAC_ANALYSIS_TILECYCLES_H
