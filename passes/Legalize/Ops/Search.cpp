//===- Search.cpp - Searches and selections by value ----------------------===//

#include "Builders/BinarySearch.h"
#include "Builders/SparseTensor.h"
#include "Builders/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs buildBound(Node &node, bool countsEqual) {
  Expr sorted(node, node.getInput(0)), values(node, node.getInput(1));
  if (!node.requireEqual(node.getDim(sorted, 0), node.getDim(values, 0)))
    return node.refuse("needs equally many rows in {0} and {1}", sorted,
                       values);
  return countPreceding(sorted, values, countsEqual)
      .to(node.getType("out_type"));
}

static Outputs lowerBucketize(Node &node) {
  SmallVector<float> boundaries;
  for (Attribute boundary : cast<ArrayAttr>(node.getAttr("boundaries")))
    boundaries.push_back(cast<FloatAttr>(boundary).getValueAsDouble());
  if (!llvm::is_sorted(boundaries))
    return node.refuse("needs its boundaries in ascending order");
  Expr input(node, node.getInput(0));
  DType type = input.getDType() == DType::F64 ? DType::F64 : DType::F32;
  Value sorted = node.constant(
      Tensor::copyOf<float>(DType::F32, std::ssize(boundaries), boundaries));
  return countPreceding(node.convert(sorted, type), input.to(type), true);
}

//===----------------------------------------------------------------------===//
// Ops whose operands' values decide the size of the result
//===----------------------------------------------------------------------===//

static Outputs lowerWhere(Node &node) {
  Expr flags = Expr(node, node.getInput(0)).to(DType::Bool);
  Expr positions = XLAC_TRY(findPositions(flags));
  Dims shape = flags.getDims();
  Columns columns = unravelColumns(positions, shape);
  // The minimum changes nothing, but shows the range of the coordinate.
  if (!shape.empty() && !shape.isFixed())
    columns[0] = min(columns[0], positions.splatSize(shape[0] - 1));
  for (Expr &column : columns)
    column = column.to(DType::I64);
  return SparseTensor{columns, positions, shape}.getIndices();
}

/// An order of the columns of `keys` in which equal ones are neighbours, the
/// earliest first. It sorts by each row in turn, which keeps the order of ties.
static FailureOr<Expr> orderColumns(Expr keys) {
  Node &node = keys.getNode();
  Size rows = node.getDim(keys, 0), count = node.getDim(keys, 1);
  if (!llvm::isInt<32>(count.getBound()))
    return node.refuse("cannot compare {0} elements, which are too many",
                       count);
  if (rows == 1)
    return Expr(node, node.sort(flatten(keys), count));
  auto sortByRow = [&](Value row,
                       ArrayRef<Value> current) -> FailureOr<Values> {
    Expr order(node, current.front());
    Expr next(node, node.sort(take(take(keys, {node, row}), order), count));
    return Values{take(order, next)};
  };
  Value given = node.iota(DType::I32, count, 0);
  return Expr(node, XLAC_TRY(node.buildLoop(rows, given, sortByRow)).front());
}

/// Numbers that are equal where TensorFlow's sets take elements of `x` for
/// equal. NaN is equal to nothing. The two zeros are equal, except that a float
/// of 16 bits is hashed by those if it is a key on its own.
static Expr getKeys(Expr x, Size width) {
  Node &node = x.getNode();
  if (isString(x.getDType()))
    return readText(node, {"original", {x}});
  if (!isHalf(x.getDType()) || width != 1)
    return x.getDType() == DType::Bool ? x.to(DType::U8) : x.widen();
  Expr bits = Expr(node, node.bitcast(x, DType::U16)).to(DType::F32);
  return select(isNan(x), bits.splat(NAN), bits);
}

/// For each slice of `x` along `axis`, the position of the first that equals
/// it.
static FailureOr<Expr> findOriginals(Expr x, int64_t axis) {
  Node &node = x.getNode();
  Shape last = core::inferReduceShape(getSequence(getRank(x)), axis);
  last.push_back(axis);
  Size count = node.getDim(x, axis), width = x.getDims().drop(axis).getCount();
  Expr keys(node, node.reshape(node.transpose(getKeys(x, width), last),
                               {width, count}));
  Expr slots(node, node.iota(DType::I32, count, 0));
  if (getNumElements(keys) == 0)
    return slots.splat(0);

  Expr order = XLAC_TRY(orderColumns(keys));
  Expr isFirst(
      node, node.reduce(Combiner::Max,
                        findChanges({node, node.gather(keys, order, 1)}), 0));
  Expr firstSlots(node, node.scan(Combiner::Max,
                                  select(isFirst, slots, slots.splat(0)), 0));
  return Expr(node, scatterRows(node, Combiner::Replace, slots.splat(0), 1,
                                order, take(order, firstSlots)));
}

static FailureOr<int64_t> getUniqueAxis(Node &node, Value x) {
  Shape axes = node.has("axis") ? node.getInts("axis") : Shape();
  if (axes.size() == 1)
    return node.resolveAxis(axes.front(), getRank(x));
  if (!axes.empty() || getRank(x) != 1)
    return node.refuse("needs one axis of {0}, but has {1}", x, axes);
  return 0;
}

static Outputs lowerUnique(Node &node) {
  Expr x(node, node.getInput(0));
  int64_t axis = XLAC_TRY(getUniqueAxis(node, x));
  Expr originals = XLAC_TRY(findOriginals(x, axis));
  Expr isOriginal =
      originals == Expr(node, node.iota(DType::I32, originals.getDims(), 0));
  Expr positions = XLAC_TRY(findPositions(isOriginal));
  DType type = node.getType("out_idx");
  Expr groups = foldIndices(take(numberFlags(isOriginal), originals).to(type));
  Value none = node.splat(type, positions.getDims(), 0);
  Expr counts(
      node, scatterRows(node, Combiner::Sum, none, 1, groups, groups.splat(1)));
  return Values{gatherChecked(node, x, positions, axis, 0), groups,
                foldIndices(counts)};
}

/// With `y` in front of `x`, an element stays if its original is not in `y`.
static Outputs lowerListDiff(Node &node) {
  Expr x(node, node.getInput(0)), y(node, node.getInput(1));
  Size start = node.getCount(y);
  Expr originals =
      XLAC_TRY(findOriginals({node, node.concat(Values{y, x}, 0)}, 0));
  originals = {node, node.sliceAxis(originals, 0, start, node.getCount(x))};
  Expr kept = XLAC_TRY(findPositions(originals >= originals.splatSize(start)));
  return Values{take(x, kept), foldIndices(kept.to(node.getType("out_idx")))};
}

static Outputs lowerDynamicPartition(Node &node) {
  Dims row = XLAC_TRY(checkRowsOfData(node, "partitions"));
  int64_t count = XLAC_TRY(getPartCount(node, "num_partitions", 1));
  Expr targets = flatten({node, node.getInput("partitions")});
  node.checkAtRunTime(isInRange(targets, count),
                      "a partition is not in [0, " + Twine(count) + ")");
  Expr rows(node,
            node.reshape(node.getInput("data"), targets.getDims().join(row)));
  Values parts;
  for (int64_t part : llvm::seq(count))
    parts.push_back(take(rows, XLAC_TRY(findPositions(targets == part))));
  return parts;
}

/// The first class with the greatest of `scores` along the last axis.
/// TensorFlow starts from the first class, so nothing beats a NaN there.
static Expr findBestClasses(Expr scores) {
  Node &node = scores.getNode();
  int64_t axis = getRank(scores) - 1;
  Expr best(node, node.argReduce(Combiner::ArgMax, scores, axis, DType::I64));
  Expr first(node,
             node.reshape(node.sliceAxis(scores, axis, 0, 1), best.getDims()));
  return select(isNan(first), best.splat(0), best);
}

/// Gives the labels of all sequences as a sparse tensor, which is its indices,
/// values and shape, and then the negated sum of the best scores of each.
static Outputs lowerCtcGreedyDecoder(Node &node) {
  Value inputs = node.getInput(0);
  Expr lengths = Expr(node, node.getInput(1)).to(DType::I64);
  Dims shape = node.getDims(inputs);
  if (!node.requireAtMost(1, shape[0]) || !node.requireAtMost(1, shape[1]))
    return node.refuse("needs a step and a sequence, but has {0}", inputs);
  if (!node.requireEqual(shape[1], node.getCount(lengths)))
    return node.refuse("needs a length for each sequence in {0}, but has {1}",
                       inputs, lengths);
  int64_t stated = node.getInt("blank_index");
  Size blank = stated < 0 ? shape[2] + stated : stated;
  if (!node.requireAtMost(stated < 0 ? -Size(stated) : blank + 1, shape[2]))
    return node.refuse("has the blank_index {0}, but only {1} classes", stated,
                       shape[2]);
  node.checkAtRunTime(lengths <= lengths.splatSize(shape[0]),
                      "a sequence is longer than the number of steps");

  // From here on each sequence is a row.
  Expr scores(node, node.transpose(inputs, {1, 0, 2}));
  Expr labels = findBestClasses(scores);
  Dims plane = labels.getDims();
  Expr isStep =
      getPositions(node, plane, 1) < broadcastAlong(node, lengths, plane, 1);
  Expr best(node, node.gather(scores, labels, 2, 2));
  Value costs =
      node.reduce(Combiner::Sum, select(isStep, -best, best.splat(0)), 1);

  Expr isKept = isStep & (labels != labels.splatSize(blank));
  if (node.getBool("merge_repeated"))
    isKept = isKept & findChanges(labels);
  Expr kept = XLAC_TRY(findPositions(isKept));
  Expr places = numberFlags(isKept).to(DType::I64);
  Values columns;
  for (Expr column : {getPositions(node, plane, 0), places})
    columns.push_back(
        node.reshape(take(flatten(column), kept), kept.getDims().join(1)));
  Expr last(node, node.reduce(Combiner::Max, places, {0, 1}));
  Size longest =
      node.evaluateSize(max(last, -1) + 1).assume({0, plane[1].getBound()});
  return Values{node.concat(columns, 1), take(flatten(labels), kept),
                node.integers(DType::I64, {plane[0], longest}),
                node.reshape(costs, {plane[0], 1})};
}

void legalize::registerSearchOps(OpRegistry &ops) {
  StringRef boundInputs = "sorted_inputs: T[2], values: T[2]";
  StringRef boundAttrs = "T: {real}, out_type: {index} = i32";
  ops.addSized("LowerBound", boundInputs, boundAttrs,
               [](Node &node) { return buildBound(node, false); });
  ops.addSized("UpperBound", boundInputs, boundAttrs,
               [](Node &node) { return buildBound(node, true); });
  ops.addSized("Bucketize", "input: T",
               "T: {index f32 f64}, boundaries: floats", lowerBucketize);

  StringRef setAttrs = "T: {real bool string}, out_idx: {index} = i32";
  ops.addSized("Where", "input: T", "T: {any}", lowerWhere);
  ops.addSized("Unique UniqueWithCounts", "x: T[1]", setAttrs, lowerUnique);
  ops.addSized("UniqueV2 UniqueWithCountsV2", "x: T[1+], const axis: Taxis[1]",
               setAttrs + ", Taxis: {index}", lowerUnique);
  ops.addSized("ListDiff", "x: T[1], y: T[1]", setAttrs, lowerListDiff);
  ops.addSized("DynamicPartition", "data: T, partitions: {i32}",
               "T: {any string}, num_partitions: int", lowerDynamicPartition);
  ops.addSized(
      "CTCGreedyDecoder", "inputs: T[3], sequence_length: {i32}[1]",
      "T: {f32 f64}, merge_repeated: bool = false, blank_index: int = -1",
      lowerCtcGreedyDecoder);
}
