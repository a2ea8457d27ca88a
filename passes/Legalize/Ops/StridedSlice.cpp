//===- StridedSlice.cpp - Python's subscripts -----------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The position that Python's `index` stands for, if it is in range.
static Size countFromFront(Size index, Size limit) {
  // The bounds keep the arithmetic from overflowing.
  index = minimum(maximum(index, -2 * maxElements), 2 * maxElements);
  return index + limit * minimum(maximum(-index, 0), 1);
}

namespace {
/// The elements that a StridedSlice takes, and the shape that it gives them.
struct Selection {
  Dims starts, sizes, shape;
  Shape strides;
  /// The dimensions of which a fixed number of elements is taken, from where a
  /// scalar says at run time. The lists above take all of them.
  SmallVector<std::pair<int64_t, Value>> moving;

  /// Takes Python's `begin:end:stride` of the next dimension.
  void addRange(Size limit, std::optional<Size> begin = {},
                std::optional<Size> end = {}, int64_t stride = 1) {
    Size first = stride > 0 ? 0 : limit - 1, past = stride > 0 ? limit : -1;
    // A start beyond the end, or an end before the start, leaves nothing.
    auto clamp = [&](std::optional<Size> index, Size side, bool isLower) {
      if (!index)
        return side;
      return (isLower ? maximum : minimum)(countFromFront(*index, limit), side);
    };
    Size start = clamp(begin, first, stride > 0);
    Size distance = clamp(end, past, stride < 0) - start;
    Size size =
        maximum(ceilDiv(distance, stride), 0).assume({0, limit.getBound()});
    add(size == 0 ? 0 : start, size, isAtMost(size, 1) ? 1 : stride);
    shape.push_back(size);
  }

  /// Takes `size` elements of the next dimension from the scalar `start`.
  void addMoving(Size limit, Expr start, int64_t size, int64_t stride) {
    Node &node = start.getNode();
    Expr first(
        node,
        node.broadcastTo(
            select(start < 0, start + start.splatSize(limit), start), size));
    moving.emplace_back(starts.size(),
                        first + getPositions(node, size, 0) * stride);
    add(0, limit, 1);
  }

  void add(Size start, Size size, int64_t stride) {
    starts.push_back(start);
    sizes.push_back(size);
    strides.push_back(stride);
  }

  Value take(Node &node, Value input) const {
    input = node.slice(input, starts, sizes, strides);
    for (auto [axis, positions] : moving)
      input = node.gather(input, positions, axis);
    return node.reshape(input, shape);
  }
};
} // namespace

static Expr getBegin(Node &node, int64_t entry) {
  Value begin = node.sliceAxis(node.getInput("begin"), 0, entry, 1);
  return Expr(node, node.reshape(begin, {})).to(DType::I64);
}

/// Takes one element of the next dimension, and drops the dimension.
static LogicalResult resolveIndex(Node &node, Selection &selection,
                                  const Dims &shape, int64_t entry) {
  int64_t dim = std::ssize(selection.starts);
  Size limit = shape[dim], begin = node.getSizes("begin")[entry];
  std::string message =
      "an index is not in [" + (-limit).format() + ", " + limit.format() + ")";
  if (begin.dependsOnData() && limit != 0) {
    Expr index = getBegin(node, entry);
    node.checkAtRunTime((index >= index.splatSize(-limit)) &
                            (index < index.splatSize(limit)),
                        message);
    selection.addMoving(limit, index, 1, 1);
    return success();
  }
  if (!node.requireBetween(-limit, begin, limit - 1, message))
    return node.refuse(
        "has the index {0}, which is outside dimension {1} of {2}", begin, dim,
        shape);
  selection.add(countFromFront(begin, limit), 1, 1);
  return success();
}

/// Bounds that depend on data but are a constant distance apart give a result
/// of fixed size, and where TensorFlow would cut the range short, the run
/// fails. On an axis whose own size varies that is too likely, unless the range
/// has just one element.
static void resolveRange(Node &node, Selection &selection, Size limit,
                         int64_t entry, int64_t stride, bool hasBegin,
                         bool hasEnd) {
  Size begin = node.getSizes("begin")[entry], end = node.getSizes("end")[entry];
  Size gap = end - begin;
  bool isMoving = hasBegin && hasEnd && begin.dependsOnData() && stride > 0 &&
                  gap.isFixed() && isAtMost(1, gap) &&
                  isAtMost(gap, limit.isFixed() ? limit : 1);
  if (!isMoving)
    return selection.addRange(
        limit, hasBegin ? std::optional(begin) : std::nullopt,
        hasEnd ? std::optional(end) : std::nullopt, stride);

  int64_t distance = gap.getFixed();
  int64_t size = llvm::divideCeilSigned(distance, stride);
  Expr start = getBegin(node, entry);
  node.checkAtRunTime(
      select(start < 0,
             (start >= start.splatSize(-limit)) & (start < -distance),
             start < start.splatSize(limit - (size - 1) * stride)),
      "the slice does not have the " + Twine(size) +
          " element(s) that its bounds imply");
  selection.addMoving(limit, start, size, stride);
  selection.shape.push_back(size);
}

static FailureOr<Selection> resolve(Node &node, const Dims &shape) {
  XLAC_TRY(node.checkSameShape({node.getInput("begin"), node.getInput("end"),
                                node.getInput("strides")}));
  Shape strides = node.getInts("strides");
  int64_t count = std::ssize(strides), rank = std::ssize(shape);
  if (count > 32)
    return node.refuse("has {0} entries, but its masks cover 32", count);
  auto getMask = [&](StringRef name) {
    return std::bitset<32>(node.getInt(name) &
                           llvm::maskTrailingOnes<uint64_t>(count));
  };
  auto ellipsis = getMask("ellipsis_mask"),
       newAxis = getMask("new_axis_mask") & ~ellipsis,
       shrink = getMask("shrink_axis_mask"), openBegin = getMask("begin_mask"),
       openEnd = getMask("end_mask");
  if (ellipsis.count() > 1)
    return node.refuse("has more than one ellipsis");
  int64_t indexed = count - (ellipsis | newAxis).count();
  if (indexed > rank)
    return node.refuse("indexes {0} dimension(s) of {1}", indexed, shape);

  Selection selection;
  auto getLimit = [&] { return shape[selection.starts.size()]; };
  auto takeUnindexed = [&] {
    for (int64_t dim = indexed; dim < rank; ++dim)
      selection.addRange(getLimit());
  };
  for (int64_t i = 0; i < count; ++i) {
    if (ellipsis[i])
      takeUnindexed();
    else if (newAxis[i])
      selection.shape.push_back(1);
    else if (strides[i] == 0 || (shrink[i] && strides[i] < 0))
      return node.refuse("cannot have the stride {0} in entry {1}", strides[i],
                         i);
    else if (shrink[i])
      XLAC_TRY(resolveIndex(node, selection, shape, i));
    else
      resolveRange(node, selection, getLimit(), i,
                   std::clamp(strides[i], -maxElements, maxElements),
                   !openBegin[i], !openEnd[i]);
  }
  if (ellipsis.none())
    takeUnindexed();
  XLAC_TRY(node.checkShape(selection.shape));
  return selection;
}

static Outputs lowerStridedSlice(Node &node) {
  Value input = node.getInput(0);
  return XLAC_TRY(resolve(node, node.getDims(input))).take(node, input);
}

/// Writes `values`, which have the selection's shape, over that part of
/// `input`.
static Value overwrite(Node &node, const Selection &part, Value input,
                       Value values) {
  Value positions = node.reshape(getPositions(node, node.getCount(input), 0),
                                 node.getDims(input));
  return scatterRows(node, Combiner::Replace, input, getRank(input),
                     part.take(node, positions), values);
}

static Outputs lowerUpdate(Node &node) {
  Value input = node.getInput(0), value = node.getInput("value");
  Selection part = XLAC_TRY(resolve(node, node.getDims(input)));
  if (!node.requireBroadcast(node.getDims(value), part.shape))
    return node.refuse("cannot broadcast {0} to a slice of shape {1}", value,
                       part.shape);
  return overwrite(node, part, input, node.broadcastTo(value, part.shape));
}

static Outputs lowerGradient(Node &node) {
  Dims shape = node.getSizes("shape");
  XLAC_TRY(node.checkShape(shape));
  Selection part = XLAC_TRY(resolve(node, node.resolve(shape)));
  Value dy = node.getInput("dy");
  if (!node.requireEqual(node.getDims(dy), part.shape))
    return node.refuse("needs a 'dy' of shape {0}, but has {1}", part.shape,
                       dy);
  if (!part.moving.empty() || getNumElements(dy) == 0)
    return overwrite(node, part, node.splat(getDType(dy), shape, 0), dy);

  Dims low, high;
  Shape reversed, gaps;
  for (auto [axis, start, size, stride] :
       llvm::enumerate(part.starts, part.sizes, part.strides)) {
    Size limit = node.resolve(shape[axis]);
    Size span = size + maximum(size - 1, 0) * (std::abs(stride) - 1);
    if (stride < 0)
      reversed.push_back(axis);
    // An empty range may start anywhere.
    low.push_back(
        maximum(minimum(stride < 0 ? start - span + 1 : start, limit), 0));
    high.push_back(limit - span - low.back());
    gaps.push_back(std::abs(stride) - 1);
  }
  return node.pad(reverseAxes(node, node.reshape(dy, part.sizes), reversed),
                  node.splat(getDType(dy), {}, 0), low, high, gaps);
}

void legalize::registerStridedSliceOps(OpRegistry &ops) {
  StringRef bounds =
      "sizes begin: Index[1], sizes end: Index[1], const strides: Index[1]";
  StringRef attrs = "Index: {i16 index}, begin_mask: int = 0, "
                    "end_mask: int = 0, ellipsis_mask: int = 0, "
                    "new_axis_mask: int = 0, shrink_axis_mask: int = 0";
  ops.addSized("StridedSlice", "input: T, " + bounds,
               "T: {any string}, " + attrs, lowerStridedSlice);
  ops.addSized("TensorStridedSliceUpdate", "input: T, " + bounds + ", value: T",
               "T: {any string}, " + attrs, lowerUpdate);
  ops.addSized("StridedSliceGrad",
               "sizes shape: Index[1], " + bounds + ", dy: T",
               "T: {any}, " + attrs, lowerGradient);
}
