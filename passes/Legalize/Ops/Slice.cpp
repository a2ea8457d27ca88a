//===- Slice.cpp - Ops that take parts of a tensor ------------------------===//

#include "Builders/Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A Slice whose sizes are known and whose start is not.
static Outputs lowerMovingSlice(Node &node, ArrayRef<int64_t> sizes) {
  Value result = node.getInput(0), begin = node.getInput("begin");
  for (auto [axis, size] : llvm::enumerate(sizes)) {
    int64_t room = getShape(result)[axis] - size;
    if (size < 0 || room < 0)
      return node.refuse("cannot take the sizes {0} from {1}", sizes,
                         node.getInput(0));
    Expr start(node, node.sliceAxis(begin, 0, axis, 1));
    node.checkAtRunTime(isInRange(start, room + 1),
                        "the slice starts out of range");
    if (room == 0)
      continue;
    Value offset = node.broadcastTo(start.to(DType::I64), size);
    result = node.gather(
        result, node.add(node.iota(DType::I64, size, 0), offset), axis);
  }
  return result;
}

static Outputs lowerSlice(Node &node) {
  Value input = node.getInput(0), begin = node.getInput("begin");
  Shape sizes = node.getInts("size");
  XLAC_TRY(node.checkPerDimension("size", sizes, input));
  XLAC_TRY(node.checkSameShape({begin, node.getInput("size")}));
  if (llvm::is_contained(sizes, -1))
    XLAC_TRY(node.evaluateInput("begin"));
  std::optional<Shape> starts = node.tryEvaluateInts(begin);
  if (!starts)
    return lowerMovingSlice(node, sizes);

  for (auto [limit, start, size] :
       llvm::zip_equal(getShape(input), *starts, sizes)) {
    if (start < 0 || start > limit || size < -1 || size > limit - start)
      return node.refuse("cannot take the sizes {0} at {1} from {2}",
                         node.getInts("size"), *starts, input);
    if (size == -1)
      size = limit - start;
  }
  return node.slice(input, *starts, sizes, Shape(sizes.size(), 1));
}

static Values splitAxis(Node &node, Value input, int64_t axis,
                        ArrayRef<int64_t> sizes) {
  Values parts;
  int64_t start = 0;
  for (int64_t size : sizes) {
    parts.push_back(node.sliceAxis(input, axis, start, size));
    start += size;
  }
  return parts;
}

static Outputs lowerSplit(Node &node) {
  Value input = node.getInput("value");
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("split_dim"), getRank(input)));
  int64_t count = XLAC_TRY(getPartCount(node, "num_split", 1));
  if (getShape(input)[axis] % count != 0)
    return node.refuse("cannot split dimension {0} of {1} into {2} equal parts",
                       axis, input, count);
  return splitAxis(node, input, axis,
                   Shape(count, getShape(input)[axis] / count));
}

static Outputs lowerSplitV(Node &node) {
  Value input = node.getInput("value");
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("split_dim"), getRank(input)));
  Shape sizes = node.getInts("size_splits");
  if (std::ssize(sizes) != node.getInt("num_split"))
    return node.refuse("has num_split = {0}, but the sizes {1}",
                       node.getInt("num_split"), sizes);

  int64_t *inferred = llvm::find(sizes, -1);
  int64_t rest = getShape(input)[axis];
  for (int64_t &size : sizes)
    if (&size != inferred)
      rest = size < 0 || size > rest ? -1 : rest - size;
  if (inferred == sizes.end() ? rest != 0 : rest < 0)
    return node.refuse("cannot split dimension {0} of {1} into the sizes {2}",
                       axis, input, sizes);
  if (inferred != sizes.end())
    *inferred = rest;
  return splitAxis(node, input, axis, sizes);
}

static Outputs lowerUnpack(Node &node) {
  Value input = node.getInput(0);
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("axis"), getRank(input)));
  int64_t count = XLAC_TRY(getPartCount(node, "num", 0));
  if (getShape(input)[axis] != count)
    return node.refuse(
        "has num = {0}, which is not the size of dimension {1} of {2}", count,
        axis, input);
  Values parts = splitAxis(node, input, axis, Shape(count, 1));
  for (Value &part : parts)
    part = node.reshape(part, core::inferReduceShape(getShape(input), axis));
  return parts;
}

static Outputs lowerReverse(Node &node) {
  Value input = node.getInput(0);
  Shape flags = node.getInts("dims"), axes;
  XLAC_TRY(node.checkPerDimension("dims", flags, input));
  for (auto [axis, isReversed] : llvm::enumerate(flags))
    if (isReversed)
      axes.push_back(axis);
  return reverseAxes(node, input, axes);
}

static Outputs lowerReverseV2(Node &node) {
  Value input = node.getInput(0);
  if (getRank(input) == 0)
    return input;
  return reverseAxes(
      node, input,
      XLAC_TRY(node.resolveAxes(node.getInts("axis"), getRank(input))));
}

static Outputs lowerReverseSequence(Node &node) {
  Value input = node.getInput(0);
  Expr lengths = Expr(node, node.getInput(1)).to(DType::I64);
  int64_t rank = getRank(input);
  int64_t batch = XLAC_TRY(node.resolveAxis(node.getInt("batch_dim"), rank));
  int64_t axis = XLAC_TRY(node.resolveAxis(node.getInt("seq_dim"), rank));
  Shape plane = {getShape(input)[batch], getShape(input)[axis]};
  Shape others = core::inferReduceShape(
      getSequence(rank), XLAC_TRY(node.resolveAxes({batch, axis}, rank)));
  if (getNumElements(lengths) != plane[0])
    return node.refuse("needs {0} sequence lengths, but has {1}", plane[0],
                       lengths);
  node.checkAtRunTime(isInRange(lengths, plane[1] + 1),
                      "a length is not in [0, " + Twine(plane[1]) + "]");

  Shape order = {batch, axis};
  llvm::append_range(order, others);
  Expr step = getPositions(node, plane, 1),
       length = broadcastAlong(node, lengths, plane, 1);
  Expr source = select(step < length, length - 1 - step, step);
  return node.transpose(node.gather(node.transpose(input, order), source, 1, 1),
                        invertPermutationVector(order));
}

void legalize::registerSliceOps(OpRegistry &ops) {
  ops.add("Slice", "input: T, begin: Index[1], const size: Index[1]",
          "T: {any string}, Index: {index}", lowerSlice);
  ops.add("Split", "const split_dim: {i32}[one], value: T",
          "T: {any string}, num_split: int", lowerSplit);
  ops.add("SplitV",
          "value: T, const size_splits: Tlen[1], const split_dim: {i32}[one]",
          "T: {any}, Tlen: {i8 index}, num_split: int", lowerSplitV);
  ops.add("Unpack", "value: T", "T: {any string}, num: int, axis: int = 0",
          lowerUnpack);
  ops.add("Reverse", "tensor: T, const dims: {bool}[1]", "T: {any}",
          lowerReverse);
  ops.add("ReverseV2", "tensor: T, const axis: Tidx[1]",
          "T: {any}, Tidx: {index}", lowerReverseV2);
  ops.add("ReverseSequence", "input: T, seq_lengths: Tlen[1]",
          "T: {any}, Tlen: {index}, seq_dim: int, batch_dim: int = 0",
          lowerReverseSequence);
}
