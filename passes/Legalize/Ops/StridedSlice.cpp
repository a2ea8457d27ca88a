//===- StridedSlice.cpp - Python's subscripts -----------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// An integer as scale * base[position] + offset, where `base` is known only at
/// run time. A constant has no base. The arithmetic wraps.
struct Linear {
  Value base;
  int64_t position = 0;
  uint64_t scale = 1, offset = 0;

  /// Moves to an operand of the op that defines the base, if it can.
  bool expand(Node &node);
};
} // namespace

bool Linear::expand(Node &node) {
  Operation *op = base.getDefiningOp();
  if (isa_and_present<core::ReshapeOp, core::ConvertOp>(op) &&
      isInteger(getDType(op->getOperand(0)))) {
    base = op->getOperand(0);
    return true;
  }
  if (isa_and_present<core::ConcatOp>(op) && getRank(base) == 1) {
    auto part = op->operand_begin();
    for (; position >= getNumElements(*part); ++part)
      position -= getNumElements(*part);
    base = *part;
    return true;
  }
  auto binary = dyn_cast_if_present<core::BinaryOp>(op);
  if (!binary)
    return false;
  std::optional<Shape> lhs = node.tryEvaluateInts(binary.getLhs()),
                       known =
                           lhs ? lhs : node.tryEvaluateInts(binary.getRhs());
  if (!known)
    return false;
  uint64_t scaled = scale * (*known)[position];
  if (binary.getKind() == BinaryKind::Mul) {
    scale = scaled;
  } else if (binary.getKind() == BinaryKind::Add) {
    offset += scaled;
  } else if (binary.getKind() == BinaryKind::Sub) {
    offset += lhs ? scaled : -scaled;
    scale = lhs ? -scale : scale;
  } else {
    return false;
  }
  base = lhs ? binary.getRhs() : binary.getLhs();
  return true;
}

/// Entry `position` of the input `name`. Python packs constant entries together
/// with computed ones, and computes both bounds of x[i:i+1] from one value.
static Linear trace(Node &node, StringRef name, int64_t position) {
  Linear entry = {node.getInput(name), position};
  do {
    if (std::optional<Shape> known = node.tryEvaluateInts(entry.base))
      return {{}, 0, 0, entry.scale * (*known)[entry.position] + entry.offset};
  } while (entry.expand(node));
  return entry;
}

namespace {
/// The elements that a StridedSlice takes, and the shape that it gives them.
struct Selection {
  Shape starts, sizes, strides, shape;
  /// The dimensions that start where a scalar says at run time. The lists above
  /// take all of them.
  SmallVector<std::pair<int64_t, Value>> moving;

  /// Takes Python's `begin:end:stride` of the next dimension.
  void addRange(int64_t limit, std::optional<int64_t> begin = {},
                std::optional<int64_t> end = {}, int64_t stride = 1) {
    int64_t first = stride > 0 ? 0 : limit - 1, past = stride > 0 ? limit : -1;
    auto place = [&](int64_t index) {
      return std::clamp(index < 0 ? index + limit : index,
                        std::min(first, past), std::max(first, past));
    };
    int64_t start = begin ? place(*begin) : first;
    int64_t distance = (end ? place(*end) : past) - start;
    int64_t size =
        std::max<int64_t>(llvm::divideCeilSigned(distance, stride), 0);
    add(size > 0 ? start : 0, size, size > 1 ? stride : 1);
    shape.push_back(size);
  }

  /// Takes `size` elements of the next dimension from the scalar `start`.
  void addMoving(int64_t limit, Expr start, int64_t size, int64_t stride) {
    Node &node = start.getNode();
    Expr first(node,
               node.broadcastTo(select(start < 0, start + limit, start), size));
    moving.emplace_back(starts.size(),
                        first + getPositions(node, size, 0) * stride);
    add(0, limit, 1);
  }

  void add(int64_t start, int64_t size, int64_t stride) {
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
                                  ArrayRef<int64_t> shape, int64_t entry) {
  int64_t dim = std::ssize(selection.starts), limit = shape[dim];
  Linear begin = trace(node, "begin", entry);
  if (begin.base && limit > 0) {
    Expr index = getBegin(node, entry);
    node.checkAtRunTime((index >= -limit) & (index < limit),
                        "an index is not in [" + Twine(-limit) + ", " +
                            Twine(limit) + ")");
    selection.addMoving(limit, index, 1, 1);
    return success();
  }
  auto index = static_cast<int64_t>(begin.offset);
  if (index < -limit || index >= limit)
    return node.refuse(
        "has the index {0}, which is outside dimension {1} of {2}", index, dim,
        shape);
  selection.add(index < 0 ? index + limit : index, 1, 1);
  return success();
}

/// Bounds that are known only at run time must be a constant distance apart.
/// Where TensorFlow would then cut the range short, the run fails.
static LogicalResult resolveRange(Node &node, Selection &selection,
                                  int64_t limit, int64_t entry, int64_t stride,
                                  bool hasBegin, bool hasEnd) {
  Linear begin = hasBegin ? trace(node, "begin", entry) : Linear(),
         end = hasEnd ? trace(node, "end", entry) : Linear();
  if (!begin.base && !end.base) {
    using Bound = std::optional<int64_t>;
    selection.addRange(limit, hasBegin ? Bound(begin.offset) : Bound(),
                       hasEnd ? Bound(end.offset) : Bound(), stride);
    return success();
  }
  auto distance = static_cast<int64_t>(end.offset - begin.offset);
  if (begin.base != end.base || begin.position != end.position ||
      begin.scale != end.scale || stride < 0 || distance <= 0 ||
      distance > limit)
    // Evaluating it fails, with an error that says what it depends on.
    return node.evaluateInput(begin.base ? "begin" : "end");

  int64_t size = llvm::divideCeilSigned(distance, stride);
  Expr start = getBegin(node, entry);
  node.checkAtRunTime(select(start < 0, (start >= -limit) & (start < -distance),
                             start < limit - (size - 1) * stride),
                      "the slice does not have the " + Twine(size) +
                          " element(s) that its bounds imply");
  selection.addMoving(limit, start, size, stride);
  selection.shape.push_back(size);
  return success();
}

static FailureOr<Selection> resolve(Node &node, ArrayRef<int64_t> shape) {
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
      XLAC_TRY(resolveRange(node, selection, getLimit(), i,
                            std::clamp(strides[i], -maxElements, maxElements),
                            !openBegin[i], !openEnd[i]));
  }
  if (ellipsis.none())
    takeUnindexed();
  return selection;
}

static Outputs lowerStridedSlice(Node &node) {
  Value input = node.getInput(0);
  return XLAC_TRY(resolve(node, getShape(input))).take(node, input);
}

/// Writes `values`, which have the selection's shape, over that part of
/// `input`.
static Value overwrite(Node &node, const Selection &part, Value input,
                       Value values) {
  Value positions = node.reshape(getPositions(node, getNumElements(input), 0),
                                 getShape(input));
  return scatterRows(node, Combiner::Replace, input, getRank(input),
                     part.take(node, positions), values);
}

static Outputs lowerUpdate(Node &node) {
  Value input = node.getInput(0), value = node.getInput("value");
  Selection part = XLAC_TRY(resolve(node, getShape(input)));
  if (Node::findBroadcastShape(getShape(value), part.shape) != part.shape)
    return node.refuse("cannot broadcast {0} to a slice of shape {1}", value,
                       part.shape);
  return overwrite(node, part, input, node.broadcastTo(value, part.shape));
}

static Outputs lowerGradient(Node &node) {
  Shape shape = node.getInts("shape");
  XLAC_TRY(node.checkShape(shape));
  Selection part = XLAC_TRY(resolve(node, shape));
  Value dy = node.getInput("dy");
  if (getShape(dy) != ArrayRef(part.shape))
    return node.refuse("needs a 'dy' of shape {0}, but has {1}", part.shape,
                       dy);
  if (!part.moving.empty() || getNumElements(dy) == 0)
    return overwrite(node, part, node.splat(getDType(dy), shape, 0), dy);

  Shape reversed, low, high, gaps;
  for (auto [axis, start, size, stride] :
       llvm::enumerate(part.starts, part.sizes, part.strides)) {
    int64_t last = start + (size - 1) * stride;
    if (stride < 0)
      reversed.push_back(axis);
    low.push_back(std::min(start, last));
    high.push_back(shape[axis] - 1 - std::max(start, last));
    gaps.push_back(std::abs(stride) - 1);
  }
  return node.pad(reverseAxes(node, node.reshape(dy, part.sizes), reversed),
                  node.splat(getDType(dy), {}, 0), low, high, gaps);
}

void legalize::registerStridedSliceOps(OpRegistry &ops) {
  StringRef bounds = "begin: Index[1], end: Index[1], const strides: Index[1]";
  StringRef attrs = "Index: {i16 index}, begin_mask: int = 0, "
                    "end_mask: int = 0, ellipsis_mask: int = 0, "
                    "new_axis_mask: int = 0, shrink_axis_mask: int = 0";
  ops.add("StridedSlice", "input: T, " + bounds, "T: {any string}, " + attrs,
          lowerStridedSlice);
  ops.add("TensorStridedSliceUpdate", "input: T, " + bounds + ", value: T",
          "T: {any}, " + attrs, lowerUpdate);
  ops.add("StridedSliceGrad", "const shape: Index[1], " + bounds + ", dy: T",
          "T: {any}, " + attrs, lowerGradient);
}
