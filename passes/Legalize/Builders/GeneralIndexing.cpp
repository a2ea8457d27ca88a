//===- GeneralIndexing.cpp - XLA's reads and writes of windows ------------===//
//
// A window starts at an index that comes at run time. Its leading dimensions
// are flattened into rows, which one core.gather reads or one core.scatter
// writes.
//
//===----------------------------------------------------------------------===//

#include "GeneralIndexing.h"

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

/// Takes the operands of scatterRows(), all of fixed size.
using RowWriter = function_ref<FailureOr<Value>(Value input, int64_t depth,
                                                Value rows, Value updates)>;

/// Combines `updates`, which is [rows..., other dimensions of `input`...], into
/// the `rows` of the first `depth` dimensions. All padding stays where it is,
/// so that the scatter can work in place.
static FailureOr<Value> writeRows(Node &node, Value input, int64_t depth,
                                  Value rows, Value updates, RowWriter write) {
  Dims shape = node.getDims(input);
  Shape bounds = shape.getBounds(), places = node.getDims(rows).getBounds();
  for (int64_t axis : llvm::seq(getRank(rows)))
    rows = node.mask(rows, axis, node.splat(DType::I64, {}, -1));
  rows = node.resize(rows, places);
  updates = node.resize(node.trim(updates),
                        Dims(places).join(Dims(bounds).dropFront(depth)));
  input = node.resize(node.trim(input), bounds);
  return node.resize(XLAC_TRY(write(input, depth, rows, updates)), shape);
}

static auto combineRowsBy(Node &node, Combiner combiner) {
  return [&node, combiner](Value input, int64_t depth, Value rows,
                           Value updates) -> FailureOr<Value> {
    return scatterRows(node, combiner, input, depth, rows, updates);
  };
}

/// For a function that no core.scatter has, a loop takes the rows one by one.
static FailureOr<Value> updateRowsInTurn(Node &node, Value input, int64_t depth,
                                         Value rows, Value updates,
                                         const ScalarFunction &function) {
  Dims shape = node.getDims(input);
  Size count = node.getCount(rows), width = shape.dropFront(depth).getCount();
  if (count == 0 || width == 0)
    return input;
  input = node.reshape(input, {shape.takeFront(depth).getCount(), width});
  rows = node.reshape(rows, {count, 1});
  updates = node.reshape(updates, {count, 1, width});
  auto update = [&](Value index, ArrayRef<Value> table) -> FailureOr<Values> {
    Value row = node.gather(rows, index, 0);
    Values next = XLAC_TRY(function.apply(
        {node.gather(table[0], row, 0), node.gather(updates, index, 0)}));
    return Values{node.scatter(Combiner::Replace, table[0], row, next[0])};
  };
  return node.reshape(XLAC_TRY(node.buildLoop(count, input, update)).front(),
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

/// An integer as i64, where one that is too large stays so.
static Expr toIndex(Expr x) {
  if (x.getDType() == DType::U64)
    x = min(x, x.splatSize(maxElements));
  return x.to(DType::I64);
}

/// Entry `index` along `axis` of `indices`, as i64.
static Expr takeIndex(Node &node, Value indices, int64_t axis, int64_t index) {
  Value entry = node.reshape(node.sliceAxis(indices, axis, index, 1),
                             node.getDims(indices).drop(axis));
  return toIndex({node, entry});
}

//===----------------------------------------------------------------------===//
// One window
//===----------------------------------------------------------------------===//

/// Where a window of `sizes` starts in `input`, moved so that it lies within.
static FailureOr<Dims> findStarts(Node &node, Value input,
                                  ArrayRef<Value> indices, const Dims &sizes) {
  if (std::ssize(indices) != getRank(input))
    return node.refuse("needs an index for each dimension of {0}, but has {1}",
                       input, indices.size());
  XLAC_TRY(checkWindow(node, sizes, input));
  Dims starts;
  for (auto [axis, size] : llvm::enumerate(node.resolve(sizes))) {
    Size length = node.getDim(input, axis);
    starts.push_back(
        size == length
            ? Size(0)
            : node.evaluateSize(
                      clampStart(toIndex({node, indices[axis]}), size, length))
                  .assume({0, length.getBound()}));
  }
  return starts;
}

FailureOr<Value> legalize::readWindow(Node &node, Value input,
                                      ArrayRef<Value> starts,
                                      const Dims &sizes) {
  Dims origin = XLAC_TRY(findStarts(node, input, starts, sizes));
  return node.slice(input, origin, sizes, Shape(origin.size(), 1));
}

FailureOr<Value> legalize::writeWindow(Node &node, Value input,
                                       ArrayRef<Value> starts, Value update) {
  Dims origin = XLAC_TRY(findStarts(node, input, starts, node.getDims(update)));
  Dims shape = node.getDims(input), window = node.getDims(update);
  if (window == shape)
    return update;
  // The last dimensions, which the update covers, make up a row.
  while (window.back() == shape[window.size() - 1])
    window.pop_back();
  SmallVector<Expr> corner;
  for (Size start : origin.takeFront(window.size()))
    corner.emplace_back(node, node.materialize(start));
  return writeRows(node, input, std::ssize(window),
                   findWindowRows(node, shape, {}, corner, window), update,
                   combineRowsBy(node, Combiner::Replace));
}

//===----------------------------------------------------------------------===//
// A window for each index
//===----------------------------------------------------------------------===//

namespace {
/// What IndexAxes say of some indices.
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
} // namespace

static FailureOr<Indexing> readIndexing(Node &node, Value operand,
                                        Value indices, const IndexAxes &axes) {
  const Shape &map = axes.indexed, &batching = axes.operandBatch,
              &paired = axes.indicesBatch;
  int64_t rank = getRank(operand), vectorAxis = axes.vector;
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
                       joinAxes({axes.collapsed, batching}), axes.window};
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

FailureOr<Value> legalize::gatherWindows(Node &node, Value operand,
                                         Value indices, const IndexAxes &axes,
                                         const Dims &sizes) {
  Indexing indexing = XLAC_TRY(readIndexing(node, operand, indices, axes));
  XLAC_TRY(checkWindow(node, sizes, operand));
  if (!node.requireEqual(sizes.pick(indexing.dropped),
                         Dims(indexing.dropped.size(), 1)))
    return node.refuse("cannot collapse the dimensions {0} of a window of {1}",
                       indexing.dropped, sizes);
  Dims window = node.resolve(sizes), shape = node.getDims(operand);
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
  // The indexed axes become one, where the first of them is. So the operand
  // stays as it is if they are neighbours.
  int64_t first = indexed.empty() ? 0 : indexed.front();
  Shape others = getOtherAxes(indexed, getRank(operand));
  ArrayRef before = ArrayRef(others).take_front(first),
           after = ArrayRef(others).drop_front(first);
  Shape order = joinAxes({before, indexed, after});
  Dims merged = shape.pick(indexed).getBounds(), outer = window.pick(before),
       inner = window.pick(after);
  Value table = node.reshape(node.resize(node.transpose(operand, order),
                                         outer.join(merged).join(inner)),
                             outer.join(merged.getCount()).join(inner));
  Value windows = gatherChecked(
      node, table,
      findWindowRows(node, merged, batch, starts, window.pick(indexed)), first,
      0);
  Shape placed = indexing.afterBatch(order);
  std::rotate(placed.begin(), placed.begin() + batch.size(),
              placed.begin() + batch.size() + first);
  windows = node.transpose(windows, invertPermutationVector(placed));
  windows = node.reshape(windows, batch.join(window.drop(indexing.dropped)));
  return node.transpose(windows,
                        invertPermutationVector(indexing.getBatchFirst()));
}

FailureOr<Value> legalize::scatterWindows(Node &node, Value operand,
                                          Value indices, Value updates,
                                          const IndexAxes &axes,
                                          const ScalarFunction &function) {
  XLAC_TRY(function.checkResults(getDType(operand)));
  Indexing indexing = XLAC_TRY(readIndexing(node, operand, indices, axes));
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
  rows = select(fits, rows, rows.splat(-1));

  std::optional<Combiner> combiner = function.findCombiner();
  if (function.describe() == "sub(a,b)") {
    combiner = Combiner::Sum;
    updates = node.unary(UnaryKind::Neg, updates);
  }
  int64_t depth = std::ssize(starts);
  if (combiner &&
      (combiner != Combiner::Product || !isComplex(getDType(operand))))
    return writeRows(node, operand, depth, rows, updates,
                     combineRowsBy(node, *combiner));
  return writeRows(node, operand, depth, rows, updates, [&](auto... operands) {
    return updateRowsInTurn(node, operands..., function);
  });
}
