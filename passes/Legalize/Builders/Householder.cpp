//===- Householder.cpp - QR factors by reflections ------------------------===//

#include "Householder.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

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

FailureOr<QrFactors> QrFactors::compute(Expr matrices) {
  Node &node = matrices.getNode();
  DType type = matrices.getDType();
  auto clearColumn = [&](Value k,
                         ArrayRef<Value> current) -> FailureOr<Values> {
    Expr x(node, current[0]), weights(node, current[1]);
    Expr column = takeLine(x, columnAxis, k);
    Expr head = takeLine(column, rowAxis, k);
    Expr down = getDistance(column, rowAxis, k);
    Expr tail = select(down > 0, column, column.splat(0));
    Expr rest = reduceLines(Combiner::Sum, getSquaredMagnitude(tail), rowAxis);
    Expr isClear = rest <= getLeastNormal(rest);
    if (isComplex(type))
      isClear =
          isClear & (getSquaredMagnitude(imag(head)) <= getLeastNormal(rest));

    // The sign opposite to the head's keeps their difference from cancelling.
    Expr length = sqrt(getSquaredMagnitude(head) + rest);
    Expr part = getRealPart(head), negated = -length;
    Expr pivot = select(isClear, part, select(part >= 0, negated, length));
    Expr gap = head - pivot.to(type);
    Expr weight = conj(divideParts(-gap, pivot));
    weight = select(isClear, weight.splat(0), weight);
    tail = tail / spread(gap, tail);
    tail = select(spread(isClear, tail), tail.splat(0), tail);

    column = select(down > 0, tail, column);
    column = select(down == 0, spread(pivot.to(type), column), column);
    Expr across = getDistance(x, columnAxis, k);
    Expr reflected = reflect(x, k, tail, weight);
    x = select(across > 0, reflected, x);
    Expr isOwn = getDistance(weights, columnAxis, k) == 0;
    return Values{select(across == 0, spread(column, x), x),
                  select(isOwn, spread(weight, weights), weights)};
  };
  Dims shape = matrices.getDims();
  Size count = minimum(shape[rowAxis], shape[columnAxis]);
  Expr scales = findColumnScales(matrices);
  Values first = {divideParts(matrices, scales),
                  node.splat(type, {shape[0], 1, count}, 0)};
  if (getNumElements(matrices) == 0)
    count = 0;
  Values last = XLAC_TRY(node.buildLoop(count, first, clearColumn));
  return QrFactors({node, last[0]}, {node, last[1]}, scales);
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
  Node &node = x.getNode();
  if (getNumElements(packed) == 0)
    return x;
  Size count = node.getDim(weights, columnAxis);
  auto undo = [&](Value round, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr k(node, round);
    k = k.splatSize(count - 1) - k;
    Expr tail = takeLine(packed, columnAxis, k);
    return Values{reflect({node, current[0]}, k, tail,
                          conj(takeLine(weights, columnAxis, k)))};
  };
  return Expr(node, XLAC_TRY(node.buildLoop(count, {x}, undo)).front());
}
