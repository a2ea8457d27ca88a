//===- Detection.h - What the ops on boxes share --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_DETECTION_H
#define XLAC_PASSES_LEGALIZE_OPS_DETECTION_H

#include "Builders/Expr.h"

namespace xlac::legalize {

/// Intersection over union, which is zero for a box without area. Each function
/// gives the coordinate of some boxes by its place in [y1, x1, y2, x2].
Expr buildOverlaps(llvm::function_ref<Expr(int64_t)> first,
                   llvm::function_ref<Expr(int64_t)> second);

void registerCombinedSuppression(OpRegistry &ops);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_DETECTION_H
