//===- SparseMath.cpp - Arithmetic on sparse tensors ----------------------===//

#include "Builders/SparseTensor.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Combines the values of `tensor` into `dense`, which has its shape.
static Expr scatterInto(Value dense, Combiner combiner,
                        const SparseTensor &tensor, Value values) {
  Node &node = tensor.values.getNode();
  Expr positions = ravel(node, tensor.indices, tensor.shape, tensor.getCount());
  return {node, scatterRows(node, combiner, dense, tensor.getRank(), positions,
                            values)};
}

//===----------------------------------------------------------------------===//
// A sparse and a dense operand
//===----------------------------------------------------------------------===//

/// Each element adds a multiple of a row of `b` to a row of the result. A dense
/// product would carry the NaNs of the other rows there too.
static Outputs lowerMatMul(Node &node) {
  SparseTensor a = XLAC_TRY(SparseTensor::read(node));
  Expr b(node, node.getInput("b"));
  if (a.getRank() != 2)
    return node.refuse("needs a sparse matrix, but has the shape {0}", a.shape);
  if (node.getBool("adjoint_a"))
    a = {{a.indices[1], a.indices[0]}, conj(a.values), a.shape.pick({1, 0})};
  if (node.getBool("adjoint_b"))
    b = conj({node, node.transpose(b, {1, 0})});
  if (!node.requireEqual(a.shape[1], node.getDim(b, 0)))
    return node.refuse("cannot multiply matrices of the shapes {0} and {1}",
                       a.shape, b.getDims());
  Dims shape = {a.shape[0], node.getDim(b, 1)};
  XLAC_TRY(node.checkShape(shape));
  XLAC_TRY(node.checkShape({a.getCount(), shape[1]}));
  a.checkIndices();

  Expr rows = take(b, a.indices[1]).widen();
  Expr terms = broadcastAlong(node, a.values.widen(), rows.getDims(), 1) * rows;
  Value zeros = node.splat(terms.getDType(), shape, 0);
  return node.convert(
      scatterRows(node, Combiner::Sum, zeros, 1, a.indices[0], terms),
      b.getDType());
}

static Outputs lowerDenseAdd(Node &node) {
  SparseTensor a = XLAC_TRY(SparseTensor::read(node));
  Value b = node.getInput("b");
  if (!node.requireEqual(a.shape, node.getDims(b)))
    return node.refuse("cannot add a sparse tensor of shape {0} to {1}",
                       a.shape, b);
  a.checkIndices();
  return scatterInto(b, Combiner::Sum, a, a.values);
}

/// Gives only new values. The dense operand is broadcast to the sparse one.
static Outputs buildCwise(Node &node, BinaryKind kind) {
  SparseTensor sparse = XLAC_TRY(SparseTensor::read(node));
  Expr dense(node, node.getInput("dense"));
  if (!node.requireBroadcast(dense.getDims(), sparse.shape))
    return node.refuse("cannot broadcast {0} to the sparse shape {1}", dense,
                       sparse.shape);
  sparse.checkIndices();
  Dims shape = dense.getDims();
  Columns indices(ArrayRef(sparse.indices).take_back(shape.size()));
  for (auto [column, size] : llvm::zip_equal(indices, shape))
    column = min(column, column.splatSize(size - 1));
  Expr others =
      take(flatten(dense), ravel(node, indices, shape, sparse.getCount()));
  if (kind == BinaryKind::Div && isInteger(others.getDType()))
    node.checkAtRunTime(others != 0, "integer division by zero");
  return sparse.values.apply(kind, others);
}

//===----------------------------------------------------------------------===//
// Two sparse operands
//===----------------------------------------------------------------------===//

/// Combines the elements of the operands that have one index. Gives them, and
/// which of them only one operand has.
static FailureOr<std::pair<SparseTensor, Expr>>
mergeOperands(Node &node, Combiner combiner) {
  SparseTensor a = XLAC_TRY(SparseTensor::read(node));
  SparseTensor b = XLAC_TRY(SparseTensor::read(node, 3));
  if (!node.requireEqual(a.shape, b.shape))
    return node.refuse("needs operands of one shape, but has {0} and {1}",
                       a.shape, b.shape);
  SparseTensor sorted = XLAC_TRY(SparseTensor::chain({a, b}).sort());
  Expr groups =
      numberFlags(findChanges(node, sorted.indices, sorted.getCount()));
  SparseTensor merged = XLAC_TRY(sorted.mergeNeighbours(combiner));
  return std::pair(merged, countPerRow(groups, merged.getCount()) == 1);
}

/// Only a sum of two can fall under the threshold.
static Outputs lowerAdd(Node &node) {
  auto [sums, isSingle] = XLAC_TRY(mergeOperands(node, Combiner::Sum));
  Expr size = abs(sums.values), threshold(node, node.getInput("thresh"));
  if (threshold.getDType() != size.getDType())
    return node.refuse("needs a threshold of {0}, but has {1}", size.getDType(),
                       threshold);
  Expr isKept = isSingle | (spread(threshold, size) <= size);
  return sums.pick(XLAC_TRY(findPositions(isKept))).getOutputs();
}

static Outputs buildExtreme(Node &node, Combiner combiner) {
  auto [merged, isSingle] = XLAC_TRY(mergeOperands(node, combiner));
  Expr x = merged.values;
  Expr withZero = combiner == Combiner::Max ? max(x, 0) : min(x, 0);
  return Values{merged.getIndices(), select(isSingle, withZero, x)};
}

//===----------------------------------------------------------------------===//
// Reductions
//===----------------------------------------------------------------------===//

/// The input with the shape of the result, so that its indices repeat.
static FailureOr<SparseTensor> dropReducedAxes(Node &node) {
  SparseTensor input = XLAC_TRY(SparseTensor::read(node));
  Shape axes;
  for (int64_t axis : node.getInts("reduction_axes"))
    axes.push_back(XLAC_TRY(node.resolveAxis(axis, input.getRank())));
  SparseTensor result = {{}, input.values, {}};
  for (auto [axis, column, size] :
       llvm::enumerate(input.indices, input.shape)) {
    bool isReduced = llvm::is_contained(axes, static_cast<int64_t>(axis));
    if (isReduced && !node.getBool("keep_dims"))
      continue;
    result.indices.push_back(isReduced ? column.splat(0) : column);
    result.shape.push_back(isReduced ? 1 : size);
  }
  return result;
}

/// The elements that are not listed take no part. Where there are none, the
/// result is 0.
static Outputs buildReduce(Node &node, Combiner combiner) {
  SparseTensor tensor = XLAC_TRY(dropReducedAxes(node));
  XLAC_TRY(node.checkShape(tensor.shape));
  tensor.checkIndices();
  Expr terms = tensor.values.widen();
  Value initial = node.splat(terms.getDType(), tensor.shape, 0);
  // To start from one of its own terms changes no maximum.
  if (combiner == Combiner::Max)
    initial = scatterInto(initial, Combiner::Replace, tensor, terms);
  return scatterInto(initial, combiner, tensor, terms)
      .to(tensor.values.getDType());
}

static Outputs buildSparseReduce(Node &node, Combiner combiner) {
  SparseTensor tensor = XLAC_TRY(dropReducedAxes(node));
  tensor = XLAC_TRY(tensor.sort());
  return XLAC_TRY(tensor.mergeNeighbours(combiner)).getOutputs();
}

/// Along the last dimension. The values come out in row-major order.
static Outputs lowerSoftmax(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node));
  tensor = XLAC_TRY(tensor.sort());
  if (tensor.getRank() < 2)
    return node.refuse("needs a rank of 2 or more, but has the shape {0}",
                       tensor.shape);
  Expr rows = numberFlags(findChanges(
      node, ArrayRef(tensor.indices).drop_back(), tensor.getCount()));
  auto combine = [&](Combiner combiner, Expr x, double initial) {
    return take(
        {node, scatterRows(node, combiner, x.splat(initial), 1, rows, x)},
        rows);
  };
  Expr logits = tensor.values.widen();
  Expr powers = exp(logits - combine(Combiner::Max, logits, -INFINITY));
  return (powers / combine(Combiner::Sum, powers, 0))
      .to(tensor.values.getDType());
}

void legalize::registerSparseMathOps(OpRegistry &ops) {
  ops.addSized("SparseTensorDenseMatMul",
               "a_indices: Tindices[2], a_values: T[1], a_shape: {i64}[1], "
               "b: T[2]",
               "T: {number}, Tindices: {index}, adjoint_a: bool = false, "
               "adjoint_b: bool = false",
               lowerMatMul);
  ops.addSized("SparseTensorDenseAdd",
               "a_indices: Tindices[2], a_values: T[1], a_shape: Tindices[1], "
               "b: T[1+]",
               "T: {number}, Tindices: {index}", lowerDenseAdd);

  StringRef sparse = "indices: {i64}[2], values: T[1], shape: {i64}[1]";
  auto addCwise = [&](StringRef name, BinaryKind kind) {
    ops.addSized(name, sparse + ", dense: T", "T: {real}",
                 [kind](Node &node) { return buildCwise(node, kind); });
  };
  addCwise("SparseDenseCwiseAdd", BinaryKind::Add);
  addCwise("SparseDenseCwiseMul", BinaryKind::Mul);
  addCwise("SparseDenseCwiseDiv", BinaryKind::Div);

  StringRef two = "a_indices: {i64}[2], a_values: T[1], a_shape: {i64}[1], "
                  "b_indices: {i64}[2], b_values: T[1], b_shape: {i64}[1]";
  ops.addSized("SparseAdd", two + ", thresh: Treal[0]",
               "T: {signed f32 f64 complex}, Treal: {signed f32 f64}",
               lowerAdd);
  ops.addSized("SparseSparseMaximum", two, "T: {real}",
               [](Node &node) { return buildExtreme(node, Combiner::Max); });
  ops.addSized("SparseSparseMinimum", two, "T: {real}",
               [](Node &node) { return buildExtreme(node, Combiner::Min); });

  auto addReduce = [&](StringRef name, StringRef types, Combiner combiner) {
    std::string inputs = (sparse + ", const reduction_axes: {i32}[0-1]").str();
    std::string attrs = ("T: {" + types + "}, keep_dims: bool = false").str();
    ops.addSized(name, inputs, attrs, [combiner](Node &node) {
      return buildReduce(node, combiner);
    });
    ops.addSized(name + "Sparse", inputs, attrs, [combiner](Node &node) {
      return buildSparseReduce(node, combiner);
    });
  };
  addReduce("SparseReduceSum", "number", Combiner::Sum);
  addReduce("SparseReduceMax", "real", Combiner::Max);
  ops.addSized("SparseSoftmax", sparse, "T: {float}", lowerSoftmax);
}
