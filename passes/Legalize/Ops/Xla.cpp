//===- Xla.cpp - XLA's shapes, pads and sorts -----------------------------===//

#include "XlaParts.h"

#include "Builders/Xla.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static Outputs lowerPad(Node &node) {
  Value input = node.getInput("input");
  for (StringRef name : {"padding_low", "padding_high", "padding_interior"})
    XLAC_TRY(node.checkPerDimension(name, node.getSizes(name), input));
  Shape interior = XLAC_TRY(getGaps(node, "padding_interior"));
  return XLAC_TRY(padOrCut(
      node, input, node.getInput("padding_value"),
      {node.getSizes("padding_low"), node.getSizes("padding_high")}, interior));
}

/// Gives the operand of lower rank the rank of the other, with ones in the
/// dimensions that `broadcast_dims` does not name.
static Outputs lowerBroadcastHelper(Node &node) {
  Values operands = {node.getInput("lhs"), node.getInput("rhs")};
  Shape axes = node.getInts("broadcast_dims");
  Value &lower = operands[getRank(operands[0]) >= getRank(operands[1])];
  int64_t rank = std::max(getRank(operands[0]), getRank(operands[1]));
  if (axes.empty() && (getRank(lower) == 0 || getRank(lower) == rank))
    return operands;
  XLAC_TRY(node.checkPerDimension("broadcast_dims", axes, lower));
  XLAC_TRY(checkAxes(node, "'broadcast_dims'", axes, rank));
  Dims shape(rank, 1);
  for (auto [axis, size] : llvm::zip_equal(axes, node.getDims(lower)))
    shape[axis] = size;
  lower = node.reshape(lower, shape);
  return operands;
}

static Outputs lowerSetDimensionSize(Node &node) {
  Value input = node.getInput("input");
  int64_t axis = node.getInt("dim_index");
  XLAC_TRY(checkAxes(node, "'dim_index'", axis, getRank(input)));
  if (!node.requireBetween(0, node.getSize("size"), node.getDim(input, axis),
                           "the size is not in [0, the dimension's length]"))
    return node.refuse("cannot give dimension {0} of {1} the size {2}", axis,
                       input, node.getSize("size"));
  XLAC_TRY(node.checkShape(node.getSize("size")));
  return node.sliceAxis(input, axis, 0, node.getSize("size"));
}

static Outputs lowerSetBound(Node &node) {
  if (!node.requireAtMost(node.getSize("input"), node.getInt("bound")))
    return node.refuse("has the value {0}, which is over its bound of {1}",
                       node.getSize("input"), node.getInt("bound"));
  return node.materialize(node.getSize("input"), DType::I32);
}

/// Sorts all `tensors` along the last axis, by the first of them.
static Outputs buildSort(Node &node, ArrayRef<Value> tensors) {
  XLAC_TRY(node.checkSameShape(tensors));
  Expr keys(node, tensors.front());
  int64_t last = getRank(keys) - 1;
  Size count = node.getDim(keys, last);
  if (!llvm::isInt<32>(count.getBound()))
    return node.refuse("has rows too long for i32 positions in {0}", keys);
  Expr order(node, node.sort(toTotalOrder(keys).apply(UnaryKind::Not), count));
  Values sorted;
  for (Value tensor : tensors)
    sorted.push_back(gatherChecked(node, tensor, order, last, last));
  return sorted;
}

void legalize::registerXlaOps(OpRegistry &ops) {
  registerXlaIndexOps(ops);
  registerXlaReduceOps(ops);
  ops.addSized("XlaPad",
               "input: T, padding_value: T[0], sizes padding_low: Tindices[1], "
               "sizes padding_high: Tindices[1], "
               "const padding_interior: Tindices[1]",
               "T: {any}, Tindices: {index}", lowerPad);
  ops.addSized("XlaBroadcastHelper",
               "lhs: T, rhs: T, const broadcast_dims: Tindices[1]",
               "T: {number}, Tindices: {index}", lowerBroadcastHelper);
  ops.addSized("XlaSort", "input: T[1+]", "T: {real}",
               [](Node &node) { return buildSort(node, node.getInput(0)); });
  ops.addSized("XlaKeyValueSort", "keys: K[1+], values: V",
               "K: {real}, V: {any}", [](Node &node) {
                 return buildSort(node, {node.getInput(0), node.getInput(1)});
               });
  ops.addSized("XlaSetDynamicDimensionSize",
               "input: T, const dim_index: {i32}[0], sizes size: {i32}[0]",
               "T: {any}", lowerSetDimensionSize);
  ops.addSized("XlaSetBound", "sizes input: {i32}[0], const bound: {i32}[0]",
               "", lowerSetBound);

  // Hints to XLA, which change no value.
  ops.addSized("XlaSharding", "input: T",
               "T: {any}, sharding?: string, unspecified_dims?: ints",
               [](Node &node) { return node.getInput(0); });
  ops.addSized("XlaOptimizationBarrier", "any input: T...", "T: types",
               [](Node &node) { return Values(node.getInputs("input")); });
}
