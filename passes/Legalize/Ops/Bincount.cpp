//===- Bincount.cpp - Counting equal integers -----------------------------===//
//
// The input may be dense, sparse or ragged, and the counts dense or sparse.
//
//===----------------------------------------------------------------------===//

#include "Bincount.h"

#include "Builders/SparseTensor.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// What is counted.
struct Samples {
  Expr values;
  /// If each row has its own bins, the row of each value, and how many rows
  /// there are. Else both are empty.
  Columns rows = {};
  Dims batch = {};
};
} // namespace

static FailureOr<Samples> readAsOneRow(Node &node) {
  return Samples{{node, node.getInput(0)}};
}

static FailureOr<Samples> readDense(Node &node) {
  Expr values(node, node.getInput(0));
  if (getRank(values) != 2)
    return Samples{values};
  return Samples{values,
                 {getPositions(node, values.getDims(), 0)},
                 values.getDims().front()};
}

static FailureOr<Samples> readSparse(Node &node) {
  SparseTensor tensor = XLAC_TRY(SparseTensor::read(node));
  if (tensor.getRank() == 0)
    return node.refuse("needs a sparse tensor with rows, but has a scalar");
  tensor.checkIndices();
  if (tensor.getRank() == 1)
    return Samples{tensor.values};
  return Samples{tensor.values, {tensor.indices.front()}, tensor.shape.front()};
}

static FailureOr<Samples> readRagged(Node &node) {
  Expr splits(node, node.getInput(0)), values(node, node.getInput(1));
  XLAC_TRY(checkCompleteSplits(splits, node.getCount(values)));
  return Samples{values,
                 {findRows(splits, node.getCount(values))},
                 node.getCount(splits) - 1};
}

static bool isBinary(const Node &node) {
  return node.has("binary_output") && node.getBool("binary_output");
}

/// A weight for each of `values`. Without any, each counts once.
static FailureOr<Expr> getWeights(Expr values) {
  Node &node = values.getNode();
  Value weights = node.getInput("weights");
  if (getNumElements(weights) == 0 || isBinary(node))
    return Expr(node, node.splat(getDType(weights), values.getDims(), 1));
  XLAC_TRY(node.checkSameShape({values, weights}));
  return Expr(node, weights);
}

/// Values beyond the last bin are dropped.
static Outputs countDensely(Node &node, const Samples &samples) {
  Expr values = samples.values.to(DType::I64);
  Dims shape = samples.batch.join(node.getSize("size"));
  XLAC_TRY(node.checkShape(shape));
  Expr weights = XLAC_TRY(getWeights(values));
  node.checkAtRunTime(values >= 0, "a value is negative");
  Expr bins = values;
  if (!samples.rows.empty())
    bins = bins + samples.rows.front() * bins.splatSize(shape.back());
  bins = select(isInRange(values, shape.back()), bins, bins.splat(-1));
  return scatterRows(node, isBinary(node) ? Combiner::Replace : Combiner::Sum,
                     node.splat(weights.getDType(), shape, 0),
                     std::ssize(shape), bins, weights);
}

static Outputs countSparsely(Node &node, const Samples &samples) {
  Expr weights = flatten(XLAC_TRY(getWeights(samples.values)));
  Expr values = flatten(samples.values).to(DType::I64);
  node.checkAtRunTime(values >= 0, "a value is negative");
  SparseTensor counts = {{}, weights, samples.batch};
  for (Expr rows : samples.rows)
    counts.indices.push_back(flatten(rows));
  counts.indices.push_back(values);

  if (int64_t limit = node.getInt("maxlength"); limit >= 0) {
    counts.shape.push_back(limit);
    counts = counts.pick(XLAC_TRY(findPositions(isInRange(values, limit))));
  } else {
    counts.shape.push_back(
        maximum(findLongest(values, unbounded) + 1, node.getInt("minlength")));
  }
  Combiner combiner = isBinary(node) ? Combiner::Max : Combiner::Sum;
  counts = XLAC_TRY(counts.sort());
  return XLAC_TRY(counts.mergeNeighbours(combiner)).getOutputs();
}

void legalize::registerBincountOps(OpRegistry &ops) {
  auto lower = [](FailureOr<Samples> (*read)(Node &),
                  Outputs (*count)(Node &, const Samples &)) {
    return [=](Node &node) -> Outputs {
      return count(node, XLAC_TRY(read(node)));
    };
  };
  ops.addSized("Bincount", "arr: {i32}, sizes size: {i32}[0], weights: T",
               "T: {number}", lower(readAsOneRow, countDensely));

  StringRef rest = ", sizes size: Tidx[0], weights: T";
  StringRef attrs = "T: {number}, Tidx: {index}, binary_output: bool = false";
  ops.addSized("DenseBincount", "input: Tidx[0-2]" + rest, attrs,
               lower(readDense, countDensely));
  ops.addSized("SparseBincount",
               "indices: {i64}[2], values: Tidx[1], dense_shape: {i64}[1]" +
                   rest,
               attrs, lower(readSparse, countDensely));
  ops.addSized("RaggedBincount", "splits: {i64}[1], values: Tidx[1]" + rest,
               attrs, lower(readRagged, countDensely));

  rest = ", weights: output_type";
  attrs = "T: {index}, output_type: {index f32 f64}, minlength: int = -1, "
          "maxlength: int = -1, binary_output: bool";
  ops.addSized("DenseCountSparseOutput", "values: T[1-2]" + rest, attrs,
               lower(readDense, countSparsely));
  ops.addSized("SparseCountSparseOutput",
               "indices: {i64}[2], values: T[1], dense_shape: {i64}[1]" + rest,
               attrs, lower(readSparse, countSparsely));
  ops.addSized("RaggedCountSparseOutput",
               "splits: {i64}[1], values: T[1]" + rest, attrs,
               lower(readRagged, countSparsely));
}
