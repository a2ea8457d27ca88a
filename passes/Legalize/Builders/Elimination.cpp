//===- Elimination.cpp - Triangular factors, and solving with them --------===//
//
// Each algorithm is a loop over the diagonal. An iteration takes out a row and
// a column, and updates the matrices in one element-wise pass, where masks pick
// the part that is left. Large matrices of a fixed size are first halved, again
// and again, which leaves most of the work to matrix products.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

#include "Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Row by row
//===----------------------------------------------------------------------===//

/// The elements above the diagonal are arbitrary, and so are all after a
/// failure.
static FailureOr<CholeskyFactors> factorCholeskyByRows(Expr matrices) {
  Node &node = matrices.getNode();
  DType type = matrices.getDType();
  auto eliminate = [&](Value k, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr x(node, current[0]), hasFailed(node, current[1]);
    Expr column = takeLine(x, columnAxis, k);
    Expr pivot = getRealPart(takeLine(column, rowAxis, k));
    Expr root = spread(sqrt(pivot).to(type), column);
    column = select(getDistance(column, rowAxis, k) == 0, root, column / root);
    Expr row = getAdjoint(column);
    Expr distance = getDistance(x, columnAxis, k);
    x = select(distance > 0, subtractProduct(x, column, row), x);
    return Values{select(distance == 0, spread(column, x), x),
                  hasFailed | (pivot <= 0)};
  };
  Dims shape = matrices.getDims();
  Value none = node.splat(DType::Bool, {shape[0], 1, 1}, 0);
  Values last = XLAC_TRY(node.buildLoop(shape[1], {matrices, none}, eliminate));
  return CholeskyFactors{{node, last[0]}, {node, last[1]}};
}

static FailureOr<Expr> solveByRows(Expr matrices, Expr rhs, bool isLower) {
  Node &node = matrices.getNode();
  Size size = node.getDim(matrices, rowAxis);
  auto substitute = [&](Value iteration,
                        ArrayRef<Value> current) -> FailureOr<Values> {
    Expr x(node, current[0]), k(node, iteration);
    if (!isLower)
      k = k.splatSize(size - 1) - k;
    Expr column = takeLine(matrices, columnAxis, k),
         row = takeLine(x, rowAxis, k);
    row = row / spread(takeLine(column, rowAxis, k), row);
    Expr distance = getDistance(x, rowAxis, k);
    Expr isLeft = isLower ? distance > 0 : distance < 0;
    x = select(isLeft, subtractProduct(x, column, row), x);
    return Values{select(distance == 0, spread(row, x), x)};
  };
  return Expr(node, XLAC_TRY(node.buildLoop(size, {rhs}, substitute)).front());
}

static FailureOr<LuFactors> factorLuByRows(Expr matrices, PivotSize measure) {
  Node &node = matrices.getNode();
  Size batch = node.getDim(matrices, 0), size = node.getDim(matrices, rowAxis);
  auto eliminate = [&](Value k, ArrayRef<Value> current) -> FailureOr<Values> {
    Expr x(node, current[0]), origins(node, current[1]),
        isOdd(node, current[2]), pivots(node, current[3]);
    Expr column = takeLine(x, columnAxis, k);
    Expr magnitude = measure == PivotSize::SumOfParts && isComplex(x.getDType())
                         ? abs(real(column)) + abs(imag(column))
                         : abs(column);
    // To argmax, NaN would be less than the rows that are done.
    magnitude = select(isNan(magnitude), magnitude.splat(INFINITY), magnitude);
    Expr isLeft = getDistance(column, rowAxis, k) >= 0;
    Value best = node.argReduce(Combiner::ArgMax,
                                select(isLeft, magnitude, magnitude.splat(-1)),
                                rowAxis, DType::I32);
    best = node.reshape(best, {batch, 1, 1});
    // Row k takes the place of the pivot's row, which ends up in its own.
    auto moveRow = [&](Expr rows) {
      Expr isBest = getDistance(rows, rowAxis, best) == 0;
      return select(isBest, spread(takeLine(rows, rowAxis, k), rows), rows);
    };
    Expr pivot = takeLine(column, rowAxis, best),
         row = takeLine(x, rowAxis, best);
    // A pivot of zero has only zeros below it.
    pivot = select(pivot == 0, pivot.splat(1), pivot);
    Expr factors = moveRow(column) / spread(pivot, column);
    Expr across = getDistance(x, columnAxis, k), moved = moveRow(x);
    Expr below = select(across == 0, spread(factors, x), moved);
    below = select(across > 0, subtractProduct(moved, factors, row), below);
    Expr down = getDistance(x, rowAxis, k);
    x = select(down > 0, below, x);

    Expr origin = spread(takeLine(origins, rowAxis, best), origins);
    origins = moveRow(origins);
    Expr isExchanged = Expr(node, best) != spread({node, k}, best);
    return Values{
        select(down == 0, spread(row, x), x),
        select(getDistance(origins, rowAxis, k) == 0, origin, origins),
        isOdd ^ isExchanged,
        select(getDistance(pivots, rowAxis, k) == 0,
               spread({node, best}, pivots), pivots)};
  };
  Size steps = minimum(size, node.getDim(matrices, columnAxis));
  Values first = {matrices, node.iota(DType::I32, {batch, size, 1}, rowAxis),
                  node.splat(DType::Bool, {batch, 1, 1}, 0),
                  node.splat(DType::I32, {batch, steps, 1}, 0)};
  Values last = XLAC_TRY(node.buildLoop(steps, first, eliminate));
  return LuFactors{
      {node, last[0]}, {node, last[1]}, {node, last[2]}, {node, last[3]}};
}

//===----------------------------------------------------------------------===//
// By halves
//===----------------------------------------------------------------------===//

/// Each part is a loop of its own, which takes time to compile. So there are up
/// to 16, or twice as many where a part would otherwise outgrow the L2 cache.
static int64_t chooseMaxRows(int64_t length) {
  constexpr int64_t leastRows = 32, cachedRows = 64, parts = 16;
  return std::max({leastRows, std::min(findPart(length, parts), cachedRows),
                   findPart(length, 2 * parts)});
}

namespace {
/// Halves a diagonal until its parts are short enough to go row by row.
class Halving {
public:
  explicit Halving(Expr whole)
      : node(whole.getNode()),
        maxRows(chooseMaxRows(getDiagonalLength(whole))) {}

  FailureOr<CholeskyFactors> factorCholesky(Expr x);
  FailureOr<Expr> solve(Expr x, Expr rhs, bool isLower);
  FailureOr<LuFactors> factorLu(Expr x, PivotSize measure);

private:
  /// The length of the first half. Nothing if there are to be no halves.
  std::optional<int64_t> findHalf(Expr x) const;
  /// The rows of `x` in the order of `origins`.
  Expr permute(Expr x, Expr origins);

  Node &node;
  int64_t maxRows;
};
} // namespace

std::optional<int64_t> Halving::findHalf(Expr x) const {
  int64_t length = getDiagonalLength(x);
  if (length <= maxRows || !x.getDims().dropFront().isFixed())
    return std::nullopt;
  return findPart(length, 2);
}

Expr Halving::permute(Expr x, Expr origins) {
  Value rows = node.reshape(origins, origins.getDims().dropBack());
  return {node, node.gather(x, rows, rowAxis, /*batchDims=*/1)};
}

FailureOr<CholeskyFactors> Halving::factorCholesky(Expr x) {
  std::optional<int64_t> half = findHalf(x);
  if (!half)
    return factorCholeskyByRows(x);
  auto [top, bottom] = splitLines(x, rowAxis, *half);
  auto [corner, unused] = splitLines(top, columnAxis, *half);
  auto [below, rest] = splitLines(bottom, columnAxis, *half);
  CholeskyFactors first = XLAC_TRY(factorCholesky(corner));
  Expr beside = XLAC_TRY(solve(first.lower, getAdjoint(below), true));
  below = getAdjoint(beside);
  CholeskyFactors second =
      XLAC_TRY(factorCholesky(rest - multiplyMatrices(below, beside)));
  top = joinLines(first.lower, unused, columnAxis);
  bottom = joinLines(below, second.lower, columnAxis);
  return CholeskyFactors{joinLines(top, bottom, rowAxis),
                         first.hasFailed | second.hasFailed};
}

FailureOr<Expr> Halving::solve(Expr x, Expr rhs, bool isLower) {
  std::optional<int64_t> half = findHalf(x);
  if (!half)
    return solveByRows(x, rhs, isLower);
  auto [top, bottom] = splitLines(x, rowAxis, *half);
  auto [first, above] = splitLines(top, columnAxis, *half);
  auto [below, second] = splitLines(bottom, columnAxis, *half);
  auto [upper, lower] = splitLines(rhs, rowAxis, *half);
  if (isLower) {
    upper = XLAC_TRY(solve(first, upper, isLower));
    lower = XLAC_TRY(
        solve(second, lower - multiplyMatrices(below, upper), isLower));
  } else {
    lower = XLAC_TRY(solve(second, lower, isLower));
    upper =
        XLAC_TRY(solve(first, upper - multiplyMatrices(above, lower), isLower));
  }
  return joinLines(upper, lower, rowAxis);
}

FailureOr<LuFactors> Halving::factorLu(Expr x, PivotSize measure) {
  std::optional<int64_t> half = findHalf(x);
  if (!half)
    return factorLuByRows(x, measure);
  auto [left, right] = splitLines(x, columnAxis, *half);
  LuFactors first = XLAC_TRY(factorLu(left, measure));
  auto [corner, below] = splitLines(first.packed, rowAxis, *half);
  auto [beside, rest] =
      splitLines(permute(right, first.origins), rowAxis, *half);
  Expr lower =
      select(getDepthBelowDiagonal(corner) == 0, corner.splat(1), corner);
  beside = XLAC_TRY(solve(lower, beside, true));
  LuFactors second =
      XLAC_TRY(factorLu(rest - multiplyMatrices(below, beside), measure));
  auto [settled, others] = splitLines(first.origins, rowAxis, *half);
  Expr top = joinLines(corner, beside, columnAxis);
  Expr bottom =
      joinLines(permute(below, second.origins), second.packed, columnAxis);
  return LuFactors{joinLines(top, bottom, rowAxis),
                   joinLines(settled, permute(others, second.origins), rowAxis),
                   first.isOdd ^ second.isOdd,
                   joinLines(first.pivots, second.pivots + *half, rowAxis)};
}

//===----------------------------------------------------------------------===//
// Factors and solutions
//===----------------------------------------------------------------------===//

FailureOr<CholeskyFactors> legalize::factorCholesky(Expr matrices) {
  auto [x, hasFailed] = XLAC_TRY(Halving(matrices).factorCholesky(matrices));
  x = select(spread(hasFailed, x), x.splat(NAN), x);
  return CholeskyFactors{select(getDepthBelowDiagonal(x) >= 0, x, x.splat(0)),
                         hasFailed};
}

FailureOr<Expr> legalize::solveTriangular(Expr matrices, Expr rhs,
                                          bool isLower) {
  return Halving(matrices).solve(matrices, rhs, isLower);
}

FailureOr<LuFactors> legalize::factorLu(Expr matrices, PivotSize measure) {
  return Halving(matrices).factorLu(matrices, measure);
}

void legalize::checkInvertible(const LuFactors &factors) {
  factors.packed.getNode().checkAtRunTime(abs(takeDiagonal(factors.packed)) > 0,
                                          "the input is not invertible");
}

FailureOr<Expr> legalize::solveLinear(Expr matrices, Expr rhs) {
  Node &node = matrices.getNode();
  Size size = node.getDim(matrices, rowAxis);
  Expr joined(node, node.concat(Values{matrices, rhs}, columnAxis));
  LuFactors factors = XLAC_TRY(factorLu(joined));
  checkInvertible(factors);
  Expr upper(node, node.sliceAxis(factors.packed, columnAxis, 0, size));
  rhs = {node, node.sliceAxis(factors.packed, columnAxis, size,
                              node.getDim(rhs, columnAxis))};
  return solveTriangular(upper, rhs, /*isLower=*/false);
}
