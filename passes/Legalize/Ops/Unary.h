//===- Unary.h - Lowerings from formulas of one input ---------------------===//

#ifndef XLAC_PASSES_LEGALIZE_OPS_UNARY_H
#define XLAC_PASSES_LEGALIZE_OPS_UNARY_H

#include "Builders/Expr.h"

namespace xlac::legalize {

/// A formula in the input's own type.
inline Lowering formula(Expr (*function)(Expr)) {
  return [function](Node &node) { return function({node, node.getInput(0)}); };
}

/// A formula that is computed in the compute type, and rounded once.
inline Lowering wideFormula(Expr (*function)(Expr)) {
  return [function](Node &node) {
    Expr x(node, node.getInput(0));
    return function(x.widen()).to(x.getDType());
  };
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_OPS_UNARY_H
