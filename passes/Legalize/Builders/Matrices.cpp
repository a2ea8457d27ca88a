//===- Matrices.cpp - Formulas on batches of matrices ---------------------===//

#include "Matrices.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Dims legalize::getBatch(Node &node, size_t input) {
  return node.getDims(node.getInput(input)).dropBack(2);
}

Expr legalize::flattenBatch(Node &node, Value x, const Dims &batch) {
  Dims matrix = node.getDims(x).takeBack(2);
  return {node,
          node.reshape(node.broadcastTo(node.widen(x), batch.join(matrix)),
                       Dims(node.resolve(batch).getCount()).join(matrix))};
}

Value legalize::restoreBatch(Expr x, const Dims &batch) {
  Node &node = x.getNode();
  return node.reshape(x.to(getDType(node.getInput(0))),
                      batch.join(x.getDims().dropFront()));
}

FailureOr<Expr> legalize::getSquareMatrices(Node &node, const Dims &batch) {
  Dims matrix = node.getDims(node.getInput(0)).takeBack(2);
  if (!node.requireEqual(matrix[0], matrix[1]))
    return node.refuse("needs square matrices, but has {0}", node.getInput(0));
  Expr x = flattenBatch(node, node.getInput(0), batch);
  if (node.has("adjoint") && node.getBool("adjoint"))
    return getAdjoint(x);
  return x;
}

Expr legalize::takeLine(Expr x, int64_t axis, Value position) {
  Node &node = x.getNode();
  bool isShared = getRank(position) == 0;
  position =
      node.reshape(position, isShared ? Dims(1) : Dims{node.getDim(x, 0), 1});
  return {node, node.gather(x, position, axis, isShared ? 0 : 1)};
}

std::pair<Expr, Expr> legalize::splitLines(Expr x, int64_t axis, int64_t at) {
  Node &node = x.getNode();
  return {{node, node.sliceAxis(x, axis, 0, at)},
          {node, node.sliceAxis(x, axis, at, node.getDim(x, axis) - at)}};
}

Expr legalize::joinLines(Expr first, Expr second, int64_t axis) {
  return {first.getNode(), first.getNode().concat({first, second}, axis)};
}

Expr legalize::getDistance(Expr x, int64_t axis, Value position) {
  Node &node = x.getNode();
  Expr own(node, node.iota(DType::I32, x.getDims(), axis));
  return own - spread({node, position}, x);
}

Expr legalize::subtractProduct(Expr x, Expr column, Expr row) {
  Expr left = spread(column, x);
  return x - left * spread(row, x);
}

Expr legalize::getDepthBelowDiagonal(Expr x) {
  Node &node = x.getNode();
  Expr row(node, node.iota(DType::I32, x.getDims(), rowAxis));
  return row - Expr(node, node.iota(DType::I32, x.getDims(), columnAxis));
}

Expr legalize::getIdentity(Expr like) {
  return (getDepthBelowDiagonal(like) == 0).to(like.getDType());
}

Expr legalize::getAdjoint(Expr x) {
  return conj(Expr(x.getNode(), x.getNode().transpose(x, {0, 2, 1})));
}

Expr legalize::reduceLines(Combiner combiner, Expr x, ArrayRef<int64_t> axes) {
  Node &node = x.getNode();
  Dims shape = x.getDims();
  for (int64_t axis : axes)
    shape[axis] = 1;
  return {node, node.reshape(node.reduce(combiner, x, axes), shape)};
}

Expr legalize::multiplyMatrices(Expr lhs, Expr rhs) {
  Value product = lhs.getNode().dot(lhs, rhs);
  if (auto dot = product.getDefiningOp<core::DotOp>())
    dot->setAttr(core::CoreDialect::exactAttrName,
                 UnitAttr::get(dot.getContext()));
  return {lhs.getNode(), product};
}

Expr legalize::getSquaredMagnitude(Expr x) {
  if (!isComplex(x.getDType()))
    return x * x;
  Expr first = getSquaredMagnitude(real(x));
  return first + getSquaredMagnitude(imag(x));
}

static Expr applyToParts(BinaryKind kind, Expr x, Expr factor) {
  factor = spread(factor, x);
  if (!isComplex(x.getDType()))
    return x.apply(kind, factor);
  Expr first = real(x).apply(kind, factor);
  return complex(first, imag(x).apply(kind, factor));
}

Expr legalize::multiplyParts(Expr x, Expr factor) {
  return applyToParts(BinaryKind::Mul, x, factor);
}

Expr legalize::divideParts(Expr x, Expr factor) {
  return applyToParts(BinaryKind::Div, x, factor);
}

double legalize::getEpsilon(Expr x) {
  return getPartType(x.getDType()) == DType::F32
             ? std::numeric_limits<float>::epsilon()
             : std::numeric_limits<double>::epsilon();
}

static Expr findLargestPart(Expr x, ArrayRef<int64_t> axes) {
  Expr parts = abs(getRealPart(x));
  if (isComplex(x.getDType()))
    parts = max(parts, abs(imag(x)));
  // The greatest of no elements would be minus infinity.
  return max(reduceLines(Combiner::Max, parts, axes), 0);
}

Expr legalize::findScale(Expr x, ArrayRef<int64_t> axes) {
  Node &node = x.getNode();
  Expr largest = findLargestPart(x, axes);
  DType type = largest.getDType();
  // The bits of infinity are those of the exponent.
  Expr exponent = getBits(largest.splat(INFINITY));
  Expr power(node, node.bitcast(getBits(largest) & exponent, type));
  Expr isUsable = isFinite(power);
  isUsable = isUsable & (power > 0);
  return select(isUsable, power, power.splat(1));
}

Expr legalize::areFinite(Expr x) {
  return isFinite(findLargestPart(x, {rowAxis, columnAxis}));
}
