//===- Weights.h - Which weights tolerate being rewritten -----------------===//
//
// Weights are of f32 or f64, with one column of the result along their last
// dimension.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_ANALYSIS_WEIGHTS_H
#define XLAC_ANALYSIS_WEIGHTS_H

#include "xlac/Support/Tensor.h"

namespace xlac {

/// Whether some column holds only round numbers, such as integers or powers of
/// two. Its sums of integers can be exact, and would not be after a rewrite
/// that rounds. Trained weights use all their digits, so their sums round in
/// any case.
bool mayGiveExactSums(const Tensor &weights);

/// Whether a filter of [taps..., C, F] can afford that each tap rounds like the
/// largest tap of its input and output channel. It cannot if it has zeros or
/// tiny taps by design, as a masked filter does, or if a column has one sign
/// and a tap so small that this could change the sign of a result. Nor can it
/// if a tap is huge.
bool hasEvenTaps(const Tensor &filter);

} // namespace xlac

#endif // XLAC_ANALYSIS_WEIGHTS_H
