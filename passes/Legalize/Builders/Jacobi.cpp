//===- Jacobi.cpp - Eigenvalues and singular values by rotations ----------===//
//
// Jacobi's method rotates pairs of rows until each pair is uncoupled. In step s
// of a sweep, row i goes with row (s - i) mod N. So a step rotates all rows in
// one element-wise pass, and N steps meet every pair once, for any N.
//
// A pair that is uncoupled to rounding is left exactly as it is. A matrix thus
// gets the same result however many sweeps the others of its batch need.
//
// Sweeps over a large matrix are slow. It starts from an estimate instead, and
// is only rotated if that turns out not to be good enough.
//
//===----------------------------------------------------------------------===//

#include "Jacobi.h"

#include "Householder.h"
#include "Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Convergence is quadratic, and takes about ten sweeps for a hundred rows.
static constexpr int64_t maxSweeps = 60;

namespace {
/// The pairs of one step. A row that goes with itself rests.
class Pairing {
public:
  Pairing(Node &node, Size size, Value step)
      : own(node, node.iota(DType::I32, size, 0)), partners(own) {
    Expr difference = spread({node, step}, own) - own;
    Expr wrapped = difference + own.splatSize(size);
    partners = select(difference < 0, wrapped, difference);
  }

  /// Puts each row or column of `x` in the place of its partner.
  Expr exchange(Expr x, int64_t axis = rowAxis) const {
    return {x.getNode(), x.getNode().gather(x, partners, axis)};
  }
  /// For each element of `x`, the partner of its row.
  Expr getPartners(Expr x) const { return spreadOverRows(partners, x); }
  /// For each element of `x`, how far that partner lies after its row.
  Expr getLead(Expr x) const { return spreadOverRows(partners - own, x); }

private:
  static Expr spreadOverRows(Expr vector, Expr x) {
    return {x.getNode(), x.getNode().broadcast(vector, x.getDims(), rowAxis)};
  }

  Expr own, partners;
};

/// For each row x with the partner y, as [batch, N, 1]: it becomes
/// x + (sine * y - versine * x). Unlike a cosine, the versine of a small angle
/// keeps its digits, so that many such rotations do not stretch the rows.
struct Rotation {
  Expr sine, versine;
  /// What it adds to the row's element on the diagonal.
  Expr gain;

  Expr apply(Expr x, const Pairing &pairs, int64_t axis = rowAxis) const {
    auto orient = [&](Expr factors) {
      return axis == rowAxis ? factors : getAdjoint(factors);
    };
    Expr change = spread(orient(sine), x);
    change = change * pairs.exchange(x, axis);
    return x + (change - multiplyParts(x, orient(versine)));
  }
};

/// What a step gives: the next values, and for each row whether it has turned.
struct Progress {
  Values next;
  Expr hasTurned;
};
} // namespace

/// The two rows of a pair must agree on their coupling to the last bit.
static Expr reconcile(Expr coupling, const Pairing &pairs) {
  Expr lead = pairs.getLead(coupling);
  Expr agreed = conj(pairs.exchange(coupling));
  agreed = select(lead > 0, coupling, agreed);
  Expr zero = agreed.splat(0);
  return select(lead == 0, zero, agreed);
}

/// The least rotation that makes each self-adjoint matrix
/// [diagonal, coupling; conj(coupling), the partner's diagonal] diagonal, or
/// none where `isNeeded` is false.
static Rotation findRotation(Expr diagonal, Expr coupling, Expr isNeeded,
                             const Pairing &pairs) {
  Expr size = abs(coupling), gap = pairs.exchange(diagonal) - diagonal;
  Expr ratio = abs(gap) / size * 0.5;
  // The square of a large ratio may overflow, and would absorb the 1 anyway.
  Expr root = sqrt(ratio * ratio + 1);
  root = select(ratio > 1 / getEpsilon(ratio), ratio, root);
  Expr tangent = 1 / (ratio + root), negated = -tangent;
  Expr isFirst = pairs.getLead(gap) > 0, isBelow = gap > 0;
  tangent = select(select(gap == 0, isFirst, isBelow), negated, tangent);
  Expr secant = sqrt(tangent * tangent + 1), sine = tangent / secant;
  Expr versine = sine * tangent;
  versine = versine / (secant + 1);

  auto ifNeeded = [&](Expr x) { return select(isNeeded, x, x.splat(0)); };
  return {ifNeeded(multiplyParts(divideParts(coupling, size), sine)),
          ifNeeded(versine), ifNeeded(tangent * size)};
}

/// Whether `matrices` are so large that an estimate costs less than sweeps.
static bool isWorthEstimating(Expr matrices, int64_t leastSize) {
  return matrices.getDims().dropFront().isFixed() &&
         getNumElements(matrices) > 0 &&
         getDiagonalLength(matrices) >= leastSize;
}

/// [batch, 1, 1]: whether any element off the diagonal of `couplings` is more
/// than what rounding leaves of a sum of terms as large as `scales`.
static Expr areCoupled(Expr couplings, Expr scales) {
  double noise =
      2 * std::sqrt(getDiagonalLength(couplings)) * getEpsilon(scales);
  Expr isLarge = abs(couplings) > spread(scales * noise, couplings);
  isLarge = isLarge & (getDepthBelowDiagonal(couplings) != 0);
  return reduceLines(Combiner::Max, isLarge, {rowAxis, columnAxis});
}

/// Repeats sweeps of `step` until one turns no row. The first of the values has
/// the rows. There is none unless some matrix `isOpen`.
static FailureOr<Values>
sweep(Node &node, const Values &first, Expr isOpen,
      function_ref<Progress(const Pairing &, ArrayRef<Value>)> step) {
  if (getNumElements(first.front()) == 0)
    return first;
  Dims rows = node.getDims(first.front()).with(columnAxis, 1);
  auto takeStep = [&](Value index,
                      ArrayRef<Value> current) -> FailureOr<Values> {
    auto [next, hasTurned] =
        step(Pairing(node, rows[rowAxis], index), current.drop_back());
    next.push_back(Expr(node, current.back()) | hasTurned);
    return next;
  };
  auto takeSweep = [&](Value, ArrayRef<Value> current) -> FailureOr<Values> {
    Values values(current);
    values.push_back(node.splat(DType::Bool, rows, 0));
    values = XLAC_TRY(node.buildLoop(rows[rowAxis], values, takeStep));
    values.back() = node.reduce(Combiner::Max, values.back(), {0, 1, 2});
    return values;
  };
  Expr isAnyOpen(node, node.reduce(Combiner::Max, isOpen, {0, 1, 2}));
  Size sweeps = node.evaluateSize(isAnyOpen.to(DType::I32)).assume({0, 1});
  return node.buildLoop(sweeps * maxSweeps, first, takeSweep);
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

/// The diagonal is kept apart, where it gathers fewer roundings.
FailureOr<EigenFactors> legalize::factorSelfAdjoint(Expr matrices,
                                                    Vectors wanted) {
  Node &node = matrices.getNode();
  auto step = [&](const Pairing &pairs, ArrayRef<Value> current) {
    Expr x(node, current[0]), diagonal(node, current[1]);
    Expr coupling = reconcile(
        {node, node.gather(x, pairs.getPartners(diagonal), columnAxis, 2)},
        pairs);
    Expr root = sqrt(abs(diagonal));
    Expr noise = root * pairs.exchange(root) * (getEpsilon(x) / 2);
    Expr isNeeded = abs(coupling) > noise;
    Rotation rotation = findRotation(diagonal, coupling, isNeeded, pairs);

    x = rotation.apply(rotation.apply(x, pairs), pairs, columnAxis);
    Expr depth = getDepthBelowDiagonal(x);
    Expr isCleared = depth + pairs.getLead(x) == 0;
    isCleared = isCleared | (depth == 0);
    Values next = {select(isCleared, x.splat(0), x), diagonal + rotation.gain};
    if (wanted != Vectors::None)
      next.push_back(rotation.apply({node, current[2]}, pairs));
    return Progress{next, isNeeded};
  };
  Expr scale = findScale(matrices, {rowAxis, columnAxis});
  Expr x = divideParts(matrices, scale), zero = x.splat(0);
  Expr diagonal = takeRealDiagonal(x), rows = getIdentity(x);
  Expr isOpen(node, node.splat(DType::Bool, {1, 1, 1}, 1));
  if (isWorthEstimating(x, /*leastSize=*/20)) {
    auto [values, vectors] =
        XLAC_TRY(estimateEigenFactors(x, wanted != Vectors::None));
    if (!vectors)
      return EigenFactors{multiplyParts(values, scale), {}};
    rows = getAdjoint(*vectors);
    x = multiplyMatrices(rows, multiplyMatrices(x, *vectors));
    x = (x + getAdjoint(x)) * 0.5;
    isOpen = areCoupled(x, reduceLines(Combiner::Max, abs(values), rowAxis));
    diagonal = select(spread(isOpen, values), takeRealDiagonal(x), values);
    x = select(spread(isOpen, x), x, zero);
  }
  Values first = {select(getDepthBelowDiagonal(x) == 0, zero, x), diagonal};
  if (wanted != Vectors::None)
    first.push_back(rows);
  Values last = XLAC_TRY(sweep(node, first, isOpen, step));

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

/// Makes the rows of the first value orthogonal, and turns those of the other
/// values with them, in each matrix that `isOpen`. The largest element should
/// be close to 1.
static FailureOr<Values> orthogonalizeRows(Node &node, const Values &first,
                                           Expr isOpen) {
  return sweep(
      node, first, isOpen, [&](const Pairing &pairs, ArrayRef<Value> current) {
        Expr x(node, current.front());
        double epsilon = getEpsilon(x);
        Expr squares =
            reduceLines(Combiner::Sum, getSquaredMagnitude(x), columnAxis);
        Expr coupling = reconcile(
            reduceLines(Combiner::Sum, x * conj(pairs.exchange(x)), columnAxis),
            pairs);
        Expr own = sqrt(squares), other = pairs.exchange(own);
        Expr noise = own * other * (2 * epsilon);
        // What is left of a row that depends on the others would shrink for
        // ever.
        Expr isNeeded = min(own, other) > epsilon * epsilon;
        isNeeded = isNeeded & (abs(coupling) > noise);
        isNeeded = isNeeded & spread(isOpen, isNeeded);
        Rotation rotation = findRotation(squares, coupling, isNeeded, pairs);
        Values next;
        for (Value rows : current)
          next.push_back(rotation.apply({node, rows}, pairs));
        return Progress{next, isNeeded};
      });
}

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
  return Turned{x, turn.to(type), areCoupled(products, longer * longest)};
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
  if (isWorthEstimating(r, /*leastSize=*/40) && count == shape[columnAxis])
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
