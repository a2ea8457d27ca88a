//===- Sizes.h - Lowerings whose meaning depends on a size ----------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SIZES_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SIZES_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// Says that `node` would compute something else for some other sizes of
/// `tensor`. The proof that the rows of a batch are independent sees one size
/// of the batch only, so it must be told.
inline void dependOnSizes(Node &node, Value tensor) {
  node.tryEvaluateInts(node.integers(DType::I64, getShape(tensor)));
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SIZES_H
