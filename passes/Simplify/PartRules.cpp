//===- PartRules.cpp - Whole tensors of which parts are enough ------------===//
//
// A step of text generation joins its cache with the new keys, multiplies by
// the result, stacks that with the values, and cuts the cache out of the stack
// again. It also computes logits for every token of a prompt, and keeps the
// last. These rules leave the cache where it is, and compute only those logits.
//
//===----------------------------------------------------------------------===//

#include "xlac/Passes/Simplify/Rewriting.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// How far back from a slice the search goes.
static constexpr int64_t maxDepth = 8;
/// Bounds that search at a concat, and at a tensor with many readers.
static constexpr size_t maxBranches = 4;
/// Copying fewer elements takes less time than a further kernel.
static constexpr int64_t minSplitElements = 4096;

//===----------------------------------------------------------------------===//
// Computing only what a slice takes
//===----------------------------------------------------------------------===//

namespace {
/// Of a tensor seen as [any, length, inner], `count` positions from `start`
/// along the middle. A reshape does not change that.
struct Part {
  int64_t length, inner, start, count;

  static Part along(ArrayRef<int64_t> shape, int64_t axis, int64_t start,
                    int64_t count) {
    return {shape[axis], getNumElements(shape.drop_front(axis + 1)), start,
            count};
  }

  /// The axis of `shape` that the middle is, if it is one.
  std::optional<int64_t> findAxis(ArrayRef<int64_t> shape) const {
    for (int64_t axis : llvm::seq(std::ssize(shape)))
      if (shape[axis] == length &&
          getNumElements(shape.drop_front(axis + 1)) == inner)
        return axis;
    return std::nullopt;
  }
};

/// Builds the elements of a part, in any shape.
using Plan = std::function<Value(CoreBuilder &)>;
} // namespace

static Value cut(CoreBuilder &b, Value tensor, Part part) {
  std::optional<int64_t> axis = part.findAxis(getShape(tensor));
  if (!axis) {
    tensor =
        b.reshape(tensor, {getNumElements(tensor) / (part.length * part.inner),
                           part.length, part.inner});
    axis = 1;
  }
  Shape starts(getRank(tensor), 0), sizes(getShape(tensor));
  starts[*axis] = part.start;
  sizes[*axis] = part.count;
  return b.slice(tensor, starts, sizes, Shape(sizes.size(), 1));
}

/// Whether nothing but slices will read what `op` has moved.
static bool isOnlySliced(Operation *op, int64_t depth = 0) {
  return depth < maxDepth &&
         !op->getResult(0).hasNUsesOrMore(maxBranches + 1) &&
         llvm::all_of(
             op->getUses(),
             [&](OpOperand &use) {
               Operation *user = use.getOwner();
               return isa<SliceOp>(user) ||
                      (isa<ReshapeOp, TransposeOp, GatherOp>(user) &&
                       use.getOperandNumber() == 0 &&
                       isOnlySliced(user, depth + 1));
             });
}

static Plan plan(Value tensor, Part part, int64_t depth, bool isSoleReader);

/// Plans the same positions along `axis` of an operand, which only moves.
static Plan planOperand(Value operand, int64_t axis, Part part, int64_t depth) {
  Shape shape(getShape(operand));
  Plan inner = plan(operand, Part::along(shape, axis, part.start, part.count),
                    depth + 1, /*isSoleReader=*/false);
  if (!inner)
    return nullptr;
  shape[axis] = part.count;
  return [=](CoreBuilder &b) { return b.reshape(inner(b), shape); };
}

static Plan planConcat(ConcatOp op, int64_t axis, Part part, int64_t depth) {
  if (op.getInputs().size() > maxBranches)
    return nullptr;
  if (axis == static_cast<int64_t>(op.getAxis())) {
    for (Value input : op.getInputs()) {
      part.length = getShape(input)[axis];
      if (part.start >= 0 && part.start + part.count <= part.length)
        return [=](CoreBuilder &b) { return cut(b, input, part); };
      part.start -= part.length;
    }
    return nullptr;
  }
  auto plans = llvm::map_to_vector(op.getInputs(), [&](Value input) {
    return planOperand(input, axis, part, depth);
  });
  if (!isOnlySliced(op) || llvm::is_contained(plans, nullptr))
    return nullptr;
  return [plans, joined = op.getAxis()](CoreBuilder &b) {
    return b.concat(
        llvm::map_to_vector(plans, [&](const Plan &each) { return each(b); }),
        joined);
  };
}

/// For an op whose first operand has the result's part along `axis`.
static Plan planMovement(Operation *op, int64_t axis, Part part,
                         int64_t depth) {
  Plan input = planOperand(op->getOperand(0), axis, part, depth);
  if (!input)
    return nullptr;
  return [=](CoreBuilder &b) {
    if (auto transpose = dyn_cast<TransposeOp>(op))
      return b.transpose(input(b), transpose.getPermutation());
    auto gather = cast<GatherOp>(op);
    return b.gather(input(b), gather.getIndices(), gather.getAxis(),
                    gather.getBatchDims());
  };
}

/// Such a product would lose its type if it were built again.
static bool widens(DotOp op) {
  return getDType(op.getResult()) != getDType(op.getLhs());
}

/// Some rows of a product take only those rows of its left operand.
static Plan planDot(DotOp op, Part part) {
  int64_t columns = getShape(op).back();
  Value lhs = op.getLhs(), rhs = op.getRhs();
  int64_t depth = getShape(lhs).back();
  if (getRank(op) != 2 || depth == 0 || columns == 0 || widens(op) ||
      part.inner % columns != 0)
    return nullptr;
  part.inner = part.inner / columns * depth;
  return [=](CoreBuilder &b) {
    Value rows = cut(b, lhs, part);
    return b.dot(b.reshape(rows, {getNumElements(rows) / depth, depth}), rhs);
  };
}

/// The first operand that gains from it has a plan, and the others are cut.
static Plan planElementwise(Operation *op, Part part, int64_t depth) {
  for (Value planned : op->getOperands()) {
    Plan inner = plan(planned, part, depth + 1, /*isSoleReader=*/true);
    if (!inner)
      continue;
    return [=](CoreBuilder &b) {
      Value first = inner(b);
      return recreate(
          b, op, llvm::map_to_vector(op->getOperands(), [&](Value x) {
            return x == planned ? first
                                : b.reshape(cut(b, x, part), getShape(first));
          }));
    };
  }
  return nullptr;
}

/// Null unless the part spares a concat or rows of a product. Arithmetic is
/// built again only for its sole reader.
static Plan plan(Value tensor, Part part, int64_t depth, bool isSoleReader) {
  Operation *op = tensor.getDefiningOp();
  if (!op || depth > maxDepth)
    return nullptr;
  isSoleReader &= tensor.hasOneUse();
  if (isa<ReshapeOp>(op))
    return plan(op->getOperand(0), part, depth + 1, isSoleReader);
  if (isSoleReader && isa<DotOp>(op))
    return planDot(cast<DotOp>(op), part);
  if (isSoleReader && isElementwise(op))
    return planElementwise(op, part, depth);

  std::optional<int64_t> axis = part.findAxis(getShape(tensor));
  if (!axis)
    return nullptr;
  if (auto concat = dyn_cast<ConcatOp>(op))
    return planConcat(concat, *axis, part, depth);
  if (auto transpose = dyn_cast<TransposeOp>(op))
    return planMovement(op, transpose.getPermutation()[*axis], part, depth);
  if (auto gather = dyn_cast<GatherOp>(op); gather && isOnlySliced(op)) {
    int64_t own = *axis + getRank(gather.getInput()) - getRank(tensor);
    if (own > static_cast<int64_t>(gather.getAxis()))
      return planMovement(op, own, part, depth);
  }
  return nullptr;
}

/// The axis that `op` shortens, if it does nothing else.
static std::optional<int64_t> findCutAxis(SliceOp op) {
  std::optional<int64_t> found;
  for (auto [axis, size] : llvm::enumerate(getShape(op))) {
    bool isCut = size != getShape(op.getInput())[axis];
    if ((size > 1 && op.getStrides()[axis] != 1) || (isCut && found))
      return std::nullopt;
    if (isCut)
      found = axis;
  }
  return found;
}

static Value simplifyOp(SliceOp op, CoreBuilder &b) {
  std::optional<int64_t> axis = findCutAxis(op);
  if (!axis || getNumElements(op.getResult()) == 0)
    return nullptr;
  Plan found = plan(op.getInput(),
                    Part::along(getShape(op.getInput()), *axis,
                                op.getStarts()[*axis], getShape(op)[*axis]),
                    /*depth=*/0, /*isSoleReader=*/true);
  return found ? b.reshape(found(b), getShape(op)) : Value();
}

//===----------------------------------------------------------------------===//
// Concats that need no copy
//===----------------------------------------------------------------------===//

/// A tensor that is cut into pieces and joined again is the same.
static Value simplifyOp(ConcatOp op, CoreBuilder &) {
  int64_t axis = op.getAxis(), start = 0;
  Value whole;
  for (Value input : op.getInputs()) {
    auto slice = input.getDefiningOp<SliceOp>();
    if (!slice || (whole && slice.getInput() != whole) ||
        findCutAxis(slice) != axis || slice.getStarts()[axis] != start)
      return nullptr;
    whole = slice.getInput();
    start += getShape(input)[axis];
  }
  return whole.getType() == op.getType() ? whole : Value();
}

/// A batch of single rows reads each element of its right operand once, so
/// joining that operand first would more than double the traffic.
static Value simplifyOp(DotOp op, CoreBuilder &b) {
  Value lhs = op.getLhs(), rhs = op.getRhs();
  int64_t last = getRank(op) - 1;
  auto transpose = rhs.getDefiningOp<TransposeOp>();
  auto concat =
      (transpose ? transpose.getInput() : rhs).getDefiningOp<ConcatOp>();
  // A sum of halves in two parts would be rounded twice.
  if (!concat || last < 2 || getShape(op)[last - 1] != 1 ||
      concat.getInputs().size() != 2 || !concat->hasOneUse() ||
      !rhs.hasOneUse() || getNumElements(rhs) < minSplitElements ||
      getByteWidth(getDType(rhs)) < 4 || widens(op))
    return nullptr;
  Shape order = transpose ? Shape(transpose.getPermutation())
                          : llvm::to_vector<4>(llvm::seq(last + 1));
  int64_t axis = llvm::find(order, concat.getAxis()) - order.begin();
  if (axis < last - 1)
    return nullptr;

  SmallVector<Value, 2> products;
  int64_t start = 0;
  for (Value input : concat.getInputs()) {
    Value right = b.transpose(input, order), left = lhs;
    int64_t count = getShape(right)[axis];
    if (axis != last)
      left = cut(b, lhs, Part::along(getShape(lhs), last, start, count));
    products.push_back(b.dot(left, right));
    start += count;
  }
  return axis == last ? b.concat(products, last)
                      : b.add(products.front(), products.back());
}

Value simplify::simplifyParts(Operation *op, CoreBuilder &b) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<SliceOp, ConcatOp, DotOp>(
          [&](auto typed) { return simplifyOp(typed, b); })
      .Default(Value());
}
