//===- Matrices.h - Formulas on batches of matrices -----------------------===//
//
// A batch is [batch, rows, columns]. A row, a column or a number that is taken
// from each matrix keeps that rank, so spread() repeats it over the matrix.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_MATRICES_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_MATRICES_H

#include "Spread.h"

namespace xlac::legalize {

inline constexpr int64_t rowAxis = 1, columnAxis = 2;

//===--- Operands and results ---------------------------------------------===//

/// All dimensions of an input but the last two.
Dims getBatch(Node &node, size_t input = 0);

/// In the compute type, broadcast to `batch`, which becomes one dimension.
Expr flattenBatch(Node &node, Value x, const Dims &batch);

/// The reverse, which gives the type of the first input.
Value restoreBatch(Expr x, const Dims &batch);

/// The first input, flattened, or its adjoint if the node asks for that.
FailureOr<Expr> getSquareMatrices(Node &node, const Dims &batch);

//===--- Rows and columns -------------------------------------------------===//

/// A row or a column, at a scalar position or at one for each matrix.
Expr takeLine(Expr x, int64_t axis, Value position);

/// The rows or columns before `at`, and those from there on.
std::pair<Expr, Expr> splitLines(Expr x, int64_t axis, int64_t at);
Expr joinLines(Expr first, Expr second, int64_t axis);

/// The greatest length that the diagonal can have.
inline int64_t getDiagonalLength(Value x) {
  return std::min(getShape(x)[rowAxis], getShape(x)[columnAxis]);
}

/// One of `count` parts of `length`, rounded up to whole vectors.
inline int64_t findPart(int64_t length, int64_t count) {
  constexpr int64_t lanes = 16;
  return llvm::divideCeilSigned(length, count * lanes) * lanes;
}

/// For each element of `x`, how far its row or column lies after `position`.
Expr getDistance(Expr x, int64_t axis, Value position);

/// For each element of `x`, how far it lies below the diagonal.
Expr getDepthBelowDiagonal(Expr x);

/// Ones on the diagonal, in the type and shape of `like`.
Expr getIdentity(Expr like);

/// The conjugate transpose.
Expr getAdjoint(Expr x);

/// Combines the elements along some axes, which stay with a size of 1.
Expr reduceLines(Combiner combiner, Expr x, ArrayRef<int64_t> axes);

/// `x` less the product of a column and a row.
Expr subtractProduct(Expr x, Expr column, Expr row);

/// A product that `--precision` leaves as it is.
Expr multiplyMatrices(Expr lhs, Expr rhs);

//===--- Real and complex elements ----------------------------------------===//

inline Expr getRealPart(Expr x) {
  return isComplex(x.getDType()) ? real(x) : x;
}

Expr getSquaredMagnitude(Expr x);

/// These spread a real `factor`, and apply it to each part of `x`.
Expr multiplyParts(Expr x, Expr factor);
Expr divideParts(Expr x, Expr factor);

/// The gap between 1 and the next number, for elements of f32 or f64 parts.
double getEpsilon(Expr x);

/// The greatest magnitude of a part along `axes`, rounded down to a power of
/// two, so that dividing by it is exact and keeps squares in range. It is 1 for
/// zeros, and where an element is not finite.
Expr findScale(Expr x, ArrayRef<int64_t> axes);

/// Whether each matrix has only finite elements.
Expr areFinite(Expr x);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_MATRICES_H
