//===- Elimination.cpp - Triangular factors, and solving with them --------===//
//
// Each algorithm is a loop over the diagonal. An iteration takes out a row and
// a column, and updates the matrices in one element-wise pass, where masks pick
// the part that is left.
//
//===----------------------------------------------------------------------===//

#include "Elimination.h"

#include "Positions.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

FailureOr<CholeskyFactors> legalize::factorCholesky(Expr matrices) {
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

  Expr x(node, last[0]), hasFailed(node, last[1]);
  x = select(spread(hasFailed, x), x.splat(NAN), x);
  return CholeskyFactors{select(getDepthBelowDiagonal(x) >= 0, x, x.splat(0)),
                         hasFailed};
}

FailureOr<Expr> legalize::solveTriangular(Expr matrices, Expr rhs,
                                          bool isLower) {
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

FailureOr<LuFactors> legalize::factorLu(Expr matrices, PivotSize measure) {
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
  Expr upper = factors.packed;
  rhs = {node,
         node.sliceAxis(upper, columnAxis, size, node.getDim(rhs, columnAxis))};
  return solveTriangular(upper, rhs, /*isLower=*/false);
}
