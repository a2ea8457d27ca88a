//===- Sparse.cpp - Rearranging sparse tensors ----------------------------===//

#include "Builders/SparseTensor.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// SparseReshape
//===----------------------------------------------------------------------===//
//
// Shapes stay tensors here, so that even the ranks may come at run time. The
// evaluator of sizes still follows them into the new shape.

static Expr multiplyAll(Expr vector) {
  Node &node = vector.getNode();
  return {node, node.reduce(Combiner::Product, vector, 0)};
}

/// For each dimension, the product of its size and all after it.
static Expr getSpans(Expr shape) {
  Node &node = shape.getNode();
  Value products = node.scan(Combiner::Product, reverseAxes(node, shape, 0), 0);
  return {node, reverseAxes(node, products, 0)};
}

/// `requested`, with the size that its -1 stands for.
static Expr inferShape(Expr requested, Expr count) {
  Node &node = requested.getNode();
  Expr isOpen = requested == -1;
  Expr open(node, node.reduce(Combiner::Sum, isOpen.to(DType::I64), 0));
  Expr others = multiplyAll(select(isOpen, requested.splat(1), requested));
  node.checkAtRunTime(requested >= -1, "a size of the new shape is negative");
  node.checkAtRunTime(open <= 1, "more than one size of the shape is -1");
  node.checkAtRunTime((open == 0) | (others > 0),
                      "a size of 0 leaves open what -1 stands for");
  Expr shape =
      select(isOpen, spread(count / max(others, 1), requested), requested);
  node.checkAtRunTime(multiplyAll(shape) == count,
                      "the shape does not fit the number of elements");
  return shape;
}

static Outputs lowerReshape(Node &node) {
  Expr indices(node, node.getInput(0)), from(node, node.getInput(1));
  if (!node.requireEqual(node.getDim(indices, 1), node.getCount(from)))
    return node.refuse("cannot index a shape of {0} with {1}", from, indices);
  node.checkAtRunTime(from >= 0, "a size of the shape is negative");
  Expr count = multiplyAll(from);
  Expr to = inferShape({node, node.getInput(2)}, count);
  Size listed = node.getDim(indices, 0);
  node.checkAtRunTime((count > 0) | (count.splatSize(listed) == 0),
                      "a sparse tensor with a size of 0 has elements");
  if (node.isFixed(from) && node.isFixed(to) &&
      node.evaluateSizes(from) == node.evaluateSizes(to))
    return Values{indices, to};

  Expr offsets = indices * spread(getSpans(from) / from, indices);
  Dims table = {listed, node.getCount(to)};
  Expr positions =
      broadcastAlong(node, node.reduce(Combiner::Sum, offsets, 1), table, 1);
  Expr spans = getSpans(to);
  positions = select(getPositions(node, table, 1) == 0, positions,
                     positions % spread(spans, table));
  return Values{foldIndices(positions / spread(spans / to, table)), to};
}

//===----------------------------------------------------------------------===//
// Empty rows
//===----------------------------------------------------------------------===//

/// Gives the filled tensor its elements by rows, and within each in the given
/// order. Returns whether each row was empty, and where each element went.
static FailureOr<Values> fillEmptyRows(SparseTensor &tensor) {
  Node &node = tensor.values.getNode();
  XLAC_TRY(node.checkShape(tensor.shape.front()));
  Size rows = node.resolve(tensor.shape.front()), count = tensor.getCount();
  Expr ids = tensor.indices.front();
  checkIndices(ids, rows);
  Expr lengths = countPerRow(ids, rows), isEmpty = lengths == 0;
  Expr gaps = getSplits(isEmpty.to(DType::I64));
  Size total =
      count + node.evaluateSize(getLast(gaps)).assume({0, rows.getBound()});
  XLAC_TRY(node.checkShape(total));

  Expr order = XLAC_TRY(findOrder(node, ids, count));
  Expr targets = getPositions(node, count, 0) + take(gaps, take(ids, order));
  Expr sources(node, scatterRows(node, Combiner::Replace,
                                 node.splat(DType::I64, total, -1), 1, targets,
                                 order));
  tensor = tensor.pick(sources);
  Expr isGiven = sources >= 0;
  tensor.values =
      selectRows(isGiven, tensor.values, node.getInput("default_value"));
  for (Expr &column : tensor.indices)
    column = select(isGiven, column, column.splat(0));
  // The minimum changes nothing, but gives a range to what counts these rows.
  Expr owners = findRows(getSplits(max(lengths, 1)), total);
  tensor.indices.front() = min(owners, owners.splatSize(rows - 1));
  return Values{isEmpty, scatterRows(node, Combiner::Replace, order.splat(0), 1,
                                     order, targets)};
}

static Outputs lowerSparseFillEmptyRows(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node));
  if (tensor.getRank() == 0)
    return node.refuse("needs a sparse tensor with rows, but has a scalar");
  Values more = XLAC_TRY(fillEmptyRows(tensor));
  return Values{tensor.getIndices(), tensor.values, more[0], more[1]};
}

static Outputs lowerRaggedFillEmptyRows(Node &node) {
  Expr ids(node, node.getInput(0)), values(node, node.getInput(1));
  XLAC_TRY(node.checkSameShape({ids, values}));
  SparseTensor tensor = {{ids}, values, node.getSizes("nrows")};
  Values more = XLAC_TRY(fillEmptyRows(tensor));
  return Values{tensor.indices.front(), tensor.values, more[0], more[1]};
}

//===----------------------------------------------------------------------===//
// Orders, parts and joins
//===----------------------------------------------------------------------===//

static Outputs lowerReorder(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node));
  tensor = XLAC_TRY(tensor.sort());
  return Values{tensor.getIndices(), tensor.values};
}

/// The inputs are N tensors of indices, N of values and N shapes.
static Outputs lowerConcat(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  int64_t count = node.getInt("N");
  if (count < 1 || inputs.size() != 3 * static_cast<uint64_t>(count))
    return node.refuse("has N = {0}, but {1} input(s)", count, inputs.size());
  XLAC_TRY(node.checkStatedType("T", node.getAttr("T"), inputs[count]));
  SmallVector<SparseTensor, 2> parts;
  for (int64_t part : llvm::seq(count))
    parts.push_back(XLAC_TRY(SparseTensor::read(
        node, inputs[part], inputs[count + part], inputs[2 * count + part])));
  const SparseTensor &first = parts.front();
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("concat_dim"), first.getRank()));

  Size length = 0;
  for (SparseTensor &part : parts) {
    if (part.getRank() != first.getRank() ||
        part.values.getDType() != first.values.getDType() ||
        !node.requireEqual(part.shape.drop(axis), first.shape.drop(axis)))
      return node.refuse("cannot join {0} of shape {1} and {2} of shape {3}",
                         first.values.getDType(), first.shape,
                         part.values.getDType(), part.shape);
    Expr &column = part.indices[axis];
    column = column + column.splatSize(length);
    length += part.shape[axis];
  }
  SparseTensor joined = SparseTensor::chain(parts);
  joined.shape[axis] = length;
  return XLAC_TRY(joined.sort()).getOutputs();
}

/// The elements in a box, which may reach past the tensor.
static FailureOr<SparseTensor> slice(SparseTensor tensor, const Dims &starts,
                                     const Dims &sizes) {
  Node &node = tensor.values.getNode();
  Expr isInside(node, node.splat(DType::Bool, tensor.getCount(), 1));
  for (auto [column, length, start, size] :
       llvm::zip_equal(tensor.indices, tensor.shape, starts, sizes)) {
    column = column - column.splatSize(start);
    isInside = isInside & isInRange(column, size);
    length = maximum(minimum(size, length - start), 0);
  }
  return tensor.pick(XLAC_TRY(findPositions(isInside)));
}

static Outputs lowerSlice(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node));
  Dims starts = node.getSizes("start"), sizes = node.getSizes("size");
  if (starts.size() != tensor.shape.size() || sizes.size() != starts.size())
    return node.refuse("cannot take {0} from {1} on of the shape {2}", sizes,
                       starts, tensor.shape);
  // TensorFlow ignores the size of a slice that starts past the end.
  for (auto [length, start, size] :
       llvm::zip_equal(tensor.shape, starts, sizes))
    if (!node.requireAtMost(0, maximum(size, start - length - 1)))
      return node.refuse("needs sizes that are not negative, but has {0}",
                         sizes);
  return XLAC_TRY(slice(tensor, starts, sizes)).getOutputs();
}

/// The first parts are one longer, where the size does not divide. All indices
/// come first among the outputs, then all values, then all shapes.
static Outputs lowerSplit(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node, 1));
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("split_dim"), tensor.getRank()));
  int64_t count = XLAC_TRY(getPartCount(node, "num_split", 1));
  if (!node.requireAtMost(count, tensor.shape[axis]))
    return node.refuse("cannot split a size of {0} into {1} parts",
                       tensor.shape[axis], count);
  Size length = node.resolve(tensor.shape[axis]);
  auto getStart = [&](int64_t part) {
    return floorDiv(length, count) * part +
           minimum(floorMod(length, count), part);
  };
  Values outputs(3 * count);
  for (int64_t part : llvm::seq(count)) {
    Dims starts = Dims(tensor.getRank(), 0).with(axis, getStart(part));
    Dims sizes = tensor.shape.with(axis, getStart(part + 1) - getStart(part));
    Values three = XLAC_TRY(slice(tensor, starts, sizes)).getOutputs();
    for (auto [kind, output] : llvm::enumerate(three))
      outputs[kind * count + part] = output;
  }
  return outputs;
}

void legalize::registerSparseOps(OpRegistry &ops) {
  StringRef sparse = "indices: {i64}[2], values: T[1], shape: {i64}[1]";
  StringRef types = "T: {any string}";
  ops.addSized("SparseReshape",
               "input_indices: {i64}[2], input_shape: {i64}[1], "
               "new_shape: {i64}[1]",
               "", lowerReshape);
  ops.addSized("SparseFillEmptyRows", sparse + ", default_value: T[0]", types,
               lowerSparseFillEmptyRows);
  ops.addSized("RaggedFillEmptyRows",
               "value_rowids: {i64}[1], values: T[1], sizes nrows: {i64}[0], "
               "default_value: T[0]",
               types, lowerRaggedFillEmptyRows);
  ops.addSized("SparseReorder", sparse, types, lowerReorder);
  ops.addSized("SparseConcat", "inputs: {any string}...",
               "T?: {any string}, N: int, concat_dim: int", lowerConcat);
  ops.addSized("SparseSlice",
               sparse + ", sizes start: {i64}[1], sizes size: {i64}[1]", types,
               lowerSlice);
  ops.addSized("SparseSplit", "const split_dim: {i64}[0], " + sparse,
               types + ", num_split: int", lowerSplit);
}
