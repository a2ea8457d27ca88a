//===- FusedOps.h - What Grappler fuses onto a contraction ----------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_FUSEDOPS_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_FUSEDOPS_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// The attributes that applyFusedOps() reads, for a signature.
constexpr llvm::StringLiteral fusedOpsAttrs =
    "num_args: count, fused_ops: strings, epsilon: float = 0.0001, "
    "leakyrelu_alpha: float = 0.2";

/// Applies the node's `fused_ops` to `product` in order. Each takes its other
/// operands from the front of the variadic input `args`.
Outputs applyFusedOps(Node &node, Value product, int64_t channelAxis);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_FUSEDOPS_H
