//===- Tridiagonal.h - Eigenvalues by way of tridiagonal matrices ---------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_TRIDIAGONAL_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_TRIDIAGONAL_H

#include "Matrices.h"

namespace xlac::legalize {

struct EigenEstimate {
  /// [batch, N, 1], real and ascending.
  Expr values;
  /// In columns.
  std::optional<Expr> vectors;
};

/// For matrices of a fixed size over 1 that equal their adjoints, and whose
/// largest elements are close to 1. The values are right to rounding. The
/// vectors are orthonormal and nearly always right too, which the caller has to
/// check.
FailureOr<EigenEstimate> estimateEigenFactors(Expr matrices, bool wantsVectors);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_TRIDIAGONAL_H
