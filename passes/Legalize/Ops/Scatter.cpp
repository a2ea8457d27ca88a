//===- Scatter.cpp - Ops that write at indices ----------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildScatterNd(Node &node, Combiner combiner, Value input,
                              Value updates) {
  Expr indices(node, node.getInput("indices"));
  int64_t depth = getShape(indices).back();
  if (depth > getRank(input))
    return node.refuse("indexes {0} dimension(s) of {1}", depth, input);
  Shape expected(getShape(indices).drop_back());
  llvm::append_range(expected, getShape(input).drop_front(depth));
  if (getShape(updates) != ArrayRef(expected))
    return node.refuse("needs updates of shape {0} for {1}, but has {2}",
                       expected, input, updates);
  if (combiner == Combiner::Sum && getDType(input) == DType::Bool)
    combiner = Combiner::Max;
  return scatterRows(node, combiner, input, depth,
                     flattenIndices(indices, getShape(input).take_front(depth)),
                     updates);
}

static Outputs lowerScatterNd(Node &node) {
  Value updates = node.getInput("updates");
  Shape shape = node.getInts("shape");
  XLAC_TRY(node.checkShape(shape));
  return buildScatterNd(node, Combiner::Sum,
                        node.splat(getDType(updates), shape, 0), updates);
}

static Outputs lowerSparseToDense(Node &node) {
  Value indices = node.getInput(0), values = node.getInput("sparse_values");
  Shape shape = node.getInts("output_shape"), table(getShape(indices));
  XLAC_TRY(node.checkShape(shape));
  table.resize(2, 1);
  int64_t count = table[0], depth = table[1];
  if (depth != std::ssize(shape))
    return node.refuse("cannot index the shape {0} with {1}", shape, indices);
  if (getRank(values) == 1 && getNumElements(values) != count)
    return node.refuse("needs a scalar or {0} values, but has {1}", count,
                       values);
  Expr rows = flattenIndices({node, node.reshape(indices, table)}, shape);
  if (node.getBool("validate_indices") && count > 1)
    node.checkAtRunTime(Expr(node, node.sliceAxis(rows, 0, 0, count - 1)) <
                            Expr(node, node.sliceAxis(rows, 0, 1, count - 1)),
                        "the indices are out of order or repeated");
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
  ArrayRef<int64_t> row = getShape(model).drop_front(
      std::min(getRank(model), getRank(inputs.front())));

  Shape targets;
  Values parts;
  for (auto [indices, data] :
       llvm::zip_equal(inputs.take_front(count), inputs.drop_front(count))) {
    Shape expected(getShape(indices));
    llvm::append_range(expected, row);
    if (getDType(indices) != DType::I32 || getDType(data) != getDType(model) ||
        getShape(data) != ArrayRef(expected))
      return node.refuse(
          "needs i32 indices with {0} data of shape {1}, but has "
          "{2} with {3}",
          getDType(model), expected, indices, data);
    std::optional<Shape> known = node.tryEvaluateInts(indices);
    if (!known)
      return refuseDataDependentShape(node, indices);
    llvm::append_range(targets, *known);
    parts.push_back(
        node.reshape(data, {getNumElements(indices), getNumElements(row)}));
  }
  if (llvm::any_of(targets, [](int64_t target) { return target < 0; }))
    return node.refuse("has a negative index in {0}", targets);

  Shape shape = {targets.empty() ? 0 : *llvm::max_element(targets) + 1};
  llvm::append_range(shape, row);
  XLAC_TRY(node.checkShape(shape));
  return scatterRows(node, Combiner::Replace,
                     node.splat(getDType(model), shape, 0), 1,
                     node.integers(DType::I32, targets), node.concat(parts, 0));
}

/// With `isPerRow`, each row of a matrix has its own bins. Values beyond the
/// last bin are dropped.
static Outputs buildBincount(Node &node, bool isPerRow, bool isBinary) {
  Expr input = Expr(node, node.getInput(0)).to(DType::I64);
  Value weights = node.getInput("weights");
  int64_t size = node.getInt("size");
  Shape shape(getShape(input).take_front(isPerRow ? 1 : 0));
  shape.push_back(size);
  XLAC_TRY(node.checkShape(shape));
  if (getNumElements(weights) == 0 || isBinary)
    weights = node.splat(getDType(weights), getShape(input), 1);
  XLAC_TRY(node.checkSameShape({input, weights}));
  node.checkAtRunTime(input >= 0, "a value is negative");
  Expr bin =
      isPerRow ? input + getPositions(node, getShape(input), 0) * size : input;
  return scatterRows(node, isBinary ? Combiner::Replace : Combiner::Sum,
                     node.splat(getDType(weights), shape, 0), std::ssize(shape),
                     select(input < size, bin, bin.splat(-1)), weights);
}

void legalize::registerScatterOps(OpRegistry &ops) {
  auto getAttrs = [](StringRef types) {
    return ("T: {" + types + "}, Tindices: {i16 u16 index}, " +
            badIndicesPolicyAttr)
        .str();
  };
  ops.add("ScatterNd",
          "indices: Tindices[1+], updates: T, const shape: Tindices[1]",
          getAttrs("any"), lowerScatterNd);

  StringRef inputs = "tensor: T[1+], indices: Tindices[1+], updates: T";
  auto add = [&](StringRef names, StringRef types, Combiner combiner) {
    ops.add(names, inputs, getAttrs(types), [combiner](Node &node) {
      return buildScatterNd(node, combiner, node.getInput(0), node.getInput(2));
    });
  };
  add("TensorScatterUpdate", "any", Combiner::Replace);
  add("TensorScatterAdd ScatterNdNonAliasingAdd", "any", Combiner::Sum);
  add("TensorScatterMin", "real", Combiner::Min);
  add("TensorScatterMax", "real", Combiner::Max);
  ops.add("TensorScatterSub", inputs, getAttrs("number"), [](Node &node) {
    return buildScatterNd(node, Combiner::Sum, node.getInput(0),
                          -Expr(node, node.getInput(2)));
  });

  ops.add("SparseToDense",
          "sparse_indices: Tindices[0-2], const output_shape: Tindices[1], "
          "sparse_values: T[0-1], default_value: T[0]",
          "T: {any}, Tindices: {index}, validate_indices: bool = true",
          lowerSparseToDense);
  ops.add("DynamicStitch ParallelDynamicStitch", "inputs: {any}...",
          "T?: {any}, N: int", lowerDynamicStitch);
  ops.add("Bincount", "arr: {i32}, const size: {i32}[0], weights: T",
          "T: {number}",
          [](Node &node) { return buildBincount(node, false, false); });
  ops.add("DenseBincount", "input: Tidx[0-2], const size: Tidx[0], weights: T",
          "T: {number}, Tidx: {index}, binary_output: bool = false",
          [](Node &node) {
            return buildBincount(node, getRank(node.getInput(0)) == 2,
                                 node.getBool("binary_output"));
          });
}
