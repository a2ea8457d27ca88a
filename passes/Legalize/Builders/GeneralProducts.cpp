//===- GeneralProducts.cpp - XLA's products in any layout -----------------===//

#include "GeneralProducts.h"

#include "Spatial.h"
#include "TransposedConv.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The operands take the type of the result, unless that is a narrower float.
/// Bools are counted.
static std::pair<Value, Value> getFactors(Node &node, DType result) {
  Value lhs = node.getInput("lhs"), rhs = node.getInput("rhs");
  DType type = result == DType::Bool ? DType::I32 : result;
  for (DType own : {getDType(lhs), getDType(rhs)})
    if (isFloat(own) && isFloat(type) && own != type && type != DType::F64)
      type = getComputeType(own);
  return {node.convert(lhs, type), node.convert(rhs, type)};
}

FailureOr<Value> legalize::buildGeneralDot(Node &node, const DotAxes &leftAxes,
                                           const DotAxes &rightAxes,
                                           DType type) {
  auto [lhs, rhs] = getFactors(node, type);
  Shape leftPaired = joinAxes({leftAxes.batch, leftAxes.depth}),
        rightPaired = joinAxes({rightAxes.batch, rightAxes.depth});
  StringRef what = "the batch and contracting dimensions";
  XLAC_TRY(checkAxes(node, what, leftPaired, getRank(lhs)));
  XLAC_TRY(checkAxes(node, what, rightPaired, getRank(rhs)));
  if (leftAxes.batch.size() != rightAxes.batch.size() ||
      !node.requireEqual(node.getDims(lhs).pick(leftPaired),
                         node.getDims(rhs).pick(rightPaired)))
    return node.refuse("cannot pair the dimensions {0} of {1} with {2} of {3}",
                       leftPaired, node.getInput("lhs"), rightPaired,
                       node.getInput("rhs"));

  Shape down = getOtherAxes(leftPaired, getRank(lhs)),
        across = getOtherAxes(rightPaired, getRank(rhs));
  Dims left = node.getDims(lhs), batch = left.pick(leftAxes.batch),
       rows = left.pick(down), columns = node.getDims(rhs).pick(across);
  Dims shape = batch.join(rows).join(columns);
  XLAC_TRY(node.checkShape(shape));
  Size depth = left.pick(leftAxes.depth).getCount();
  lhs = node.reshape(
      node.transpose(lhs, joinAxes({leftAxes.batch, down, leftAxes.depth})),
      batch.join({rows.getCount(), depth}));
  rhs = node.reshape(node.transpose(rhs, joinAxes({rightPaired, across})),
                     batch.join({depth, columns.getCount()}));
  return node.convert(node.reshape(node.dot(lhs, rhs), shape), type);
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

static LogicalResult checkOrder(Node &node, StringRef what,
                                ArrayRef<int64_t> order, int64_t rank) {
  if (std::ssize(order) != rank)
    return node.refuse("needs {0} axes as {1}, but has {2}", rank, what, order);
  return checkAxes(node, what, order, rank);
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

/// Whether the gaps that the node puts into its input are all that it does
/// beyond a plain convolution, and its padding is less than the filter.
static bool isTransposed(const Window &window, const Margins &margins,
                         ArrayRef<int64_t> spacings) {
  return llvm::count(spacings, 1) != std::ssize(spacings) &&
         llvm::count(window.strides, 1) == std::ssize(spacings) &&
         llvm::all_of(llvm::seq(spacings.size()), [&](size_t dim) {
           return isAtMost(margins.low[dim], window.getReach(dim)) &&
                  isAtMost(0, margins.low[dim]) &&
                  isAtMost(0, margins.high[dim]);
         });
}

/// Such a convolution is the transpose of one that has the gaps as strides, and
/// need not multiply their zeros.
static FailureOr<Value> buildTransposed(Node &node, Value input, Value filter,
                                        Window window, const Margins &margins,
                                        ArrayRef<int64_t> spacings) {
  int64_t rank = std::ssize(spacings);
  Dims shape = node.getDims(input).with(rank + 1, node.getDims(filter).back());
  window.strides = Shape(spacings);
  for (int64_t dim : llvm::seq(rank)) {
    Size reach = window.getReach(dim), size = shape[dim + 1];
    Size spaced = addGaps(size, spacings[dim] - 1);
    shape[dim + 1] =
        maximum(margins.low[dim] + spaced + margins.high[dim] - reach, 0);
    window.low[dim] = reach - margins.low[dim];
    window.high[dim] = maximum(reach - margins.high[dim], 0);
  }
  XLAC_TRY(node.checkShape(shape));
  if (shape.getCount() == 0 || node.getCount(input) == 0)
    return node.splat(getDType(input), shape, 0);
  filter = node.transpose(reverseAxes(node, filter, getSequence(rank)),
                          joinAxes({getSequence(rank), {rank + 1, rank}}));
  return convolveTransposed(node, input, filter, node.resolve(shape), window);
}

/// Applies to `input`, channels last, what the window of a core.conv cannot
/// say: gaps between its elements, and padding that may be negative.
static LogicalResult placeWindow(Node &node, Value &input, Window &window,
                                 Margins margins, Shape gaps) {
  int64_t rank = std::ssize(gaps);
  for (int64_t dim : llvm::seq(rank)) {
    --gaps[dim];
    if (isAtMost(0, margins.low[dim]) && isAtMost(0, margins.high[dim])) {
      std::swap(window.low[dim], margins.low[dim]);
      std::swap(window.high[dim], margins.high[dim]);
      XLAC_TRY(node.checkShape({window.low[dim], window.high[dim]}));
    }
  }
  input = XLAC_TRY(
      padForWindows(node, input, node.splat(getDType(input), {}, 0),
                    {aroundSpatial(margins.low), aroundSpatial(margins.high)},
                    aroundSpatial(gaps).getBounds()));
  for (int64_t dim : llvm::seq(rank))
    window.positions.push_back(countWindows(
        node.getDim(input, dim + 1) + window.low[dim] + window.high[dim],
        window.taps[dim], window.strides[dim], window.dilations[dim]));
  return success();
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

  for (Size taps : node.getDims(filter).dropBack(2))
    if (!node.requireAtMost(1, taps))
      return node.refuse("needs a filter with taps, but has {0}",
                         node.getInput("rhs"));

  int64_t rank = last - 1;
  Window window = Window::plain(node.getDims(filter).dropBack(2), {});
  window.strides = XLAC_TRY(getPositiveInts(node, "window_strides", rank));
  window.dilations = XLAC_TRY(getPositiveInts(node, "rhs_dilation", rank));
  Shape spacings = XLAC_TRY(getPositiveInts(node, "lhs_dilation", rank));
  Margins margins = XLAC_TRY(getSignedMargins(node, rank));
  if (groups == 1 && isTransposed(window, margins, spacings))
    return buildTransposed(node, input, filter, window, margins, spacings);
  XLAC_TRY(placeWindow(node, input, window, margins, spacings));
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

FailureOr<Value> legalize::buildGeneralConv(Node &node, const ConvAxes &axes,
                                            DType type) {
  auto [lhs, rhs] = getFactors(node, type);
  int64_t rank = getRank(lhs);
  if (getRank(rhs) != rank)
    return node.refuse("needs operands of one rank, but has {0} and {1}",
                       node.getInput("lhs"), node.getInput("rhs"));
  XLAC_TRY(checkOrder(node, "the input's dimensions", axes.input, rank));
  XLAC_TRY(checkOrder(node, "the filter's dimensions", axes.filter, rank));
  XLAC_TRY(checkOrder(node, "the output's dimensions", axes.output, rank));
  XLAC_TRY(checkAxes(node, "the reversed dimensions", axes.reversed, rank - 2));
  lhs = node.transpose(lhs, axes.input);
  rhs = reverseAxes(node, node.transpose(rhs, axes.filter), axes.reversed);
  Value result = XLAC_TRY(buildConv(node, lhs, rhs));
  return node.convert(
      node.transpose(result, invertPermutationVector(axes.output)), type);
}
