//===- Ragged.cpp - Ragged tensors ----------------------------------------===//
//
// A ragged tensor is a dense tensor of values, and a vector of splits for each
// ragged dimension, the outermost first. Each cuts the rows of the next.
//
//===----------------------------------------------------------------------===//

#include "RaggedVariant.h"

#include "Builders/SparseTensor.h"
#include "Builders/Spread.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The variadic input `name`, as i64.
static Columns getNestedSplits(Node &node, StringRef name) {
  Columns nested;
  for (Value splits : node.getInputs(name))
    nested.push_back(Expr(node, splits).to(DType::I64));
  return nested;
}

/// How many rows or values the splits at `level` cut.
static Size countItems(ArrayRef<Expr> nested, size_t level, Expr values) {
  return level + 1 < nested.size()
             ? maximum(nested[level + 1].getDims().front() - 1, 0)
             : values.getDims().front();
}

//===----------------------------------------------------------------------===//
// RaggedTensorToTensor
//===----------------------------------------------------------------------===//

/// The splits of each ragged dimension, however the node states them.
static FailureOr<Columns> readPartitions(Node &node) {
  Columns tensors = getNestedSplits(node, "row_partition_tensors"), nested;
  auto kinds =
      llvm::to_vector(cast<ArrayAttr>(node.getAttr("row_partition_types"))
                          .getAsValueRange<StringAttr>());
  if (kinds.size() != tensors.size())
    return node.refuse("has {0} row_partition_types for {1} tensor(s)",
                       kinds.size(), tensors.size());

  // How many rows the next partition has.
  std::optional<Size> rows;
  for (auto [number, kind, tensor] : llvm::enumerate(kinds, tensors)) {
    if (kind == "FIRST_DIM_SIZE" && number == 0 && kinds.size() > 1 &&
        node.requireEqual(node.getCount(tensor), 1)) {
      rows = node.evaluateSize(node.reshape(tensor, {}));
      XLAC_TRY(node.checkShape(*rows));
    } else if (kind == "VALUE_ROWIDS" && rows) {
      Expr ids = flatten(tensor);
      checkIndices(ids, node.resolve(*rows));
      checkOrder(ids, Predicate::Le, "the row ids are not sorted");
      nested.push_back(getSplits(countPerRow(ids, *rows)));
      rows = node.getCount(ids);
    } else if (kind == "ROW_SPLITS" &&
               node.requireAtMost(1, node.getCount(tensor))) {
      nested.push_back(flatten(tensor));
      if (rows && !node.requireEqual(node.getCount(tensor), *rows + 1))
        return node.refuse("needs splits for {0} rows, but has {1}", *rows,
                           tensor);
      rows = std::nullopt;
      if (number + 1 < kinds.size() && kinds[number + 1] == "VALUE_ROWIDS") {
        rows = node.evaluateSize(getLast(nested.back()));
        XLAC_TRY(node.checkShape(*rows));
      }
    } else {
      return node.refuse("cannot take {0} as {1} in place {2} of its "
                         "row_partition_types",
                         tensor, kind, number);
    }
  }
  return nested;
}

/// `stated`, unless that is -1.
static FailureOr<Size> chooseSize(Node &node, Size stated, Size natural,
                                  Size weight) {
  if (stated == -1)
    return checkLooseSize(node, natural, weight);
  if (mayEqual(stated, -1)) {
    Expr given(node, node.materialize(stated));
    stated =
        node.evaluateSize(select(given == -1, given.splatSize(natural), given));
  }
  XLAC_TRY(node.checkShape(stated));
  return node.resolve(stated);
}

/// Each element of the result follows the splits down to its value.
static Outputs lowerToTensor(Node &node) {
  Expr values(node, node.getInput("values"));
  Value fill = node.getInput("default_value");
  Columns nested = XLAC_TRY(readPartitions(node));
  size_t rank = nested.size() + getRank(values);
  Dims stated = node.getSizes("shape");
  if (getRank(node.getInput("shape")) == 0 && node.requireEqual(stated, -1))
    stated.assign(rank, -1);
  if (stated.size() != rank)
    return node.refuse("needs a shape of rank {0}, but has {1}", rank, stated);
  Dims inner = values.getDims().dropFront();
  for (auto [size, given] :
       llvm::zip_equal(inner, stated.takeBack(inner.size())))
    if (!mayEqual(given, -1) && !node.requireEqual(size, given))
      return node.refuse("cannot give the values {0} the shape {1}", values,
                         stated);
  if (!node.requireBroadcast(node.getDims(fill), inner))
    return node.refuse("cannot broadcast its default_value {0} to {1}", fill,
                       inner);

  Size rows = node.getCount(nested.front()) - 1;
  Dims shape = XLAC_TRY(chooseSize(node, stated[0] == -1 ? rows : stated[0],
                                   rows, inner.getCount()));
  Expr items = getPositions(node, shape, 0);
  Expr isPresent = items < items.splatSize(rows);
  for (auto [level, splits] : llvm::enumerate(nested)) {
    Size count = countItems(nested, level, values);
    XLAC_TRY(checkSplits(splits, count));
    node.checkAtRunTime(Expr(node, node.sliceAxis(splits, 0, 0, 1)) == 0,
                        "the row splits do not start at 0");
    shape.push_back(XLAC_TRY(chooseSize(node, stated[level + 1],
                                        findLongestRow(splits, count),
                                        shape.join(inner).getCount())));
    XLAC_TRY(node.checkShape(shape.join(inner)));
    int64_t axis = level + 1;
    auto repeat = [&](Expr x) { return broadcastAlong(node, x, shape, axis); };
    Expr ends = repeat(take(splits, items + 1));
    items = repeat(take(splits, items)) + getPositions(node, shape, axis);
    isPresent = repeat(isPresent) & (items < ends);
  }
  return selectRows(isPresent, take(values, items), fill);
}

//===----------------------------------------------------------------------===//
// The other ops
//===----------------------------------------------------------------------===//

static Outputs lowerToSparse(Node &node) {
  Columns nested = getNestedSplits(node, "rt_nested_splits");
  Expr values(node, node.getInput("rt_dense_values"));
  for (auto [level, splits] : llvm::enumerate(nested))
    XLAC_TRY(checkCompleteSplits(splits, countItems(nested, level, values)));

  // Each step replaces the first coordinate by a row and a place in it.
  auto [indices, flat, shape] = SparseTensor::fromDense(values);
  for (Expr splits : llvm::reverse(nested)) {
    Expr rows = take(findRows(splits, shape.front()), indices.front());
    indices.front() = indices.front() - take(splits, rows);
    indices.insert(indices.begin(), rows);
    shape.front() = findLongestRow(splits, shape.front());
    shape.insert(shape.begin(), node.getCount(splits) - 1);
  }
  return SparseTensor{indices, flat, shape}.getOutputs();
}

static Outputs lowerGather(Node &node) {
  Columns nested = getNestedSplits(node, "params_nested_splits");
  Expr values(node, node.getInput("params_dense_values"));
  Expr indices(node, node.getInput("indices"));
  Dims outer = indices.getDims();
  int64_t depth = outer.size() + nested.size() - 1;
  if (node.getInt("OUTPUT_RAGGED_RANK") != depth)
    return node.refuse("has OUTPUT_RAGGED_RANK = {0}, but needs {1}",
                       node.getInt("OUTPUT_RAGGED_RANK"), depth);
  for (auto [level, splits] : llvm::enumerate(nested))
    XLAC_TRY(checkSplits(splits, countItems(nested, level, values)));
  checkIndices(indices, node.getCount(nested.front()) - 1);

  DType type = getDType(node.getInput(0));
  Values outputs;
  for (size_t axis = 1; axis < outer.size(); ++axis) {
    Expr rows = getPositions(node, outer.takeFront(axis).getCount() + 1, 0);
    outputs.push_back((rows * rows.splatSize(outer[axis])).to(type));
  }
  Expr items = flatten(indices).to(DType::I64);
  for (auto [level, splits] : llvm::enumerate(nested)) {
    Expr starts = take(splits, items);
    // No index can bring more than all there is.
    Size most = outer.getCount() * countItems(nested, level, values);
    Expansion picked =
        XLAC_TRY(expandRows(take(splits, items + 1) - starts, most,
                            values.getDims().dropFront().getCount()));
    // A scalar index gives the row itself, and no list of rows.
    if (level > 0 || !outer.empty())
      outputs.push_back(picked.splits.to(type));
    items = take(starts, picked.rows) + picked.places;
  }
  XLAC_TRY(node.checkShape(values.getDims().with(0, node.getCount(items))));
  outputs.push_back(take(values, items));
  return outputs;
}

/// The length of each range, as i64. Those that are too long for any tensor are
/// cut to a length that still is, so that their sum does not wrap.
static Expr countSteps(Expr starts, Expr limits, Expr deltas) {
  constexpr double tooLong = 2.0 * maxElements;
  if (isFloat(starts.getDType())) {
    Expr steps = ceil((limits - starts) / deltas);
    starts.getNode().checkAtRunTime(steps == steps,
                                    "the length of a range is NaN");
    return min(max(steps, 0), tooLong).to(DType::I64);
  }
  starts = starts.to(DType::I64);
  limits = limits.to(DType::I64);
  deltas = deltas.to(DType::I64);
  Expr distance = max(select(deltas > 0, limits - starts, starts - limits), 0);
  Expr stride = abs(deltas);
  return min((distance + stride - 1) / stride, tooLong);
}

static Outputs lowerRange(Node &node) {
  Values operands = {node.getInput(0), node.getInput(1), node.getInput(2)};
  Values vectors = llvm::filter_to_vector<6>(
      operands, [](Value operand) { return getRank(operand) == 1; });
  XLAC_TRY(node.checkSameShape(vectors));
  Dims rows = vectors.empty() ? Dims(1) : node.getDims(vectors.front());
  Expr starts = spread({node, operands[0]}, rows);
  Expr limits = spread({node, operands[1]}, rows);
  Expr deltas = spread({node, operands[2]}, rows);
  node.checkAtRunTime(deltas != 0, "a delta is zero");

  Expansion ranges = XLAC_TRY(
      expandRows(max(countSteps(starts, limits, deltas), 0), unbounded));
  Expr steps = ranges.places.to(starts.getDType());
  return Values{ranges.splits.to(node.getType("Tsplits")),
                take(starts, ranges.rows) + steps * take(deltas, ranges.rows)};
}

void legalize::registerRaggedOps(OpRegistry &ops) {
  ops.addSized("RaggedTensorToTensor",
               "sizes shape: Tshape[0-1], values: T[1+], default_value: T, "
               "row_partition_tensors: Tindex[0-1]...",
               "T: {any string}, Tindex: {index}, Tshape: {index}, "
               "num_row_partition_tensors: count, row_partition_types: strings",
               lowerToTensor);
  ops.addSized("RaggedTensorToSparse",
               "rt_nested_splits: Tsplits[1]..., rt_dense_values: T[1+]",
               "T: {any string}, Tsplits: {index}, RAGGED_RANK: count",
               lowerToSparse);
  ops.addSized("RaggedGather",
               "params_nested_splits: Tsplits[1]..., params_dense_values: "
               "Tvalues[1+], indices: Tindices",
               "Tvalues: {any string}, Tindices: {index}, Tsplits: {index}, "
               "PARAMS_RAGGED_RANK: count, OUTPUT_RAGGED_RANK: int",
               lowerGather);
  ops.addSized("RaggedRange", "starts: T[0-1], limits: T[0-1], deltas: T[0-1]",
               "T: {index f32 f64}, Tsplits: {index} = i64", lowerRange);
  registerRaggedVariantOps(ops);
}
