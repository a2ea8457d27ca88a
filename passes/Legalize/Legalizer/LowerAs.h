//===- LowerAs.h - One op in terms of another -----------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_LEGALIZER_LOWERAS_H
#define XLAC_PASSES_LEGALIZE_LEGALIZER_LOWERAS_H

#include "Node.h"

namespace xlac::legalize {

/// Lowers `node` as if it were the op `name` with other inputs and attributes.
/// Gives the first output.
FailureOr<Value> lowerAs(Node &node, StringRef name, Values inputs,
                         ArrayRef<mlir::NamedAttribute> attrs = {});

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_LEGALIZER_LOWERAS_H
