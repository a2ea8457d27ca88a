//===- FloorDivision.h - JAX's division of sizes --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_STABLEHLO_FLOORDIVISION_H
#define XLAC_PASSES_LEGALIZE_STABLEHLO_FLOORDIVISION_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// JAX divides sizes by truncating, and then chooses a correction. If `chosen`
/// is that choice, gives the quotient with a formula, so that it equals the
/// size which it stands for. Otherwise gives `chosen`.
Value restoreFloorDivision(Node &node, Value chosen);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_STABLEHLO_FLOORDIVISION_H
