//===- BinarySearch.h - Positions in sorted rows --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_BINARYSEARCH_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_BINARYSEARCH_H

#include "Expr.h"

namespace xlac::legalize {

/// For each of `values`, how many leading entries along the last dimension of
/// `sorted` come before it. A binary search finds one bit of that in each step.
Expr countPreceding(Value sorted, Expr values, bool countsEqual);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_BINARYSEARCH_H
