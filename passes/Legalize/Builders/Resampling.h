//===- Resampling.h - Images at other positions ---------------------------===//
//
// Each axis is resized on its own, by gathering at the positions in a table.
// Those are worked out in f32 as in TensorFlow, whose rounding picks the
// pixels. For fixed sizes the tables become constants.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_RESAMPLING_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_RESAMPLING_H

#include "Indexing.h"
#include "Spread.h"

namespace xlac::legalize {

bool hasHalfPixelCenters(const Node &node);

/// Checks the height and width that the first input is resized to.
FailureOr<Dims> checkTargetSize(Node &node, const Dims &size);
/// The same for those in the input `size`.
FailureOr<Dims> getTargetSize(Node &node);

/// Each element's position along `axis`, as f32.
Expr getPixels(Node &node, const Dims &shape, int64_t axis);

/// The distance between neighbours among `to` pixels, along an axis of `from`.
Expr getScale(Node &node, Size from, Size to);
/// Where each of `to` pixels lies along an axis of `from`, measured from the
/// edge.
Expr getSourcePositions(Node &node, Size from, Size to);
/// The same, measured from the first pixel.
Expr getSourceCoordinates(Node &node, Size from, Size to);

/// `table` as a constant, if it is known.
Value foldTable(Expr table);

/// The pixels at whole `coordinates` along `axis`, or at the nearest edge.
Expr takePixels(Expr images, int64_t axis, Expr coordinates);

/// The weighted pixels that make up each pixel along a resized axis, as two
/// tables [pixels, taps].
struct Taps {
  Expr coordinates, weights;
};

/// Gives f32.
Expr applyTaps(Expr images, int64_t axis, const Taps &taps);
/// Sends each pixel's gradient back to its taps, along an axis of `length`.
Expr revertTaps(Expr gradients, int64_t axis, Size length, const Taps &taps);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_RESAMPLING_H
