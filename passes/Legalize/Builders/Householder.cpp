//===- Householder.cpp - QR factors by reflections ------------------------===//

#include "Householder.h"

#include "Elimination.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// The two members of QrFactors with these names.
struct Reflections {
  Expr packed, weights;
};
} // namespace

//===----------------------------------------------------------------------===//
// Column by column
//===----------------------------------------------------------------------===//

/// Reflects the columns of `x`. `tail` holds the vector from row `k + 1` on.
static Expr reflect(Expr x, Value k, Expr tail, Expr weight) {
  Expr vector = select(getDistance(tail, rowAxis, k) == 0, tail.splat(1), tail);
  // Zeros in the vector would carry a NaN into the rows above.
  Expr isReached = getDistance(x, rowAxis, k) >= 0;
  Expr terms = spread(conj(vector), x) * x;
  Expr sums =
      reduceLines(Combiner::Sum, select(isReached, terms, x.splat(0)), rowAxis);
  isReached = isReached & spread(weight != 0, x);
  return select(isReached,
                subtractProduct(x, spread(weight, vector) * vector, sums), x);
}

static double getLeastNormal(Expr x) {
  return x.getDType() == DType::F32 ? std::numeric_limits<float>::min()
                                    : std::numeric_limits<double>::min();
}

/// A scale for each column whose squares would leave the range. It changes
/// nothing in Q. The others keep theirs, because what underflows decides a
/// sign.
static Expr findColumnScales(Expr matrices) {
  Expr scales = findScale(matrices, rowAxis);
  double least = std::sqrt(getLeastNormal(scales)) / getEpsilon(scales);
  Expr isModerate = scales > least;
  isModerate = isModerate & (scales < 1 / least);
  return select(isModerate, scales.splat(1), scales);
}

Reflection Reflection::clearing(Expr column, Value k) {
  DType type = column.getDType();
  Expr head = takeLine(column, rowAxis, k);
  Expr down = getDistance(column, rowAxis, k);
  Expr tail = select(down > 0, column, column.splat(0));
  Expr rest = reduceLines(Combiner::Sum, getSquaredMagnitude(tail), rowAxis);
  Expr isClear = rest <= getLeastNormal(rest);
  if (isComplex(type))
    isClear =
        isClear & (getSquaredMagnitude(imag(head)) <= getLeastNormal(rest));

  // Some of those squares may have underflowed, which would spoil the length.
  Expr reached = select(down >= 0, column, column.splat(0));
  Expr scale = findScale(reached, rowAxis);
  Expr squares = getSquaredMagnitude(divideParts(reached, scale));
  Expr length = sqrt(reduceLines(Combiner::Sum, squares, rowAxis));
  head = divideParts(head, scale);
  tail = divideParts(tail, scale);

  // The sign opposite to the head's keeps their difference from cancelling.
  Expr part = getRealPart(head), negated = -length;
  Expr pivot = select(isClear, part, select(part >= 0, negated, length));
  Expr gap = head - pivot.to(type);
  Expr weight = conj(divideParts(-gap, pivot));
  weight = select(isClear, weight.splat(0), weight);
  tail = tail / spread(gap, tail);
  tail = select(spread(isClear, tail), tail.splat(0), tail);

  column = select(down > 0, tail, column);
  column = select(down == 0, spread((pivot * scale).to(type), column), column);
  return {tail, weight, column};
}

/// Reflects one column after another, each time in a pass over all of
/// `matrices`.
static FailureOr<Reflections> factorByColumns(Expr matrices) {
  Node &node = matrices.getNode();
  DType type = matrices.getDType();
  auto clearColumn = [&](Value k,
                         ArrayRef<Value> current) -> FailureOr<Values> {
    Expr x(node, current[0]), weights(node, current[1]);
    Expr column = takeLine(x, columnAxis, k);
    auto [tail, weight, packed] = Reflection::clearing(column, k);
    Expr across = getDistance(x, columnAxis, k);
    Expr reflected = reflect(x, k, tail, weight);
    x = select(across > 0, reflected, x);
    Expr isOwn = getDistance(weights, columnAxis, k) == 0;
    return Values{select(across == 0, spread(packed, x), x),
                  select(isOwn, spread(weight, weights), weights)};
  };
  Dims shape = matrices.getDims();
  Size count = minimum(shape[rowAxis], shape[columnAxis]);
  Values first = {matrices, node.splat(type, {shape[0], 1, count}, 0)};
  if (getNumElements(matrices) == 0)
    count = 0;
  Values last = XLAC_TRY(node.buildLoop(count, first, clearColumn));
  return Reflections{{node, last[0]}, {node, last[1]}};
}

static FailureOr<Expr> multiplyByColumns(Reflections q, Expr x) {
  Node &node = x.getNode();
  Size count = node.getDim(q.weights, columnAxis);
  auto undo = [&](Value round, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr k(node, round);
    k = k.splatSize(count - 1) - k;
    Expr tail = takeLine(q.packed, columnAxis, k);
    return Values{reflect({node, current[0]}, k, tail,
                          conj(takeLine(q.weights, columnAxis, k)))};
  };
  return Expr(node, XLAC_TRY(node.buildLoop(count, {x}, undo)).front());
}

//===----------------------------------------------------------------------===//
// By panels of columns
//===----------------------------------------------------------------------===//

/// The columns of a panel. Each panel has loops of its own, which take time to
/// compile. Zero if the matrices are to be taken column by column.
static int64_t choosePanelWidth(Expr matrices) {
  constexpr int64_t leastWidth = 32, maxPanels = 8;
  int64_t length = getDiagonalLength(matrices);
  if (length <= 2 * leastWidth || !matrices.getDims().dropFront().isFixed())
    return 0;
  return std::max(leastWidth, findPart(length, maxPanels));
}

/// The `panel`'s Q, or its adjoint, times `x`. What each reflection takes from
/// `x` depends on what the earlier ones took, which is a triangular system.
static FailureOr<Expr> reflectTogether(Reflections panel, Expr x,
                                       bool isAdjoint) {
  Expr depth = getDepthBelowDiagonal(panel.packed);
  Expr identity = getIdentity(panel.packed);
  Expr vectors = select(depth > 0, panel.packed, identity);
  Expr weights = getAdjoint(isAdjoint ? conj(panel.weights) : panel.weights);
  Expr weighted = spread(weights, getAdjoint(vectors));
  weighted = weighted * getAdjoint(vectors);
  Expr system = multiplyMatrices(weighted, vectors), ones = system.splat(1);
  system = select(getDepthBelowDiagonal(system) == 0, ones, system);
  Expr amounts = XLAC_TRY(solveTriangular(system, multiplyMatrices(weighted, x),
                                          /*isLower=*/isAdjoint));
  return x - multiplyMatrices(vectors, amounts);
}

static FailureOr<Reflections> factorByPanels(Expr x, int64_t width) {
  int64_t length = getDiagonalLength(x);
  if (getShape(x)[columnAxis] <= width)
    return factorByColumns(x);
  auto [left, right] = splitLines(x, columnAxis, std::min(width, length));
  Reflections first = XLAC_TRY(factorByColumns(left));
  right = XLAC_TRY(reflectTogether(first, right, /*isAdjoint=*/true));
  if (length > width) {
    auto [top, rest] = splitLines(right, rowAxis, width);
    Reflections others = XLAC_TRY(factorByPanels(rest, width));
    right = joinLines(top, others.packed, rowAxis);
    first.weights = joinLines(first.weights, others.weights, columnAxis);
  }
  return Reflections{joinLines(first.packed, right, columnAxis), first.weights};
}

static FailureOr<Expr> multiplyByPanels(Reflections q, Expr x, int64_t width) {
  int64_t count = getShape(q.weights)[columnAxis], own = std::min(width, count);
  auto [left, right] = splitLines(q.packed, columnAxis, own);
  auto [weights, laterWeights] = splitLines(q.weights, columnAxis, own);
  if (count > width) {
    auto [top, bottom] = splitLines(x, rowAxis, width);
    Reflections later = {splitLines(right, rowAxis, width).second,
                         laterWeights};
    x = joinLines(top, XLAC_TRY(multiplyByPanels(later, bottom, width)),
                  rowAxis);
  }
  return reflectTogether({left, weights}, x, /*isAdjoint=*/false);
}

//===----------------------------------------------------------------------===//
// QrFactors
//===----------------------------------------------------------------------===//

FailureOr<QrFactors> QrFactors::compute(Expr matrices) {
  Expr scales = findColumnScales(matrices), x = divideParts(matrices, scales);
  int64_t width = choosePanelWidth(x);
  auto [packed, weights] =
      XLAC_TRY(width > 0 ? factorByPanels(x, width) : factorByColumns(x));
  return QrFactors(packed, weights, scales);
}

QrFactors QrFactors::fromReflections(Expr packed, Expr factors) {
  Node &node = packed.getNode();
  Value ones = node.splat(getPartType(packed.getDType()),
                          packed.getDims().with(rowAxis, 1), 1);
  return {packed, conj(factors), {node, ones}};
}

std::pair<Expr, Expr> QrFactors::getReflections() const {
  Expr isUpper = getDepthBelowDiagonal(packed) <= 0;
  return {select(isUpper, multiplyParts(packed, scales), packed),
          conj(weights)};
}

Expr QrFactors::getR(Size count) const {
  Node &node = packed.getNode();
  Expr rows(node, node.resize(packed, packed.getDims().with(rowAxis, count)));
  rows = multiplyParts(rows, scales);
  return select(getDepthBelowDiagonal(rows) <= 0, rows, rows.splat(0));
}

FailureOr<Expr> QrFactors::getQ(Size count) const {
  Node &node = packed.getNode();
  Dims shape = packed.getDims().with(columnAxis, count);
  return multiplyByQ(
      getIdentity({node, node.splat(packed.getDType(), shape, 0)}));
}

FailureOr<Expr> QrFactors::multiplyByQ(Expr x) const {
  if (getNumElements(packed) == 0)
    return x;
  int64_t width = choosePanelWidth(packed);
  return width > 0 ? multiplyByPanels({packed, weights}, x, width)
                   : multiplyByColumns({packed, weights}, x);
}
