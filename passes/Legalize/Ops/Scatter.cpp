//===- Scatter.cpp - Ops that write at indices ----------------------------===//

#include "Bincount.h"

#include "Builders/SparseTensor.h"
#include "Builders/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// How many dimensions of `input` an index has. The ranks tell, also where the
/// shape of `indices` leaves it open.
static FailureOr<int64_t> getDepth(Node &node, Value input, Value indices,
                                   Value updates) {
  Size stated = node.getDims(indices).back();
  int64_t depth = stated.isFixed() ? stated.getFixed()
                                   : getRank(input) + getRank(indices) - 1 -
                                         getRank(updates);
  if (depth > getRank(input) || !node.requireEqual(stated, depth))
    return node.refuse("indexes {0} dimension(s) of {1}", stated, input);
  return depth;
}

/// TensorFlow adds strings by joining them. Gives a tensor of `shape`, whose
/// first `depth` dimensions `rows` index.
static Outputs joinAtRows(Expr rows, Expr updates, const Dims &shape,
                          int64_t depth) {
  Node &node = rows.getNode();
  Dims table = {node.getCount(rows), shape.dropFront(depth).getCount()};
  Expr starts = broadcastAlong(node, flatten(rows), table, 1);
  Expr targets = flatten(starts * starts.splatSize(table[1]) +
                         getPositions(node, table, 1));
  Expr order = XLAC_TRY(findOrder(node, targets, table.getCount()));
  // Those that are ignored are negative, and so come first.
  Expr ignored(node,
               node.reduce(Combiner::Sum, (targets < 0).to(DType::I64), 0));
  Expr counts = countPerRow(targets, shape.getCount());
  Expr ends = Expr(node, node.scan(Combiner::Sum, counts, 0)) +
              Expr(node, node.broadcastTo(ignored, counts.getDims()));
  Expr joined = XLAC_TRY(joinRuns(take(flatten(updates), order), ends - counts,
                                  counts, makeString(node, "")));
  return node.reshape(joined, shape);
}

static Outputs buildScatterNd(Node &node, Combiner combiner, Value input,
                              Value updates) {
  Expr indices(node, node.getInput("indices"));
  int64_t depth = XLAC_TRY(getDepth(node, input, indices, updates));
  Dims expected =
      indices.getDims().dropBack().join(node.getDims(input).dropFront(depth));
  if (!node.requireEqual(node.getDims(updates), expected))
    return node.refuse("needs updates of shape {0} for {1}, but has {2}",
                       expected, input, updates);
  if (combiner == Combiner::Sum && getDType(input) == DType::Bool)
    combiner = Combiner::Max;
  Expr rows = flattenIndices(indices, node.getDims(input).takeFront(depth));
  if (combiner == Combiner::Sum && isString(getDType(input)))
    return joinAtRows(rows, {node, updates}, node.getDims(input), depth);
  return scatterRows(node, combiner, input, depth, rows, updates);
}

static Outputs lowerScatterNd(Node &node) {
  Value updates = node.getInput("updates");
  Dims shape = node.getSizes("shape");
  XLAC_TRY(node.checkShape(shape));
  return buildScatterNd(node, Combiner::Sum,
                        node.splat(getDType(updates), shape, 0), updates);
}

static Outputs lowerSparseToDense(Node &node) {
  Value indices = node.getInput(0), values = node.getInput("sparse_values");
  XLAC_TRY(node.checkShape(node.getSizes("output_shape")));
  Dims shape = node.getSizes("output_shape"), table = node.getDims(indices);
  table.resize(2, 1);
  Size count = table[0];
  int64_t depth = std::ssize(shape);
  if (!node.requireEqual(table[1], depth))
    return node.refuse("cannot index the shape {0} with {1}", shape, indices);
  if (getRank(values) == 1 && !node.requireEqual(node.getCount(values), count))
    return node.refuse("needs a scalar or {0} values, but has {1}", count,
                       values);
  Expr rows = flattenIndices({node, node.reshape(indices, table)}, shape);
  if (node.getBool("validate_indices"))
    checkOrder(rows, Predicate::Lt, "the indices are out of order or repeated");
  return scatterRows(node, Combiner::Replace,
                     node.broadcastTo(node.getInput("default_value"), shape),
                     depth, rows, node.broadcastTo(values, count));
}

/// The inputs are N tensors of indices and then N of data. Rows that no index
/// names are zero.
static Outputs lowerDynamicStitch(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  int64_t count = node.getInt("N");
  if (count < 1 || inputs.size() != 2 * static_cast<uint64_t>(count))
    return node.refuse("has N = {0}, but {1} input(s)", count, inputs.size());
  Value model = inputs[count];
  XLAC_TRY(node.checkStatedType("T", node.getAttr("T"), model));
  Dims row = node.getDims(model).dropFront(
      std::min(getRank(model), getRank(inputs.front())));

  auto pairs =
      llvm::zip_equal(inputs.take_front(count), inputs.drop_front(count));
  for (auto [indices, data] : pairs) {
    Dims expected = node.getDims(indices).join(row);
    if (getDType(indices) != DType::I32 || getDType(data) != getDType(model) ||
        !node.requireEqual(node.getDims(data), expected))
      return node.refuse(
          "needs i32 indices with {0} data of shape {1}, but has "
          "{2} with {3}",
          getDType(model), expected, indices, data);
  }
  row = node.resolve(row);
  Values places, parts;
  for (auto [indices, data] : pairs) {
    places.push_back(flatten({node, indices}));
    parts.push_back(
        node.reshape(data, {node.getCount(indices), row.getCount()}));
  }
  Expr targets = foldIndices({node, node.concat(places, 0)});
  node.checkAtRunTime(targets >= 0, "an index is negative");
  Dims shape = Dims(XLAC_TRY(countRows(targets))).join(row);
  XLAC_TRY(node.checkShape(shape));
  // Joining large parts would take longer than a kernel for each.
  constexpr int64_t largePart = 4096;
  if (getNumElements(parts.front()) < largePart) {
    places = {targets};
    parts = {node.concat(parts, 0)};
  }
  Value result = node.splat(getDType(model), shape, 0);
  for (auto [rows, part] : llvm::zip_equal(places, parts))
    result = scatterRows(node, Combiner::Replace, result, 1, rows, part);
  return result;
}

void legalize::registerScatterOps(OpRegistry &ops) {
  auto getAttrs = [](StringRef types) {
    return ("T: {" + types + "}, Tindices: {i16 u16 index}, " +
            badIndicesPolicyAttr)
        .str();
  };
  ops.addSized("ScatterNd",
               "indices: Tindices[1+], updates: T, sizes shape: Tindices[1]",
               getAttrs("any string"), lowerScatterNd);

  StringRef inputs = "tensor: T[1+], indices: Tindices[1+], updates: T";
  auto add = [&](StringRef names, StringRef types, Combiner combiner) {
    ops.addSized(names, inputs, getAttrs(types), [combiner](Node &node) {
      return buildScatterNd(node, combiner, node.getInput(0), node.getInput(2));
    });
  };
  add("TensorScatterUpdate", "any string", Combiner::Replace);
  add("TensorScatterAdd ScatterNdNonAliasingAdd", "any", Combiner::Sum);
  add("TensorScatterMin", "real", Combiner::Min);
  add("TensorScatterMax", "real", Combiner::Max);
  ops.addSized("TensorScatterSub", inputs, getAttrs("number"), [](Node &node) {
    return buildScatterNd(node, Combiner::Sum, node.getInput(0),
                          -Expr(node, node.getInput(2)));
  });

  ops.addSized(
      "SparseToDense",
      "sparse_indices: Tindices[0-2], sizes output_shape: Tindices[1], "
      "sparse_values: T[0-1], default_value: T[0]",
      "T: {any string}, Tindices: {index}, validate_indices: bool = true",
      lowerSparseToDense);
  ops.addSized("DynamicStitch ParallelDynamicStitch", "inputs: {any string}...",
               "T?: {any string}, N: int", lowerDynamicStitch);
  registerBincountOps(ops);
}
