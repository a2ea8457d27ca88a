//===- GeneralWindows.h - XLA's windows over all dimensions ---------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_GENERALWINDOWS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_GENERALWINDOWS_H

#include "GeneralReductions.h"

namespace xlac::legalize {

/// Each list has an entry for each dimension of a tensor.
struct GeneralWindow {
  Dims taps;
  Shape strides, dilations;
  /// How far apart the elements of the tensor are put, before it is padded.
  Shape spacings;
  Margins margins;
};

/// Reduces what lies under the window at each of its positions.
FailureOr<Values> reduceWindows(const Reduction &reduction,
                                const GeneralWindow &window);

/// For each position of the window, the row-major place in `input` of the
/// element that wins there, or -1 if there is none. The window goes through its
/// elements in order, and keeps the last winner where `keeps` holds of that and
/// the next element.
FailureOr<Value> findWinners(Node &node, Value input,
                             const GeneralWindow &window,
                             const ScalarFunction &keeps);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_GENERALWINDOWS_H
