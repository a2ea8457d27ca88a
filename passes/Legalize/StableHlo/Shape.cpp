//===- Shape.cpp - StableHLO's sources, shapes and slices -----------------===//

#include "Registrar.h"

#include "Builders/Xla.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static FailureOr<int64_t> getAxis(Node &node, StringRef name, int64_t rank) {
  XLAC_TRY(checkAxes(node, ("'" + name + "'").str(), node.getInt(name), rank));
  return node.getInt(name);
}

static Outputs lowerIota(Node &node) {
  Dims shape = XLAC_TRY(getOutputShape(node));
  DType type = XLAC_TRY(getStatedType(node));
  int64_t axis = XLAC_TRY(getAxis(node, "iota_dimension", std::ssize(shape)));
  bool isLong = type == DType::I64 || !llvm::isInt<32>(shape[axis].getBound());
  return node.convert(node.iota(isLong ? DType::I64 : DType::I32, shape, axis),
                      type);
}

/// The elements are not specified, and zeros are as good as any.
static Outputs lowerAllocate(Node &node) {
  ArrayRef<Value> given = node.getInputs("shapes");
  DType type = XLAC_TRY(getStatedType(node));
  if (given.empty())
    return node.splat(type, XLAC_TRY(getFixedShape(node)), 0);
  Size rank = node.getCount(given.front());
  if (!rank.isFixed() || rank.getFixed() > maxRank)
    return node.refuse("needs a shape, but has {0}", given.front());
  Dims shape = node.evaluateSizes(given.front());
  XLAC_TRY(node.checkShape(shape));
  return node.splat(type, shape, 0);
}

static Outputs lowerDimensionSize(Node &node) {
  Value input = node.getInput(0);
  int64_t axis = XLAC_TRY(getAxis(node, "dimension", getRank(input)));
  Size size = node.getDim(input, axis);
  if (!llvm::isInt<32>(size.getBound()))
    return node.refuse("cannot give a size of {0} as i32", input);
  return node.materialize(size, DType::I32);
}

/// Unlike those of the core op, its axes come in any order.
static Outputs lowerBroadcast(Node &node) {
  Value input = node.getInput(0);
  Dims shape = XLAC_TRY(getOutputShape(node));
  Shape axes = node.getInts("broadcast_dimensions");
  XLAC_TRY(node.checkPerDimension("broadcast_dimensions", axes, input));
  XLAC_TRY(checkAxes(node, "'broadcast_dimensions'", axes, std::ssize(shape)));
  if (!node.requireBroadcast(node.getDims(input), shape.pick(axes)))
    return node.refuse("cannot broadcast {0} to {1}", input, shape);
  Shape order = getSequence(getRank(input));
  llvm::sort(order, [&](int64_t a, int64_t b) { return axes[a] < axes[b]; });
  llvm::sort(axes);
  return node.broadcast(node.transpose(input, order), shape, axes);
}

static Outputs lowerReshape(Node &node) {
  Value input = node.getInput(0);
  Dims shape = XLAC_TRY(getOutputShape(node));
  if (!node.requireEqual(node.getCount(input), shape.getCount()))
    return node.refuse("cannot reshape {0} to {1}", input, shape);
  return node.reshape(input, shape);
}

static Outputs lowerTranspose(Node &node) {
  Value input = node.getInput(0);
  Shape order = node.getInts("permutation");
  XLAC_TRY(node.checkPerDimension("permutation", order, input));
  XLAC_TRY(checkAxes(node, "'permutation'", order, getRank(input)));
  return node.transpose(input, order);
}

static Outputs lowerReverse(Node &node) {
  Value input = node.getInput(0);
  Shape axes = node.getInts("dimensions");
  XLAC_TRY(checkAxes(node, "'dimensions'", axes, getRank(input)));
  return reverseAxes(node, input, axes);
}

static Outputs lowerConcatenate(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  Value first = inputs.front();
  int64_t axis = XLAC_TRY(getAxis(node, "dimension", getRank(first)));
  Size length = 0;
  for (Value input : inputs) {
    if (getRank(input) != getRank(first) ||
        !node.requireEqual(node.getDims(input).drop(axis),
                           node.getDims(first).drop(axis)))
      return node.refuse("cannot join {0} and {1} along dimension {2}", first,
                         input, axis);
    length += node.getDim(input, axis);
  }
  XLAC_TRY(node.checkShape(node.getDims(first).with(axis, length)));
  return node.concat(inputs, axis);
}

static Outputs lowerSlice(Node &node) {
  Value input = node.getInput(0);
  for (StringRef name : {"start_indices", "limit_indices"})
    XLAC_TRY(node.checkPerDimension(name, node.getSizes(name), input));
  Shape strides = XLAC_TRY(getPositiveInts(node, "strides", getRank(input)));
  Dims starts = node.getSizes("start_indices"),
       limits = node.getSizes("limit_indices"), sizes;
  for (auto [start, limit, length, stride] :
       llvm::zip_equal(starts, limits, node.getDims(input), strides)) {
    StringRef message = "a slice does not lie within its tensor";
    if (!node.requireBetween(0, start, length, message) ||
        !node.requireBetween(start, limit, length, message))
      return node.refuse("cannot slice {0} from {1} to {2}", input, starts,
                         limits);
    sizes.push_back(
        ceilDiv((limit - start).assume({0, length.getBound()}), stride));
  }
  return node.slice(input, starts, sizes, strides);
}

static Outputs lowerPad(Node &node) {
  Value input = node.getInput(0);
  for (StringRef name :
       {"edge_padding_low", "edge_padding_high", "interior_padding"})
    XLAC_TRY(node.checkPerDimension(name, node.getSizes(name), input));
  Shape gaps = XLAC_TRY(getGaps(node, "interior_padding"));
  return XLAC_TRY(padOrCut(
      node, input, node.getInput("padding_value"),
      {node.getSizes("edge_padding_low"), node.getSizes("edge_padding_high")},
      gaps));
}

void legalize::registerHloShapeOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  ops.add("constant", "", "value: tensor", ops.like("Const"));
  StringRef shape = "sizes output_shape: {int}[1]";
  ops.add("iota", "", "iota_dimension: int", lowerIota);
  ops.add("dynamic_iota", shape, "iota_dimension: int", lowerIota);
  ops.add("@AllocateBuffer", "shapes: {int}[1]...", "", lowerAllocate);

  StringRef operand = "operand: T", any = "T: {any}";
  ops.add("get_dimension_size", operand, any + ", dimension: int",
          lowerDimensionSize);
  ops.add("broadcast_in_dim", operand, any + ", broadcast_dimensions: ints",
          lowerBroadcast);
  ops.add("dynamic_broadcast_in_dim", operand + ", " + shape,
          any + ", broadcast_dimensions: ints", lowerBroadcast);
  ops.add("reshape", operand, any, lowerReshape);
  ops.add("dynamic_reshape", operand + ", " + shape, any, lowerReshape);
  ops.add("transpose", operand, any + ", permutation: ints", lowerTranspose);
  ops.add("reverse", operand, any + ", dimensions: ints", lowerReverse);
  ops.add("concatenate", "inputs: T...", any + ", N: count, dimension: int",
          lowerConcatenate);

  ops.add("slice", operand,
          any + ", start_indices: ints, limit_indices: ints, strides: ints",
          lowerSlice);
  ops.add("real_dynamic_slice",
          operand + ", sizes start_indices: {int}[1], "
                    "sizes limit_indices: {int}[1], const strides: {int}[1]",
          any, lowerSlice);
  ops.add("pad", "operand: T, padding_value: T[0]",
          any + ", edge_padding_low: ints, edge_padding_high: ints, "
                "interior_padding: ints",
          lowerPad);
  ops.add("dynamic_pad",
          "operand: T, padding_value: T[0], sizes edge_padding_low: {int}[1], "
          "sizes edge_padding_high: {int}[1], const interior_padding: {int}[1]",
          any, lowerPad);
}
