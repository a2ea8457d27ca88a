//===- LinearAlgebra.cpp - Solvers and determinants -----------------------===//

#include "Builders/Elimination.h"
#include "Builders/Positions.h"
#include "Builders/Spectra.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerCholesky(Node &node) {
  Dims batch = getBatch(node);
  Expr x = XLAC_TRY(getSquareMatrices(node, batch));
  if (getNumElements(x) != 0)
    x = XLAC_TRY(factorCholesky(x)).lower;
  return restoreBatch(x, batch);
}

static Outputs lowerInverse(Node &node) {
  Dims batch = getBatch(node);
  Expr x = XLAC_TRY(getSquareMatrices(node, batch));
  if (getNumElements(x) != 0)
    x = XLAC_TRY(solveLinear(x, getIdentity(x)));
  return restoreBatch(x, batch);
}

static Outputs lowerSolve(Node &node) {
  Value lhs = node.getInput(0), rhs = node.getInput(1);
  if (!node.requireEqual(node.getDims(rhs).dropBack().back(),
                         node.getDims(lhs).back()))
    return node.refuse("needs as many rows in {0} as in {1}", rhs, lhs);
  std::optional<Dims> batch =
      node.findBroadcastShape(getBatch(node, 0), getBatch(node, 1));
  if (!batch)
    return node.refuse("cannot broadcast the batches of {0} and {1} together",
                       lhs, rhs);
  XLAC_TRY(node.checkShape(*batch));
  Expr matrices = XLAC_TRY(getSquareMatrices(node, *batch));
  Expr x = flattenBatch(node, rhs, *batch);
  if (getNumElements(x) == 0)
    return restoreBatch(x, *batch);
  if (!node.has("lower"))
    return restoreBatch(XLAC_TRY(solveLinear(matrices, x)), *batch);
  bool isLower = node.getBool("lower") != node.getBool("adjoint");
  return restoreBatch(XLAC_TRY(solveTriangular(matrices, x, isLower)), *batch);
}

/// Gives `ifTall` where `matrices` have at least as many rows as columns, and
/// otherwise `ifWide`. The one that counts has `shape`.
static Expr chooseByShape(Expr matrices, const Dims &shape,
                          function_ref<Expr()> ifTall,
                          function_ref<Expr()> ifWide) {
  Node &node = matrices.getNode();
  Size excess =
      node.getDim(matrices, rowAxis) - node.getDim(matrices, columnAxis);
  auto build = [&](function_ref<Expr()> side) {
    return Expr(node, node.resize(side(), shape));
  };
  if (isAtMost(0, excess))
    return build(ifTall);
  if (isAtMost(excess, -1))
    return build(ifWide);
  Expr tall = build(ifTall), wide = build(ifWide);
  return select(spread(Expr(node, node.materialize(excess)) >= 0, shape), tall,
                wide);
}

/// Solves the smaller of the two systems of normal equations.
static FailureOr<Expr> solveNormalEquations(Expr matrices, Expr rhs,
                                            Expr regularizer) {
  Node &node = matrices.getNode();
  Dims shape = matrices.getDims();
  Size size = minimum(shape[rowAxis], shape[columnAxis]);
  Expr adjoint = getAdjoint(matrices);
  Expr tall = chooseByShape(
      matrices, {shape[0], maximum(shape[rowAxis], shape[columnAxis]), size},
      [&] { return matrices; }, [&] { return adjoint; });
  Expr gram = multiplyMatrices(getAdjoint(tall), tall);
  Expr shifted = gram + spread(regularizer.to(gram.getDType()), gram);
  auto [lower, hasFailed] = XLAC_TRY(
      factorCholesky(select(getDepthBelowDiagonal(gram) == 0, shifted, gram)));
  // Without a right-hand side, TensorFlow does not look at the matrix.
  Expr count(node, node.splatSize(DType::I64, hasFailed.getDims(),
                                  node.getDim(rhs, columnAxis)));
  Expr isExcused = count == 0;
  node.checkAtRunTime(hasFailed.apply(UnaryKind::Not) | isExcused,
                      "the matrix is rank deficient or ill-conditioned");

  Expr x = chooseByShape(
      matrices, rhs.getDims().with(rowAxis, size),
      [&] { return multiplyMatrices(adjoint, rhs); }, [&] { return rhs; });
  x = XLAC_TRY(solveTriangular(lower, x, /*isLower=*/true));
  x = XLAC_TRY(solveTriangular(getAdjoint(lower), x, /*isLower=*/false));
  return chooseByShape(
      matrices, rhs.getDims().with(rowAxis, shape[columnAxis]),
      [&] { return x; },
      [&] {
        return multiplyMatrices(adjoint, {node, node.resize(x, rhs.getDims())});
      });
}

/// The shortest of the best solutions. Singular values that rounding could have
/// made of zero count as zero.
static FailureOr<Expr> solveByPseudoinverse(Expr matrices, Expr rhs) {
  SingularFactors factors = XLAC_TRY(factorSingular(matrices, Vectors::Thin));
  Expr values = factors.values;
  Expr least = reduceLines(Combiner::Max, values, rowAxis) * getEpsilon(values);
  least = least * least.splatSize(values.getDims()[rowAxis]);
  Expr x = multiplyMatrices(getAdjoint(*factors.left), rhs);
  Expr isNoise = spread(values <= spread(least, values), x);
  x = divideParts(x, values);
  return multiplyMatrices(*factors.right, select(isNoise, x.splat(0), x));
}

static Outputs lowerLeastSquares(Node &node) {
  Value lhs = node.getInput(0), rhs = node.getInput(1);
  if (!node.requireEqual(node.getDims(lhs).dropBack(),
                         node.getDims(rhs).dropBack()))
    return node.refuse("needs the same batch and rows in {0} as in {1}", rhs,
                       lhs);
  Expr regularizer(node, node.getInput("l2_regularizer"));
  node.checkAtRunTime(regularizer >= 0, "the regularizer is negative");
  Dims batch = getBatch(node);
  Expr matrices = flattenBatch(node, lhs, batch);
  Expr x = flattenBatch(node, rhs, batch);
  if (getNumElements(matrices) == 0 || getNumElements(x) == 0)
    return node.splat(
        getDType(lhs),
        batch.join({node.getDims(lhs).back(), node.getDims(rhs).back()}), 0);
  x = XLAC_TRY(node.getBool("fast")
                   ? solveNormalEquations(matrices, x, regularizer)
                   : solveByPseudoinverse(matrices, x));
  return restoreBatch(x, batch);
}

/// The sign, and the logarithm of the magnitude, in the compute type. Summing
/// logarithms keeps partial products from overflowing.
static FailureOr<std::pair<Expr, Expr>> getLogDeterminant(Node &node) {
  Expr x = XLAC_TRY(getSquareMatrices(node, getBatch(node)));
  DType type = x.getDType();
  Expr one(node, node.splat(type, node.getDim(x, 0), 1));
  if (getNumElements(x) == 0)
    return std::pair(one, getRealPart(one).splat(0));

  LuFactors factors = XLAC_TRY(factorLu(x));
  Expr pivots = takeDiagonal(factors.packed), magnitudes = abs(pivots);
  Expr logarithm(node, node.reduce(Combiner::Sum, log(magnitudes), {1}));
  Expr signs =
      pivots /
      select(magnitudes == 0, magnitudes.splat(1), magnitudes).to(type);
  Expr sign(node, node.reduce(Combiner::Product, signs, {1}));
  Expr isOdd(node, node.reshape(factors.isOdd, sign.getDims()));
  return std::pair(select(isOdd, -sign, sign), logarithm);
}

static Outputs lowerLogDeterminant(Node &node) {
  auto [sign, logarithm] = XLAC_TRY(getLogDeterminant(node));
  Dims batch = getBatch(node);
  return Values{restoreBatch(sign, batch), restoreBatch(logarithm, batch)};
}

static Outputs lowerDeterminant(Node &node) {
  auto [sign, logarithm] = XLAC_TRY(getLogDeterminant(node));
  return restoreBatch(sign * exp(logarithm).to(sign.getDType()),
                      getBatch(node));
}

void legalize::registerLinearAlgebraOps(OpRegistry &ops) {
  StringRef one = "input: T[2+]", two = "matrix: T[2+], rhs: T[2+]";
  StringRef types = "T: {float complex}", adjoint = ", adjoint: bool = false";
  ops.addSized("Cholesky", one, types, lowerCholesky);
  ops.addSized("MatrixInverse", one, types + adjoint, lowerInverse);
  ops.addSized("MatrixSolve", two, types + adjoint, lowerSolve);
  ops.addSized("MatrixTriangularSolve", two,
               types + adjoint + ", lower: bool = true", lowerSolve);
  ops.addSized("MatrixSolveLs", two + ", l2_regularizer: {f64}[0]",
               types + ", fast: bool = true", lowerLeastSquares);
  ops.addSized("MatrixDeterminant", one, types, lowerDeterminant);
  ops.addSized("LogMatrixDeterminant", one, types, lowerLogDeterminant);
}
