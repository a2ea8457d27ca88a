//===- Slice.cpp - Ops that take parts of a tensor ------------------------===//

#include "Builders/Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerSlice(Node &node) {
  Value input = node.getInput(0);
  Dims starts = node.getSizes("begin"), sizes = node.getSizes("size");
  XLAC_TRY(node.checkPerDimension("size", sizes, input));
  XLAC_TRY(
      node.checkSameShape({node.getInput("begin"), node.getInput("size")}));
  Dims limits = node.getDims(input);
  for (auto [limit, start, size] : llvm::zip_equal(limits, starts, sizes)) {
    bool fits = node.requireBetween(-1, size, limit,
                                    "the slice's size is out of range");
    size = node.resolve(size);
    fits = fits && node.requireBetween(0, start, limit - maximum(size, 0),
                                       "the slice starts out of range");
    if (!fits)
      return node.refuse("cannot take the sizes {0} at {1} from {2}",
                         node.getSizes("size"), starts, input);
    // A size of -1 takes all that is left.
    Size rest = node.resolve(limit) - node.resolve(start);
    size = (size - minimum(size, 0) * (rest + 1)).assume({0, rest.getBound()});
  }
  XLAC_TRY(node.checkShape(sizes));
  return node.slice(input, starts, sizes, Shape(sizes.size(), 1));
}

static Values splitAxis(Node &node, Value input, int64_t axis,
                        const Dims &sizes) {
  Values parts;
  Size start = 0;
  for (Size size : sizes) {
    parts.push_back(node.sliceAxis(input, axis, start, size));
    start += node.resolve(size);
  }
  return parts;
}

static Outputs lowerSplit(Node &node) {
  Value input = node.getInput("value");
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("split_dim"), getRank(input)));
  int64_t count = XLAC_TRY(getPartCount(node, "num_split", 1));
  Size size = node.getDim(input, axis), part = floorDiv(size, count);
  if (!node.requireEqual(part * count, size))
    return node.refuse("cannot split dimension {0} of {1} into {2} equal parts",
                       axis, input, count);
  return splitAxis(node, input, axis, Dims(count, part));
}

static Outputs lowerSplitV(Node &node) {
  Value input = node.getInput("value");
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("split_dim"), getRank(input)));
  Dims sizes = node.getSizes("size_splits");
  if (std::ssize(sizes) != node.getInt("num_split"))
    return node.refuse("has num_split = {0}, but the sizes {1}",
                       node.getInt("num_split"), sizes);

  Size *inferred = llvm::find(sizes, -1);
  Size rest = node.getDim(input, axis);
  bool fits = true;
  for (Size &size : sizes) {
    if (&size == inferred || !fits)
      continue;
    fits = node.requireBetween(0, size, rest, "a part's size is out of range");
    rest = (rest - node.resolve(size)).assume({0, rest.getBound()});
  }
  if (!fits || (inferred == sizes.end() && !node.requireEqual(rest, 0)))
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
  if (!node.requireEqual(node.getDim(input, axis), count))
    return node.refuse(
        "has num = {0}, which is not the size of dimension {1} of {2}", count,
        axis, input);
  Values parts = splitAxis(node, input, axis, Shape(count, 1));
  for (Value &part : parts)
    part = node.reshape(part, node.getDims(input).drop(axis));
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
  Dims plane = node.getDims(input).pick({batch, axis});
  Shape others = core::inferReduceShape(
      getSequence(rank), XLAC_TRY(node.resolveAxes({batch, axis}, rank)));
  if (!node.requireEqual(plane[0], node.getCount(lengths)))
    return node.refuse("needs {0} sequence lengths, but has {1}", plane[0],
                       lengths);
  node.checkAtRunTime(isInRange(lengths, plane[1] + 1),
                      "a length is not in [0, " + plane[1].format() + "]");

  Shape order = {batch, axis};
  llvm::append_range(order, others);
  Expr step = getPositions(node, plane, 1),
       length = broadcastAlong(node, lengths, plane, 1);
  Expr source = select(step < length, length - 1 - step, step);
  return node.transpose(node.gather(node.transpose(input, order), source, 1, 1),
                        invertPermutationVector(order));
}

void legalize::registerSliceOps(OpRegistry &ops) {
  ops.addSized("Slice", "input: T, sizes begin: Index[1], sizes size: Index[1]",
               "T: {any string}, Index: {index}", lowerSlice);
  ops.addSized("Split", "const split_dim: {i32}[one], value: T",
               "T: {any string}, num_split: int", lowerSplit);
  ops.addSized(
      "SplitV",
      "value: T, sizes size_splits: Tlen[1], const split_dim: {i32}[one]",
      "T: {any string}, Tlen: {i8 index}, num_split: int", lowerSplitV);
  ops.addSized("Unpack", "value: T", "T: {any string}, num: int, axis: int = 0",
               lowerUnpack);
  ops.addSized("Reverse", "tensor: T, const dims: {bool}[1]", "T: {any string}",
               lowerReverse);
  ops.addSized("ReverseV2", "tensor: T, const axis: Tidx[1]",
               "T: {any string}, Tidx: {index}", lowerReverseV2);
  ops.addSized(
      "ReverseSequence", "input: T, seq_lengths: Tlen[1]",
      "T: {any string}, Tlen: {index}, seq_dim: int, batch_dim: int = 0",
      lowerReverseSequence);
}
