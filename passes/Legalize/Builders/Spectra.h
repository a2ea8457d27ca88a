//===- Spectra.h - Eigenvalues and singular values ------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_SPECTRA_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_SPECTRA_H

#include "Matrices.h"

namespace xlac::legalize {

/// Which vectors to compute. There are as many thin ones as values, and the
/// full ones make square matrices.
enum class Vectors : uint8_t { None, Thin, Full };

struct EigenFactors {
  /// [batch, N, 1], real and ascending.
  Expr values;
  /// In columns.
  std::optional<Expr> vectors;
};

/// For matrices that equal their adjoints. Those that are not finite give
/// unspecified elements.
FailureOr<EigenFactors> factorSelfAdjoint(Expr matrices, Vectors wanted);

/// A matrix is left * diagonal(values) * adjoint(right).
struct SingularFactors {
  /// [batch, min(M, N), 1], real and descending.
  Expr values;
  std::optional<Expr> left, right;
};

/// All factors of a matrix that is not finite are NaN.
FailureOr<SingularFactors> factorSingular(Expr matrices, Vectors wanted);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_SPECTRA_H
