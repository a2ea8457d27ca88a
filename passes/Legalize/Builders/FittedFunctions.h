//===- FittedFunctions.h - Special functions as Chebyshev series ----------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_FITTEDFUNCTIONS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_FITTEDFUNCTIONS_H

#include "Expr.h"

namespace xlac::legalize {

/// The relative error that a function which is computed in f64 may have, since
/// it is then rounded to the type of the node's first input.
double getErrorBelowRounding(Node &node);

// These take and give f64.

/// The x with erf(x) = y, given also 1 - |y| in full precision.
Expr invertErf(Expr y, Expr tail);

/// exp(-|x|) * I(order, x), for the order 0 or 1.
Expr buildScaledBessel(Expr x, int order);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_FITTEDFUNCTIONS_H
