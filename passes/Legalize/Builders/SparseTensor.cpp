//===- SparseTensor.cpp - Tensors that list their elements ----------------===//

#include "SparseTensor.h"

#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Columns
//===----------------------------------------------------------------------===//

Expr legalize::ravel(Node &node, ArrayRef<Expr> coordinates, const Dims &shape,
                     Size count) {
  Expr positions(node, node.splat(DType::I64, count, 0));
  for (auto [column, size] : llvm::zip_equal(coordinates, shape))
    positions = positions * positions.splatSize(size) + column;
  return positions;
}

Columns legalize::unravelColumns(Expr positions, const Dims &shape) {
  Columns coordinates(shape.size(), positions);
  for (size_t axis = shape.size(); axis-- > 1;) {
    Expr size = positions.splatSize(shape[axis]);
    coordinates[axis - 1] = coordinates[axis] / size;
    coordinates[axis] = coordinates[axis] % size;
  }
  return coordinates;
}

Expr legalize::findChanges(Node &node, ArrayRef<Expr> keys, Size count) {
  Expr differs = getPositions(node, count, 0) == 0;
  for (Expr key : keys)
    differs = differs | findChanges(key);
  return differs;
}

/// For each key but the last, whether the next is greater. `ifEqual` is the
/// answer for a tie.
static Expr findRises(Node &node, ArrayRef<Expr> keys, Size count,
                      bool ifEqual) {
  Size pairs = maximum(count - 1, 0);
  Expr rises(node, node.splat(DType::Bool, pairs, ifEqual));
  if (pairs == 0)
    return rises;
  for (Expr key : llvm::reverse(keys)) {
    Expr earlier(node, node.sliceAxis(key, 0, 0, pairs));
    Expr later(node, node.sliceAxis(key, 0, 1, pairs));
    rises = select(earlier == later, rises, earlier < later);
  }
  return rises;
}

FailureOr<Expr> legalize::findOrder(Node &node, ArrayRef<Expr> keys,
                                    Size count) {
  if (!llvm::isInt<32>(count.getBound()))
    return node.refuse("cannot sort {0} elements, which are too many", count);
  Expr given = getPositions(node, count, 0);
  if (keys.empty() || isAtMost(count, 1))
    return given;
  auto sort = [&](Expr order) {
    // A sort puts the greatest first.
    for (Expr key : llvm::reverse(keys))
      order = take(order, {node, node.sort(-1 - take(key, order), count)});
    return order;
  };
  Expr isSorted(
      node, node.reduce(Combiner::Min, findRises(node, keys, count, true), 0));
  if (std::optional<Shape> known = node.tryEvaluateInts(isSorted))
    return known->front() ? given : foldIndices(sort(given));
  Size rounds = 1 - node.getLegalizer().getSizes().getSpace().addElement(
                        isSorted.to(DType::I64), 0, {0, 1});
  Values sorted = XLAC_TRY(
      node.buildLoop(rounds, Value(given),
                     [&](Value, ArrayRef<Value> current) -> FailureOr<Values> {
                       return Values{sort({node, current.front()})};
                     }));
  return Expr(node, sorted.front());
}

//===----------------------------------------------------------------------===//
// SparseTensor
//===----------------------------------------------------------------------===//

FailureOr<SparseTensor> SparseTensor::read(Node &node, Value indices,
                                           Value values, Value shape) {
  auto refuse = [&] {
    return node.refuse("needs the indices, values and shape of a sparse "
                       "tensor, but has {0}, {1} and {2}",
                       indices, values, shape);
  };
  if (xlac::getRank(indices) != 2 || xlac::getRank(values) != 1 ||
      xlac::getRank(shape) != 1 || !isInteger(getDType(indices)) ||
      !isInteger(getDType(shape)) ||
      !node.requireEqual(node.getDims(indices),
                         {node.getCount(values), node.getCount(shape)}))
    return refuse();
  int64_t rank = XLAC_TRY(
      node.checkFixed(node.getCount(shape), "the rank of a sparse tensor"));
  if (rank > maxRank)
    return refuse();
  Dims sizes = node.evaluateSizes(node.resize(shape, rank));
  for (Size size : sizes)
    if (!node.requireAtMost(0, size))
      return node.refuse("has a negative size in {0}", sizes);

  Size count = node.getCount(values);
  Columns columns;
  for (int64_t axis : llvm::seq(rank))
    columns.push_back(
        Expr(node, node.reshape(node.sliceAxis(indices, 1, axis, 1), count))
            .to(DType::I64));
  return SparseTensor{columns, {node, values}, node.resolve(sizes)};
}

FailureOr<SparseTensor> SparseTensor::read(Node &node, size_t firstInput) {
  return read(node, node.getInput(firstInput), node.getInput(firstInput + 1),
              node.getInput(firstInput + 2));
}

SparseTensor SparseTensor::fromDense(Expr dense) {
  Expr values = flatten(dense);
  Expr positions = getPositions(dense.getNode(), values.getDims(), 0);
  return {unravelColumns(positions, dense.getDims()), values, dense.getDims()};
}

SparseTensor SparseTensor::chain(ArrayRef<SparseTensor> parts) {
  SparseTensor all = parts.front();
  Node &node = all.values.getNode();
  auto join = [&](auto getVector) {
    Values vectors;
    for (const SparseTensor &part : parts)
      vectors.push_back(getVector(part));
    return Expr(node, node.concat(vectors, 0));
  };
  all.values = join([](const SparseTensor &part) { return part.values; });
  for (int64_t axis : llvm::seq(all.getRank()))
    all.indices[axis] =
        join([&](const SparseTensor &part) { return part.indices[axis]; });
  return all;
}

void SparseTensor::checkIndices() const {
  for (auto [column, size] : llvm::zip_equal(indices, shape))
    legalize::checkIndices(column, size);
}

void SparseTensor::checkOrder() const {
  Node &node = values.getNode();
  node.checkAtRunTime(findRises(node, indices, getCount(), false),
                      "the indices are out of order or repeated");
}

SparseTensor SparseTensor::pick(Expr positions) const {
  SparseTensor picked = {{}, take(values, positions), shape};
  for (Expr column : indices)
    picked.indices.push_back(take(column, positions));
  return picked;
}

FailureOr<SparseTensor> SparseTensor::sort() const {
  return pick(XLAC_TRY(findOrder(values.getNode(), indices, getCount())));
}

FailureOr<SparseTensor> SparseTensor::mergeNeighbours(Combiner combiner) const {
  Node &node = values.getNode();
  Expr isFirst = findChanges(node, indices, getCount());
  SparseTensor merged = pick(XLAC_TRY(findPositions(isFirst)));
  Expr terms = values.widen();
  Value initial = node.broadcastTo(
      node.constant(getIdentityElement(combiner, terms.getDType())),
      merged.getCount());
  merged.values = Expr(node, scatterRows(node, combiner, initial, 1,
                                         numberFlags(isFirst), terms))
                      .to(values.getDType());
  return merged;
}

Value SparseTensor::getIndices() const {
  Node &node = values.getNode();
  if (indices.empty())
    return node.splat(DType::I64, {getCount(), 0}, 0);
  Values columns;
  for (Expr column : indices)
    columns.push_back(node.reshape(column, {getCount(), 1}));
  return foldIndices({node, node.concat(columns, 1)});
}

Values SparseTensor::getOutputs() const {
  return {getIndices(), values, values.getNode().integers(DType::I64, shape)};
}
