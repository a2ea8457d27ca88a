//===- XlaIndex.cpp - XLA's reads and writes of windows -------------------===//
//
// A window starts at an index that comes at run time. Its leading dimensions
// are flattened into rows, which one core.gather reads or one core.scatter
// writes.
//
//===----------------------------------------------------------------------===//

#include "XlaParts.h"

#include "Builders/Xla.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Windows as rows
//===----------------------------------------------------------------------===//

/// [batch..., window...]: the row of each element of some windows into the
/// leading dimensions of `shape`. `starts` has an i64 tensor of the shape
/// `batch` for each of those. Rows count the padding too.
static Expr findWindowRows(Node &node, const Dims &shape, const Dims &batch,
                           ArrayRef<Expr> starts, const Dims &window) {
  Dims all = batch.join(window);
  Expr rows(node, node.splat(DType::I64, all, 0));
  for (auto [axis, start] : llvm::enumerate(starts)) {
    Expr first(node,
               node.broadcast(start, all, getSequence(std::ssize(batch))));
    rows = rows * rows.splatSize(shape[axis].getBound()) + first +
           getPositions(node, all, batch.size() + axis);
  }
  return rows;
}

/// Combines `updates`, which is [rows..., other dimensions of `input`...], into
/// the `rows` of the first `depth` dimensions. All padding stays where it is,
/// so that the scatter can work in place.
static Value writeRows(Node &node, Combiner combiner, Value input,
                       int64_t depth, Value rows, Value updates) {
  Dims shape = node.getDims(input);
  Shape bounds = shape.getBounds(), places = node.getDims(rows).getBounds();
  for (int64_t axis : llvm::seq(getRank(rows)))
    rows = node.mask(rows, axis, node.splat(DType::I64, {}, -1));
  rows = node.resize(rows, places);
  updates = node.resize(node.trim(updates),
                        Dims(places).join(Dims(bounds).dropFront(depth)));
  input = node.resize(node.trim(input), bounds);
  return node.resize(scatterRows(node, combiner, input, depth, rows, updates),
                     shape);
}

/// The nearest start from which a window of `size` stays within `length`.
static Expr clampStart(Expr start, Size size, Size length) {
  return min(max(start, 0), start.splatSize(length - size));
}

static LogicalResult checkWindow(Node &node, const Dims &window, Value input) {
  bool fits = std::ssize(window) == getRank(input);
  for (auto [size, length] : llvm::zip(window, node.getDims(input)))
    fits = fits && node.requireBetween(0, size, length,
                                       "a window is larger than the tensor");
  if (!fits)
    return node.refuse("cannot fit a window of {0} into {1}", window, input);
  return node.checkShape(window);
}

/// Entry `index` along `axis` of `indices`, as i64.
static Expr takeIndex(Node &node, Value indices, int64_t axis, int64_t index) {
  Value entry = node.reshape(node.sliceAxis(indices, axis, index, 1),
                             node.getDims(indices).drop(axis));
  return Expr(node, entry).to(DType::I64);
}

//===----------------------------------------------------------------------===//
// One window
//===----------------------------------------------------------------------===//

/// Where a window of `sizes` starts in `input`, moved so that it lies within.
static FailureOr<Dims> findStarts(Node &node, Value input, Value indices,
                                  const Dims &sizes) {
  if (!node.requireEqual(node.getCount(indices), getRank(input)))
    return node.refuse("needs an index for each dimension of {0}, but has {1}",
                       input, indices);
  XLAC_TRY(checkWindow(node, sizes, input));
  Dims starts;
  for (auto [axis, size] : llvm::enumerate(node.resolve(sizes))) {
    Size length = node.getDim(input, axis);
    starts.push_back(
        size == length
            ? Size(0)
            : node.evaluateSize(clampStart(takeIndex(node, indices, 0, axis),
                                           size, length))
                  .assume({0, length.getBound()}));
  }
  return starts;
}

static Outputs lowerDynamicSlice(Node &node) {
  Value input = node.getInput("input");
  Dims starts = XLAC_TRY(findStarts(node, input, node.getInput("start_indices"),
                                    node.getSizes("size_indices")));
  return node.slice(input, starts, node.getSizes("size_indices"),
                    Shape(starts.size(), 1));
}

static Outputs lowerDynamicUpdateSlice(Node &node) {
  Value input = node.getInput("input"), update = node.getInput("update");
  Dims origin = XLAC_TRY(
      findStarts(node, input, node.getInput("indices"), node.getDims(update)));
  Dims shape = node.getDims(input), window = node.getDims(update);
  if (window == shape)
    return update;
  // The last dimensions, which the update covers, make up a row.
  while (window.back() == shape[window.size() - 1])
    window.pop_back();
  SmallVector<Expr> starts;
  for (Size start : origin.takeFront(window.size()))
    starts.emplace_back(node, node.materialize(start));
  return writeRows(node, Combiner::Replace, input, std::ssize(window),
                   findWindowRows(node, shape, {}, starts, window), update);
}

//===----------------------------------------------------------------------===//
// A window for each index
//===----------------------------------------------------------------------===//

namespace {
/// What the dimension numbers of a gather or a scatter say. The windows are the
/// result of the one, and the updates of the other.
struct Indexing {
  /// The shape of the indices, without the axis along which one index lies.
  Dims batch;
  /// For each axis of the operand, where the windows start. Null is for 0.
  Values starts;
  /// The axes of the operand that the windows lack, having one element there.
  Shape dropped;
  /// Where the tensor of all windows has the others. The rest is the batch.
  Shape windowAxes;

  int64_t getWindowsRank() const {
    return std::ssize(batch) + std::ssize(windowAxes);
  }
  /// Puts the batch before the window.
  Shape getBatchFirst() const {
    return joinAxes({getOtherAxes(windowAxes, getWindowsRank()), windowAxes});
  }
  /// Takes `order`, of the operand's axes, to one of [batch..., window...].
  Shape afterBatch(ArrayRef<int64_t> order) const {
    Shape result = getSequence(std::ssize(batch));
    for (int64_t axis : order)
      result.push_back(std::ssize(batch) + axis);
    return result;
  }
};

/// The fields, which the messages of both ops number alike.
enum IndexingField : uint8_t {
  WindowDims = 1,
  CollapsedDims,
  IndexMap,
  IndexVectorDim,
  OperandBatchingDims,
  IndicesBatchingDims
};
} // namespace

static FailureOr<Indexing> readIndexing(Node &node, Value operand,
                                        Value indices) {
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  Shape map = numbers.getList(IndexMap),
        batching = numbers.getList(OperandBatchingDims),
        paired = numbers.getList(IndicesBatchingDims);
  int64_t rank = getRank(operand), vectorAxis = numbers.get(IndexVectorDim);
  if (vectorAxis == getRank(indices))
    indices = node.reshape(indices, node.getDims(indices).join(1));
  XLAC_TRY(checkAxes(node, "the index vector and batching dimensions",
                     joinAxes({vectorAxis, paired}), getRank(indices)));
  XLAC_TRY(checkAxes(node, "the indexed dimensions", joinAxes({map, batching}),
                     rank));
  if (!node.requireEqual(node.getDim(indices, vectorAxis), std::ssize(map)))
    return node.refuse("indexes {0} dimension(s) with {1}", map.size(),
                       indices);
  if (!node.requireEqual(node.getDims(operand).pick(batching),
                         node.getDims(indices).pick(paired)))
    return node.refuse("needs equal batching dimensions in {0} and {1}",
                       operand, indices);

  Indexing indexing = {node.getDims(indices).drop(vectorAxis), Values(rank),
                       joinAxes({numbers.getList(CollapsedDims), batching}),
                       numbers.getList(WindowDims)};
  XLAC_TRY(checkAxes(node, "the collapsed dimensions", indexing.dropped, rank));
  XLAC_TRY(checkAxes(node, "the window dimensions", indexing.windowAxes,
                     indexing.getWindowsRank()));
  if (!llvm::is_sorted(indexing.windowAxes) ||
      std::ssize(indexing.windowAxes) + std::ssize(indexing.dropped) != rank)
    return node.refuse("needs an ascending window dimension for each of {0} "
                       "that is not collapsed, but has {1}",
                       operand, indexing.windowAxes);
  for (auto [index, axis] : llvm::enumerate(map))
    indexing.starts[axis] = takeIndex(node, indices, vectorAxis, index);
  for (auto [axis, other] : llvm::zip_equal(batching, paired))
    indexing.starts[axis] =
        getPositions(node, indexing.batch, other - (other > vectorAxis));
  return indexing;
}

static Outputs lowerGather(Node &node) {
  Value operand = node.getInput("operand");
  Indexing indexing =
      XLAC_TRY(readIndexing(node, operand, node.getInput("start_indices")));
  XLAC_TRY(checkWindow(node, node.getSizes("slice_sizes"), operand));
  if (!node.requireEqual(node.getSizes("slice_sizes").pick(indexing.dropped),
                         Dims(indexing.dropped.size(), 1)))
    return node.refuse("cannot collapse the dimensions {0} of a window of {1}",
                       indexing.dropped, node.getSizes("slice_sizes"));
  Dims window = node.getSizes("slice_sizes"), shape = node.getDims(operand);
  Dims batch = node.resolve(indexing.batch);
  XLAC_TRY(node.checkShape(batch.join(window)));

  Shape indexed;
  SmallVector<Expr> starts;
  for (auto [axis, start] : llvm::enumerate(indexing.starts)) {
    if (start && window[axis] != shape[axis]) {
      indexed.push_back(axis);
      starts.push_back(clampStart({node, start}, window[axis], shape[axis]));
    }
  }
  Shape others = getOtherAxes(indexed, getRank(operand)),
        order = joinAxes({indexed, others});
  Dims leading = shape.pick(indexed).getBounds(), row = window.pick(others);
  Value table = node.reshape(
      node.resize(node.transpose(operand, order), leading.join(row)),
      Dims(leading.getCount()).join(row));
  Value windows = gatherChecked(
      node, table,
      findWindowRows(node, leading, batch, starts, window.pick(indexed)), 0, 0);
  windows = node.transpose(windows,
                           indexing.afterBatch(invertPermutationVector(order)));
  windows = node.reshape(windows, batch.join(window.drop(indexing.dropped)));
  return node.transpose(windows,
                        invertPermutationVector(indexing.getBatchFirst()));
}

/// A window that does not lie wholly within the operand is skipped.
static Outputs lowerScatter(Node &node) {
  Value operand = node.getInput("operand"), updates = node.getInput("updates");
  std::optional<Combiner> combiner = XLAC_TRY(findCombiner(
      node, node.getAttr("update_computation"), getDType(operand)));
  if (!combiner)
    return node.refuse(
        "needs an 'update_computation' that is a sum, a product, "
        "a minimum, a maximum or its second argument");
  Indexing indexing =
      XLAC_TRY(readIndexing(node, operand, node.getInput("scatter_indices")));
  if (getRank(updates) != indexing.getWindowsRank() ||
      !node.requireEqual(node.getDims(updates).drop(indexing.windowAxes),
                         indexing.batch))
    return node.refuse("needs a window for each of {0} indices, but has {1}",
                       indexing.batch, updates);
  int64_t rank = getRank(operand);
  Dims window(rank, 1);
  for (auto [axis, own] : llvm::zip_equal(getOtherAxes(indexing.dropped, rank),
                                          indexing.windowAxes))
    window[axis] = node.getDim(updates, own);
  if (getNumElements(operand) == 0)
    return operand;
  for (int64_t axis : getOtherAxes(indexing.dropped, rank))
    if (!node.requireAtMost(window[axis], node.getDim(operand, axis)))
      return node.refuse("cannot fit a window of {0} into {1}", window,
                         operand);
  window = node.resolve(window);
  Dims shape = node.getDims(operand), batch = node.resolve(indexing.batch);

  Expr zero(node, node.splat(DType::I64, batch, 0));
  Expr fits = zero.to(DType::Bool).splat(1);
  SmallVector<Expr> starts;
  for (auto [axis, given] : llvm::enumerate(indexing.starts)) {
    starts.emplace_back(node, given ? given : zero);
    fits = fits & isInRange(starts.back(), shape[axis] - window[axis] + 1);
  }
  // The last dimensions, which each window covers, make up a row.
  while (!starts.empty() &&
         window[starts.size() - 1] == shape[starts.size() - 1])
    starts.pop_back();
  Expr rows = findWindowRows(node, shape, batch, starts,
                             window.takeFront(starts.size()));
  fits = {node,
          node.broadcast(fits, rows.getDims(), getSequence(std::ssize(batch)))};
  updates = node.reshape(node.transpose(updates, indexing.getBatchFirst()),
                         batch.join(window));
  return writeRows(node, *combiner, operand, std::ssize(starts),
                   select(fits, rows, rows.splat(-1)), updates);
}

void legalize::registerXlaIndexOps(OpRegistry &ops) {
  StringRef types = "T: {any}, Tindices: {index}";
  ops.addSized("XlaDynamicSlice",
               "input: T, start_indices: Tindices[1], "
               "sizes size_indices: Tindices[1]",
               types, lowerDynamicSlice);
  ops.addSized("XlaDynamicUpdateSlice",
               "input: T, update: T, indices: Tindices[1]", types,
               lowerDynamicUpdateSlice);
  StringRef attrs = ", dimension_numbers: string, indices_are_sorted?: bool";
  ops.addSized(
      "XlaGather",
      "operand: T, start_indices: Tindices, sizes slice_sizes: Tindices[1]",
      types + attrs, lowerGather);
  ops.addSized(
      "XlaScatter", "operand: T, scatter_indices: Tindices, updates: T",
      "T: {real bool}, Tindices: {index}, update_computation: function" + attrs,
      lowerScatter);
}
