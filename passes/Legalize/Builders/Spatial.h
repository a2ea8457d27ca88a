//===- Spatial.h - Data formats, strides and padding ----------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// Whether the node's `data_format` has the channels right after the batch.
bool isChannelsFirst(const Node &node);

/// From the node's data format to the core dialect's, and back.
Value toChannelsLast(Node &node, Value input);
Value fromChannelsLast(Node &node, Value input);

/// Reads `name`, a positive number for each of `rank` dimensions in the node's
/// data format, and puts the channels last.
FailureOr<Shape> getPerDimension(Node &node, StringRef name, int64_t rank);

/// The spatial entries of such a list, whose other two must be 1.
FailureOr<Shape> getSpatial(Node &node, StringRef name, int64_t rank);

/// A list of spatial amounts, with zeros for the batch and the channels.
Shape aroundSpatial(ArrayRef<int64_t> amounts);

/// How `window` moves over an input of `shape`, channels last, as the node's
/// `strides`, `padding`, and any `dilations`, `rates` and `explicit_paddings`
/// say.
FailureOr<core::Sliding> getSliding(Node &node, ArrayRef<int64_t> shape,
                                    ArrayRef<int64_t> window);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SPATIAL_H
