//===- Spatial.h - Data formats, strides and padding ----------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H

#include "Windows.h"

namespace xlac::legalize {

/// Whether the node's `data_format` has the channels right after the batch.
bool isChannelsFirst(const Node &node);

/// From the node's data format to the core dialect's, and back.
Value toChannelsLast(Node &node, Value input);
Value fromChannelsLast(Node &node, Value input);
Dims toChannelsLast(const Node &node, const Dims &list);

/// Reads `name`, a positive number for each of `rank` dimensions in the node's
/// data format, and puts the channels last.
FailureOr<Shape> getPerDimension(Node &node, StringRef name, int64_t rank);

/// The spatial entries of such a list, whose other two must be 1.
FailureOr<Shape> getSpatial(Node &node, StringRef name, int64_t rank);

/// A list of spatial amounts, with zeros for the batch and the channels.
Dims aroundSpatial(const Dims &amounts);

/// Requires `size`, which a status calls `what`, to be a multiple of a positive
/// `divisor`, and gives the quotient. Nothing if it is one in no run.
std::optional<Size> divideEvenly(Node &node, Size size, Size divisor,
                                 const Twine &what);

/// Sets the positions and the padding of dimension `dim` as SAME does, which
/// gives a position to each stride that starts in an input of `size`.
void padToSame(Window &window, size_t dim, Size size);

/// How a window of `taps` moves over an input of `shape`, channels last, as the
/// node's `strides`, `padding`, and any `dilations`, `rates` and
/// `explicit_paddings` say.
FailureOr<Window> getWindow(Node &node, const Dims &shape, const Dims &taps);

/// The same with the taps that the node's `ksize` or `ksizes` gives.
FailureOr<Window> getPoolingWindow(Node &node, const Dims &shape);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H
