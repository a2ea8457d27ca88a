//===- XlaProduct.cpp - XLA's products ------------------------------------===//

#include "Builders/Spatial.h"
#include "Builders/Xla.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
// The fields of XLA's two messages.
enum DotField : uint8_t {
  LhsContracting = 1,
  RhsContracting,
  LhsBatch,
  RhsBatch
};
enum ConvField : uint8_t {
  KernelInputFeature = 3,
  KernelOutputFeature = 4,
  KernelSpatial = 6,
  InputBatch = 7,
  InputFeature = 8,
  OutputBatch = 9,
  OutputFeature = 10,
  InputSpatial = 11,
  OutputSpatial = 12
};

/// The operands in the type in which they are multiplied.
struct Factors {
  Value lhs, rhs;
  DType resultType;
};
} // namespace

/// The operands take the type of the result, unless that is a narrower float.
static Factors getFactors(Node &node) {
  Value lhs = node.getInput("lhs"), rhs = node.getInput("rhs");
  DType result = node.has("preferred_element_type")
                     ? node.getType("preferred_element_type")
                     : getDType(lhs);
  DType type = result;
  for (DType own : {getDType(lhs), getDType(rhs)})
    if (isFloat(own) && isFloat(type) && own != type && type != DType::F64)
      type = getComputeType(own);
  return {node.convert(lhs, type), node.convert(rhs, type), result};
}

static Outputs lowerDot(Node &node) {
  auto [lhs, rhs, type] = getFactors(node);
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  Shape leftBatch = numbers.getList(LhsBatch),
        leftDepth = numbers.getList(LhsContracting),
        rightBatch = numbers.getList(RhsBatch),
        rightDepth = numbers.getList(RhsContracting);
  Shape leftPaired = joinAxes({leftBatch, leftDepth}),
        rightPaired = joinAxes({rightBatch, rightDepth});
  StringRef what = "the batch and contracting dimensions";
  XLAC_TRY(checkAxes(node, what, leftPaired, getRank(lhs)));
  XLAC_TRY(checkAxes(node, what, rightPaired, getRank(rhs)));
  if (leftBatch.size() != rightBatch.size() ||
      !node.requireEqual(node.getDims(lhs).pick(leftPaired),
                         node.getDims(rhs).pick(rightPaired)))
    return node.refuse("cannot pair the dimensions {0} of {1} with {2} of {3}",
                       leftPaired, node.getInput("lhs"), rightPaired,
                       node.getInput("rhs"));

  Shape down = getOtherAxes(leftPaired, getRank(lhs)),
        across = getOtherAxes(rightPaired, getRank(rhs));
  Dims left = node.getDims(lhs), batch = left.pick(leftBatch),
       rows = left.pick(down), columns = node.getDims(rhs).pick(across);
  Dims shape = batch.join(rows).join(columns);
  XLAC_TRY(node.checkShape(shape));
  Size depth = left.pick(leftDepth).getCount();
  lhs =
      node.reshape(node.transpose(lhs, joinAxes({leftBatch, down, leftDepth})),
                   batch.join({rows.getCount(), depth}));
  rhs = node.reshape(node.transpose(rhs, joinAxes({rightPaired, across})),
                     batch.join({depth, columns.getCount()}));
  return node.convert(node.reshape(node.dot(lhs, rhs), shape), type);
}

/// The axes that three fields name, which must be all of `rank`.
static FailureOr<Shape>
getOrder(Node &node, StringRef what, int64_t rank,
         std::initializer_list<ArrayRef<int64_t>> axes) {
  Shape order = joinAxes(axes);
  if (std::ssize(order) != rank)
    return node.refuse("needs {0} axes as {1}, but has {2}", rank, what, order);
  XLAC_TRY(checkAxes(node, what, order, rank));
  return order;
}

/// Moves each of `groups` parts of the batch into a group of channels.
static FailureOr<Value> moveBatchGroups(Node &node, Value input,
                                        int64_t groups) {
  std::optional<Size> batch =
      divideEvenly(node, node.getDim(input, 0), groups, "the batch");
  if (!batch)
    return node.refuse("cannot share a batch of {0} among {1} groups",
                       node.getDim(input, 0), groups);
  Dims shape = node.getDims(input).with(0, *batch);
  Shape order = getSequence(std::ssize(shape) + 1);
  std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  input = node.transpose(node.reshape(input, Dims(groups).join(shape)), order);
  return node.reshape(input, shape.dropBack().join(shape.back() * groups));
}

/// Applies to `input`, channels last, what the window of a core.conv cannot
/// say: gaps between its elements, and padding that may be negative.
static FailureOr<Window> placeWindow(Node &node, Value &input,
                                     const Dims &taps) {
  int64_t rank = std::ssize(taps);
  Window window = Window::plain(taps, {});
  window.strides = XLAC_TRY(getPositiveInts(node, "window_strides", rank));
  window.dilations = XLAC_TRY(getPositiveInts(node, "rhs_dilation", rank));
  Shape gaps = XLAC_TRY(getPositiveInts(node, "lhs_dilation", rank));
  Margins margins = XLAC_TRY(getSignedMargins(node, rank));
  for (int64_t dim : llvm::seq(rank)) {
    --gaps[dim];
    if (!node.requireAtMost(1, taps[dim]))
      return node.refuse("needs a filter with taps, but has {0}",
                         node.getInput("rhs"));
    if (isAtMost(0, margins.low[dim]) && isAtMost(0, margins.high[dim])) {
      std::swap(window.low[dim], margins.low[dim]);
      std::swap(window.high[dim], margins.high[dim]);
      XLAC_TRY(node.checkShape({window.low[dim], window.high[dim]}));
    }
  }
  input = XLAC_TRY(
      padOrCut(node, input, node.splat(getDType(input), {}, 0),
               {aroundSpatial(margins.low), aroundSpatial(margins.high)},
               aroundSpatial(gaps).getBounds()));
  for (int64_t dim : llvm::seq(rank))
    window.positions.push_back(countWindows(
        node.getDim(input, dim + 1) + window.low[dim] + window.high[dim],
        node.resolve(taps[dim]), window.strides[dim], window.dilations[dim]));
  return window;
}

/// Both have the channels last.
static FailureOr<Value> buildConv(Node &node, Value input, Value filter) {
  int64_t last = getRank(input) - 1;
  int64_t groups =
      XLAC_TRY(getPositiveInts(node, "feature_group_count", 1)).front();
  if (node.has("batch_group_count") && node.getInt("batch_group_count") != 1) {
    if (groups != 1)
      return node.refuse("cannot have groups of both features and the batch");
    groups = XLAC_TRY(getPositiveInts(node, "batch_group_count", 1)).front();
    input = XLAC_TRY(moveBatchGroups(node, input, groups));
  }
  Size depth = node.getDim(filter, last - 1),
       features = node.getDim(filter, last);
  if (!node.requireEqual(node.getDim(input, last), depth * groups) ||
      !divideEvenly(node, features, groups, "the number of output channels"))
    return node.refuse("cannot apply the filter {0} to {1} in {2} group(s)",
                       node.getInput("rhs"), node.getInput("lhs"), groups);

  Window window =
      XLAC_TRY(placeWindow(node, input, node.getDims(filter).dropBack(2)));
  Dims shape = window.getResultDims(node.getDim(input, 0), features);
  XLAC_TRY(node.checkShape(shape));
  if (shape.getCount() == 0 || getNumElements(input) == 0)
    return node.splat(getDType(input), shape, 0);
  if (!window.taps.empty())
    return convolve(node, input, filter, window, groups);

  // A core.conv has at least one spatial dimension.
  input = node.reshape(input, {shape.front(), 1, node.getDim(input, 1)});
  filter = node.reshape(filter, {1, depth, features});
  return node.reshape(
      XLAC_TRY(convolve(node, input, filter, Window::plain(1, 1), groups)),
      shape);
}

static Outputs lowerConv(Node &node) {
  auto [lhs, rhs, type] = getFactors(node);
  int64_t rank = getRank(lhs);
  if (getRank(rhs) != rank)
    return node.refuse("needs operands of one rank, but has {0} and {1}",
                       node.getInput("lhs"), node.getInput("rhs"));
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  Shape input =
      XLAC_TRY(getOrder(node, "the input's dimensions", rank,
                        {numbers.get(InputBatch), numbers.getList(InputSpatial),
                         numbers.get(InputFeature)}));
  Shape filter = XLAC_TRY(
      getOrder(node, "the filter's dimensions", rank,
               {numbers.getList(KernelSpatial), numbers.get(KernelInputFeature),
                numbers.get(KernelOutputFeature)}));
  Shape output = XLAC_TRY(
      getOrder(node, "the output's dimensions", rank,
               {numbers.get(OutputBatch), numbers.getList(OutputSpatial),
                numbers.get(OutputFeature)}));
  lhs = node.transpose(lhs, input);
  Value result = XLAC_TRY(buildConv(node, lhs, node.transpose(rhs, filter)));
  return node.convert(node.transpose(result, invertPermutationVector(output)),
                      type);
}

// The precision only matters to hardware that multiplies with fewer digits.
void legalize::registerXlaProductOps(OpRegistry &ops) {
  StringRef attrs = "dimension_numbers: string, precision_config?: string";
  StringRef oneType = "T: {number}, ";
  StringRef threeTypes =
      "LhsT: {number}, RhsT: {number}, preferred_element_type: {number}, ";
  ops.addSized("XlaDot", "lhs: T, rhs: T", oneType + attrs, lowerDot);
  ops.addSized("XlaDotV2", "lhs: LhsT, rhs: RhsT", threeTypes + attrs,
               lowerDot);

  StringRef window =
      ", const window_strides: Tindices[1], sizes padding: Tindices[2], "
      "const lhs_dilation: Tindices[1], const rhs_dilation: Tindices[1], "
      "const feature_group_count: Tindices[0]";
  ops.addSized("XlaConv", "lhs: T[2-5], rhs: T[2-5]" + window,
               oneType + "Tindices: {index}, " + attrs, lowerConv);
  ops.addSized("XlaConvV2", "lhs: LhsT[2-5], rhs: RhsT[2-5]" + window,
               threeTypes + "Tindices: {index}, batch_group_count: int = 1, " +
                   attrs,
               lowerConv);

  ops.addSized("XlaEinsum", "inputs: T...", "T: {number}, equation: string",
               [](Node &node) -> Outputs {
                 if (size_t count = node.getInputs("inputs").size(); count != 2)
                   return node.refuse("takes 2 input(s), but has {0}", count);
                 return OpRegistry::get().lookup("Einsum")->lower(node);
               });
}
