//===- Join.cpp - Ops that join or pad tensors ----------------------------===//

#include "Builders/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerConcat(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("values");
  Value first = inputs.front();
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("axis"), getRank(first)));
  Dims others = node.getDims(first).drop(axis);
  for (Value input : inputs)
    if (getRank(input) != getRank(first) ||
        !node.requireEqual(others, node.getDims(input).drop(axis)))
      return node.refuse(
          "needs inputs that differ only in dimension {0}, but has {1} and {2}",
          axis, first, input);
  return node.concat(inputs, axis);
}

static Outputs lowerPack(Node &node) {
  Values inputs(node.getInputs("values"));
  XLAC_TRY(node.checkSameShape(inputs));
  Dims shape = node.getDims(inputs.front());
  int64_t axis =
      XLAC_TRY(node.resolveAxis(node.getInt("axis"), std::ssize(shape) + 1));
  shape.insert(shape.begin() + axis, 1);
  for (Value &input : inputs)
    input = node.reshape(input, shape);
  return node.concat(inputs, axis);
}

/// A Roll by gathers, whose shifts and sizes may come at run time.
static Value buildRollByGathers(Node &node, ArrayRef<int64_t> axes) {
  Value result = node.getInput(0);
  Value shifts = node.reshape(node.convert(node.getInput("shift"), DType::I64),
                              std::ssize(axes));
  for (auto [entry, axis] : llvm::enumerate(axes)) {
    Size size = node.getDim(result, axis);
    Expr shift(node,
               node.broadcastTo(node.sliceAxis(shifts, 0, entry, 1), size));
    Expr length = shift.splatSize(size);
    Expr source =
        (getPositions(node, size, 0) + length - shift % length) % length;
    result = node.gather(result, source, axis);
  }
  return result;
}

static Outputs lowerRoll(Node &node) {
  Value result = node.getInput(0);
  XLAC_TRY(
      node.checkSameShape({node.getInput("shift"), node.getInput("axis")}));
  Dims dims = node.getDims(result);
  Shape shape = dims.getBounds(), offsets(shape.size(), 0),
        axes = node.getInts("axis");
  for (int64_t &axis : axes)
    axis = XLAC_TRY(node.resolveAxis(axis, getRank(result)));
  std::optional<Shape> shifts = node.tryEvaluateInts(node.getInput("shift"));
  // Gathers of whole rows along several axes take one pass together.
  bool movesRows =
      axes.size() > 1 && !llvm::is_contained(axes, getRank(result) - 1);
  if (!shifts || !dims.pick(axes).isFixed() || movesRows)
    return buildRollByGathers(node, axes);

  for (auto [shift, axis] : llvm::zip_equal(*shifts, axes))
    if (int64_t size = shape[axis])
      offsets[axis] = (offsets[axis] + llvm::mod(shift, size)) % size;
  for (auto [axis, size, offset] : llvm::enumerate(shape, offsets))
    if (offset != 0)
      result = node.concat({node.sliceAxis(result, axis, size - offset, offset),
                            node.sliceAxis(result, axis, 0, size - offset)},
                           axis);
  return result;
}

static Outputs lowerPad(Node &node) {
  Value input = node.getInput(0);
  Margins margins = XLAC_TRY(getMargins(node, "paddings", getRank(input)));
  for (Size amount : margins.low.join(margins.high))
    XLAC_TRY(node.checkShape(amount));
  Value value = node.has("constant_values")
                    ? node.getInput("constant_values")
                    : node.splat(getDType(input), {}, 0);
  return node.pad(input, value, margins.low, margins.high);
}

static Outputs lowerMirrorPad(Node &node) {
  Value result = node.getInput(0);
  Margins margins = XLAC_TRY(getMargins(node, "paddings", getRank(result)));
  // REFLECT does not repeat the element at the edge.
  int64_t skipped = node.getString("mode") == "REFLECT" ? 1 : 0;
  Dims shape = node.getDims(result);
  for (auto [axis, size, low, high] :
       llvm::enumerate(shape, margins.low, margins.high)) {
    if (low + high == 0)
      continue;
    if (!node.requireAtMost(low, size - skipped) ||
        !node.requireAtMost(high, size - skipped))
      return node.refuse("cannot mirror {0} elements of dimension {1} of {2}",
                         maximum(low, high), axis, node.getInput(0));
    auto mirror = [&](Size start, Size count) {
      return reverseAxes(node, node.sliceAxis(result, axis, start, count),
                         axis);
    };
    Values parts = {mirror(skipped, low), result,
                    mirror(size - skipped - high, high)};
    result = node.concat(parts, axis);
  }
  return result;
}

void legalize::registerJoinOps(OpRegistry &ops) {
  ops.addSized("Concat", "const axis: {i32}[one], values: T...",
               "T: {any string}, N: count", lowerConcat);
  ops.addSized("ConcatV2", "values: T..., const axis: Tidx[one]",
               "T: {any string}, Tidx: {index}, N: count", lowerConcat);
  ops.addSized("Pack", "values: T...",
               "T: {any string}, N: count, axis: int = 0", lowerPack);
  ops.addSized("Roll",
               "input: T[1+], shift: Tshift[0-1], const axis: Taxis[0-1]",
               "T: {any string}, Tshift: {index}, Taxis: {index}", lowerRoll);

  StringRef padInputs = "input: T, sizes paddings: Tpaddings[2]";
  StringRef padAttrs = "T: {any string}, Tpaddings: {index}";
  ops.addSized("Pad", padInputs, padAttrs, lowerPad);
  ops.addSized("PadV2", padInputs + ", constant_values: T[0]", padAttrs,
               lowerPad);
  ops.addSized("MirrorPad", padInputs, padAttrs + ", mode: (REFLECT SYMMETRIC)",
               lowerMirrorPad);
}
