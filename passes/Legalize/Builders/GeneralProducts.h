//===- GeneralProducts.h - XLA's products in any layout -------------------===//
//
// Both take the inputs `lhs` and `rhs` of a node, and give a result of `type`.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_GENERALPRODUCTS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_GENERALPRODUCTS_H

#include "Xla.h"

namespace xlac::legalize {

/// The axes of one operand that go together with those of the other.
struct DotAxes {
  Shape batch, depth;
};

/// Gives [batch..., other axes of `lhs`..., other axes of `rhs`...].
FailureOr<Value> buildGeneralDot(Node &node, const DotAxes &leftAxes,
                                 const DotAxes &rightAxes, DType type);

/// Where each tensor has the dimensions of a core.conv, in their order.
struct ConvAxes {
  Shape input, filter, output;
  /// The spatial dimensions along which the filter is read backwards.
  Shape reversed = {};
};

/// Reads `window_strides`, `padding`, `lhs_dilation`, `rhs_dilation`,
/// `feature_group_count` and, if the node has it, `batch_group_count`.
FailureOr<Value> buildGeneralConv(Node &node, const ConvAxes &axes, DType type);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_GENERALPRODUCTS_H
