//===- Spectra.cpp - Eigenvalues and singular values ----------------------===//
//
// Jacobi rotations find both, but are slow on large matrices. For those, an
// estimate comes first, and rotations follow only if it is not accurate enough.
//
//===----------------------------------------------------------------------===//

#include "Spectra.h"

#include "Householder.h"
#include "Jacobi.h"
#include "Positions.h"
#include "Tridiagonal.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// From this many rows on, an estimate is faster than rotations alone. Singular
/// values need more rows, because their estimate is computed in f64.
static constexpr int64_t leastEstimatedForEigen = 20,
                         leastEstimatedForSingular = 40;

/// Whether `matrices` are so large that an estimate costs less than sweeps.
static bool isWorthEstimating(Expr matrices, int64_t leastSize) {
  return matrices.getDims().dropFront().isFixed() &&
         getNumElements(matrices) > 0 &&
         getDiagonalLength(matrices) >= leastSize;
}

/// What rounding leaves in an element of `products`, whose terms are as large
/// as `scales`.
static Expr getNoise(Expr products, Expr scales) {
  double terms = getDiagonalLength(products);
  return scales * (2 * std::sqrt(terms) * getEpsilon(scales));
}

/// [batch, 1, 1]: whether any element off the diagonal exceeds `noise`.
static Expr areCoupled(Expr couplings, Expr noise) {
  Expr isLarge = abs(couplings) > spread(noise, couplings);
  isLarge = isLarge & (getDepthBelowDiagonal(couplings) != 0);
  return reduceLines(Combiner::Max, isLarge, {rowAxis, columnAxis});
}

namespace {
/// Arranges rows so that a column of keys descends.
class RowOrder {
public:
  explicit RowOrder(Expr keys) {
    Node &node = keys.getNode();
    Dims shape = keys.getDims().dropBack();
    positions = node.sort(node.reshape(keys, shape), shape.back());
  }

  Expr apply(Expr x) const {
    return {x.getNode(), x.getNode().gather(x, positions, rowAxis, 1)};
  }

private:
  Value positions;
};
} // namespace

/// The diagonals of square or wide matrices, as real columns.
static Expr takeRealDiagonal(Expr matrices) {
  Node &node = matrices.getNode();
  return {node, node.reshape(takeDiagonal(getRealPart(matrices)),
                             matrices.getDims().with(columnAxis, 1))};
}

//===----------------------------------------------------------------------===//
// Eigenvalues
//===----------------------------------------------------------------------===//

FailureOr<EigenFactors> legalize::factorSelfAdjoint(Expr matrices,
                                                    Vectors wanted) {
  Node &node = matrices.getNode();
  Expr scale = findScale(matrices, {rowAxis, columnAxis});
  Expr x = divideParts(matrices, scale), zero = x.splat(0);
  Expr diagonal = takeRealDiagonal(x), rows = getIdentity(x);
  Expr isOpen(node, node.splat(DType::Bool, {1, 1, 1}, 1));
  Expr slack = scale.splat(0);
  if (isWorthEstimating(x, leastEstimatedForEigen)) {
    auto [values, vectors] =
        XLAC_TRY(estimateEigenFactors(x, wanted != Vectors::None));
    if (!vectors)
      return EigenFactors{multiplyParts(values, scale), {}};
    rows = getAdjoint(*vectors);
    x = multiplyMatrices(rows, multiplyMatrices(x, *vectors));
    x = (x + getAdjoint(x)) * 0.5;
    Expr largest = reduceLines(Combiner::Max, abs(values), rowAxis);
    Expr noise = getNoise(x, largest);
    isOpen = areCoupled(x, noise);
    // Less than a rounding of the largest value is not worth more sweeps.
    slack = select(isOpen, largest * getEpsilon(x), noise);
    diagonal = select(spread(isOpen, values), takeRealDiagonal(x), values);
  }
  Values first = {select(getDepthBelowDiagonal(x) == 0, zero, x), diagonal};
  if (wanted != Vectors::None)
    first.push_back(rows);
  Values last = XLAC_TRY(diagonalize(node, first, slack, isOpen));

  Expr values(node, last[1]);
  RowOrder order(-values);
  EigenFactors factors{multiplyParts(order.apply(values), scale), {}};
  if (wanted != Vectors::None)
    factors.vectors = getAdjoint(order.apply({node, last[2]}));
  return factors;
}

//===----------------------------------------------------------------------===//
// Singular values
//===----------------------------------------------------------------------===//

static Expr getRowLengths(Expr x) {
  Expr scales = findScale(x, columnAxis);
  Expr squares = getSquaredMagnitude(divideParts(x, scales));
  return sqrt(reduceLines(Combiner::Sum, squares, columnAxis)) * scales;
}

/// Puts the square matrices `corner` over the start of an identity of `shape`.
static Expr extendByIdentity(Expr corner, const Dims &shape) {
  Node &node = corner.getNode();
  Value size = node.materialize(node.getDim(corner, rowAxis), DType::I32);
  Expr x(node, node.resize(corner, shape));
  Expr isInside = getDistance(x, rowAxis, size) < 0;
  isInside = isInside & (getDistance(x, columnAxis, size) < 0);
  return select(isInside, x, getIdentity(x));
}

/// `count` orthonormal columns, the first of which have the directions of the
/// orthogonal `columns`. Dividing by the lengths would not do for those that
/// are zero or mere rounding, which must come last.
static FailureOr<Expr> completeBasis(Expr columns, Size count) {
  Size given = columns.getDims()[columnAxis];
  QrFactors factors = XLAC_TRY(QrFactors::compute(columns));
  Expr r = factors.getR(given), signs = getIdentity(r), negated = -signs;
  signs = select(spread(takeRealDiagonal(r) < 0, r), negated, signs);
  return factors.multiplyByQ(
      extendByIdentity(signs, columns.getDims().with(columnAxis, count)));
}

namespace {
/// Rows that are nearly orthogonal, what has turned them, and whether they need
/// to be turned further.
struct Turned {
  Expr rows, turn, isOpen;
};
} // namespace

/// Turns the rows of the square `x` by the eigenvectors of their products.
/// Those have half of the digits, so they are taken in f64.
static FailureOr<Turned> estimateTurn(Expr x) {
  DType type = x.getDType();
  x = x.to(isComplex(type) ? DType::C128 : DType::F64);
  Expr products = multiplyMatrices(x, getAdjoint(x));
  products = divideParts(products, findScale(products, {rowAxis, columnAxis}));
  Expr turn = getAdjoint(
      *XLAC_TRY(estimateEigenFactors(products, /*wantsVectors=*/true)).vectors);
  x = multiplyMatrices(turn, x).to(type);

  // What a row has in the direction of a longer one is lost from the factors.
  products = multiplyMatrices(x, getAdjoint(x));
  Expr lengths = sqrt(takeRealDiagonal(products));
  Expr own = spread(lengths, products);
  Expr longer = max(own, getAdjoint(own));
  Expr longest = spread(reduceLines(Combiner::Max, lengths, rowAxis), longer);
  Expr noise = getNoise(products, longer * longest);
  return Turned{x, turn.to(type), areCoupled(products, noise)};
}

/// Rotates the rows of the factor R. It is small if the matrices are tall, and
/// needs fewer sweeps than they would.
static FailureOr<SingularFactors> factorScaled(Expr matrices, Vectors wanted) {
  Node &node = matrices.getNode();
  Dims shape = matrices.getDims();
  Size count = minimum(shape[rowAxis], shape[columnAxis]);
  QrFactors qr = XLAC_TRY(QrFactors::compute(matrices));
  Expr r = qr.getR(count);
  Turned start = {r,
                  getIdentity({node, node.splat(r.getDType(),
                                                {shape[0], count, count}, 0)}),
                  {node, node.splat(DType::Bool, {1, 1, 1}, 1)}};
  if (isWorthEstimating(r, leastEstimatedForSingular) &&
      count == shape[columnAxis])
    start = XLAC_TRY(estimateTurn(r));
  Values first = {start.rows};
  if (wanted != Vectors::None)
    first.push_back(start.turn);
  Values last = XLAC_TRY(orthogonalizeRows(node, first, start.isOpen));

  Expr rows(node, last[0]), lengths = getRowLengths(rows);
  RowOrder order(lengths);
  SingularFactors factors{order.apply(lengths), {}, {}};
  if (wanted == Vectors::None)
    return factors;
  auto countVectors = [&](int64_t axis) {
    return wanted == Vectors::Full ? shape[axis] : count;
  };
  factors.left = XLAC_TRY(qr.multiplyByQ(
      extendByIdentity(getAdjoint(order.apply({node, last[1]})),
                       shape.with(columnAxis, countVectors(rowAxis)))));
  factors.right = XLAC_TRY(
      completeBasis(getAdjoint(order.apply(rows)), countVectors(columnAxis)));
  return factors;
}

FailureOr<SingularFactors> legalize::factorSingular(Expr matrices,
                                                    Vectors wanted) {
  // Either way is right for any shape, so the bounds may choose the faster.
  bool isWide = getShape(matrices)[rowAxis] < getShape(matrices)[columnAxis];
  Expr scale = findScale(matrices, {rowAxis, columnAxis});
  Expr x = divideParts(matrices, scale);
  SingularFactors factors =
      XLAC_TRY(factorScaled(isWide ? getAdjoint(x) : x, wanted));
  if (isWide)
    std::swap(factors.left, factors.right);

  Expr isSound = areFinite(matrices);
  auto keepIfSound = [&](Expr factor) {
    Expr nan = factor.splat(NAN);
    return select(spread(isSound, factor), factor, nan);
  };
  factors.values = keepIfSound(multiplyParts(factors.values, scale));
  if (wanted != Vectors::None) {
    factors.left = keepIfSound(*factors.left);
    factors.right = keepIfSound(*factors.right);
  }
  return factors;
}
