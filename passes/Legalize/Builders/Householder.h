//===- Householder.h - QR factors by reflections --------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_HOUSEHOLDER_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_HOUSEHOLDER_H

#include "Matrices.h"

namespace xlac::legalize {

/// Takes x to x - weight * v * adjoint(v) * x, where v is zero above some row
/// k, 1 there, and `tail` below.
struct Reflection {
  /// The one that clears `column` below row k, and leaves a real number there.
  static Reflection clearing(Expr column, Value k);

  Expr tail, weight;
  /// What it makes of that column, with `tail` in place of the zeros.
  Expr packed;
};

/// Matrices of M by N as Q times R, with the signs that TensorFlow gives. The
/// diagonal of R is real. K is the lesser of M and N.
class QrFactors {
public:
  static FailureOr<QrFactors> compute(Expr matrices);

  // LAPACK's form: R with the vectors of the reflections below it, and
  // [batch, 1, K] for their factors, which it calls tau.
  static QrFactors fromReflections(Expr packed, Expr factors);
  std::pair<Expr, Expr> getReflections() const;

  /// The first `count` rows of R.
  Expr getR(Size count) const;
  /// The first `count` columns of Q.
  FailureOr<Expr> getQ(Size count) const;
  /// Q times `x`, which has M rows.
  FailureOr<Expr> multiplyByQ(Expr x) const;

private:
  QrFactors(Expr packed, Expr weights, Expr scales)
      : packed(packed), weights(weights), scales(scales) {}

  /// R over `scales`, and below the diagonal the vector v of each reflection,
  /// which has a 1 on the diagonal.
  Expr packed;
  /// [batch, 1, K]. A reflection takes x to x - weight * v * adjoint(v) * x.
  Expr weights;
  /// [batch, 1, N].
  Expr scales;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_HOUSEHOLDER_H
