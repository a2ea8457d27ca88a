//===- RaggedVariant.h - Ragged tensors in variants -----------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_RAGGEDVARIANT_H
#define XLAC_PASSES_LEGALIZE_OPS_RAGGEDVARIANT_H

#include "Registry/OpRegistry.h"

namespace xlac::legalize {

/// They belong to the family of ragged tensors.
void registerRaggedVariantOps(OpRegistry &ops);

/// TensorListGetItem of a list of variants.
Outputs lowerRaggedRow(Node &node);

/// Shape of a tensor of variants.
Outputs lowerRaggedShape(Node &node);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_RAGGEDVARIANT_H
