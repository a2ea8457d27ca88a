//===- Xla.h - What XLA's ops have in common ------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_XLA_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_XLA_H

#include "Indexing.h"

namespace xlac::legalize {

/// The lists, one after another.
Shape joinAxes(std::initializer_list<ArrayRef<int64_t>> lists);

/// The axes below `rank` that are not among `axes`, in ascending order.
Shape getOtherAxes(ArrayRef<int64_t> axes, int64_t rank);

/// Checks that `axes`, which a refusal calls `what`, differ and are in
/// [0, rank).
LogicalResult checkAxes(Node &node, StringRef what, ArrayRef<int64_t> axes,
                        int64_t rank);

/// Reads `name`, a positive number for each of `rank` dimensions.
FailureOr<Shape> getPositiveInts(Node &node, StringRef name, int64_t rank);

/// Reads `name`, the amounts of padding between elements.
FailureOr<Shape> getGaps(Node &node, StringRef name);

/// Reads `padding`, a pair of amounts of either sign for each of
/// `rank` dimensions.
FailureOr<Margins> getSignedMargins(Node &node, int64_t rank);

/// The bits of a float without its sign.
Expr getMagnitudeBits(Expr x);

/// The integers that order floats as their bits do: -0 precedes 0, and a NaN is
/// at the end of its sign. Other real numbers stay as they are.
Expr toTotalOrder(Expr x);

/// The length of `size` elements with `gap` between each two.
Size addGaps(Size size, int64_t gap);

/// Puts the scalar `value` between and around the elements. A negative margin
/// then cuts elements off.
FailureOr<Value> padOrCut(Node &node, Value input, Value value,
                          const Margins &margins, ArrayRef<int64_t> interior);

/// The same before windows, whose margins may cut off more than there is.
FailureOr<Value> padForWindows(Node &node, Value input, Value value,
                               Margins margins, ArrayRef<int64_t> interior);

/// How often a window fits into `length` elements.
Size countWindows(Size length, Size taps, int64_t stride, int64_t dilation);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_XLA_H
