//===- TransposedConv.h - Transposed convolution, by phases ---------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_TRANSPOSEDCONV_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_TRANSPOSEDCONV_H

#include "Windows.h"

namespace xlac::legalize {

/// The tensor of `shape` that a convolution with `filter` and `window` takes to
/// the shape of `input`. Neither of the two is empty.
FailureOr<Value> convolveTransposed(Node &node, Value input, Value filter,
                                    const Dims &shape, const Window &window);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_TRANSPOSEDCONV_H
