//===- Elimination.h - Triangular factors, and solving with them ----------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_ELIMINATION_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_ELIMINATION_H

#include "Matrices.h"

namespace xlac::legalize {

struct CholeskyFactors {
  Expr lower;
  /// [batch, 1, 1]: whether a matrix is not positive definite. As in
  /// TensorFlow, its lower triangle is then NaN.
  Expr hasFailed;
};

/// Reads only the lower triangle.
FailureOr<CholeskyFactors> factorCholesky(Expr matrices);

struct LuFactors {
  /// U, and below the diagonal L, whose own diagonal is ones.
  Expr packed;
  /// [batch, rows, 1] of i32: where each row has come from.
  Expr origins;
  /// [batch, 1, 1]: whether an odd number of rows was exchanged.
  Expr isOdd;
  /// [batch, steps, 1] of i32: the row that each step has taken as its own.
  Expr pivots;
};

/// What makes a complex pivot large: TensorFlow's measure, or LAPACK's.
enum class PivotSize : uint8_t { Modulus, SumOfParts };

/// Gaussian elimination with partial pivoting. Columns past the diagonal's end
/// are right-hand sides, and rows past it are part of L.
FailureOr<LuFactors> factorLu(Expr matrices,
                              PivotSize measure = PivotSize::Modulus);

/// Fails the run if a pivot is zero or NaN.
void checkInvertible(const LuFactors &factors);

/// Solves by substitution, and reads only one triangle of the square
/// `matrices`.
FailureOr<Expr> solveTriangular(Expr matrices, Expr rhs, bool isLower);

/// Fails the run unless the matrices are invertible.
FailureOr<Expr> solveLinear(Expr matrices, Expr rhs);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_ELIMINATION_H
