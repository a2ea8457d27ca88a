//===- Patch.cpp - Patches, and gradients of sliding windows --------------===//
//
// These ops need the elements under a window one by one, which a gather gives
// them as patches: [N, positions..., taps, C].
//
//===----------------------------------------------------------------------===//

#include "Builders/Indexing.h"
#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// A window that slides over an input with the channels last.
struct Patches {
  Node &node;
  Dims inputShape;
  Window window;

  static FailureOr<Patches> get(Node &node, const Dims &inputShape,
                                const Window &window);
  /// With the window that the node's `ksize` or `ksizes` gives.
  static FailureOr<Patches> get(Node &node, const Dims &inputShape) {
    return get(node, inputShape, XLAC_TRY(getPoolingWindow(node, inputShape)));
  }
  static FailureOr<Patches> get(Node &node, const Dims &inputShape,
                                const Dims &taps) {
    return get(node, inputShape, XLAC_TRY(getWindow(node, inputShape, taps)));
  }

  int64_t getTapAxis() const { return std::ssize(inputShape) - 1; }
  Size countTaps() const { return node.resolve(window.taps).getCount(); }
  Dims getOutputShape(Size channels) const {
    return node.resolve(window.getResultDims(inputShape.front(), channels));
  }
  /// The input `name`, channels last, which must fit the window's positions.
  FailureOr<Value> readOutput(StringRef name, Size channels) const;

  /// Without a `padding`, the nearest element of the input stands in for it.
  Expr extract(Value input, Value padding = {}) const;
  /// The patches of the input's own flat positions.
  Expr extractPositions(Value padding = {}) const;
  /// Repeats a value for each position along the taps of `patches`.
  Expr spread(Value output, Value patches) const {
    return broadcastAlong(node, output, node.getDims(patches), getTapAxis());
  }
  /// Puts zeros between and around `output`, such that the reversed window at
  /// each position of the input covers the outputs that read it.
  Value dilate(Value output) const;
  /// The window that does so.
  Window reverse() const;
};
} // namespace

FailureOr<Patches> Patches::get(Node &node, const Dims &inputShape,
                                const Window &window) {
  Patches patches = {node, inputShape, window};
  XLAC_TRY(node.checkShape(
      patches.getOutputShape(inputShape.back()).join(window.taps)));
  return patches;
}

FailureOr<Value> Patches::readOutput(StringRef name, Size channels) const {
  Value output = toChannelsLast(node, node.getInput(name));
  Dims expected = getOutputShape(channels);
  if (!node.requireEqual(node.getDims(output), expected))
    return node.refuse(
        "needs its '{0}' to have the shape {1}, channels last, but has {2}",
        name, expected, node.getDims(output));
  return output;
}

Expr Patches::extract(Value input, Value padding) const {
  Dims output = getOutputShape(inputShape.back());
  Dims shape = output.dropBack().join({countTaps(), output.back()});
  if (shape.getCount() == 0 || node.getCount(input) == 0)
    return {node, node.splat(getDType(input), shape, 0)};

  // Each spatial dimension becomes two: the position and the tap.
  Shape order = {0}, taps;
  SmallVector<Expr> areInside;
  for (auto [dim, size] : llvm::enumerate(window.taps)) {
    int64_t axis = 1 + 2 * dim;
    Dims plane = {output[1 + dim], size};
    Expr index = getPositions(node, plane, 0) * window.strides[dim];
    index = index + getPositions(node, plane, 1) * window.dilations[dim];
    index = index - index.splatSize(window.low[dim]);
    Size length = node.getDim(input, axis);
    areInside.push_back(isInRange(index, length));
    Expr nearest = max(min(index, index.splatSize(length - 1)), 0);
    input = node.gather(input, nearest, axis);
    order.push_back(axis);
    taps.push_back(axis + 1);
  }
  Dims all = node.getDims(input);
  for (auto [dim, isInside] : llvm::enumerate(areInside)) {
    if (!padding || (window.low[dim] == 0 && window.high[dim] == 0))
      continue;
    Value keeps = node.broadcast(isInside, all, {order[dim + 1], taps[dim]});
    input = node.select(keeps, input, node.broadcastTo(padding, all));
  }
  llvm::append_range(order, taps);
  order.push_back(getRank(input) - 1);
  return {node, node.reshape(node.transpose(input, order), shape)};
}

Expr Patches::extractPositions(Value padding) const {
  Dims shape = node.resolve(inputShape);
  return extract(node.reshape(getPositions(node, shape.getCount(), 0), shape),
                 padding);
}

Value Patches::dilate(Value output) const {
  Dims low, high, sizes = node.getDims(output);
  Shape gaps(sizes.size(), 0);
  for (auto [dim, stride] : llvm::enumerate(window.strides)) {
    Size covered = (sizes[dim + 1] - 1) * stride + 1;
    Size length = node.resolve(inputShape[dim + 1]);
    low.push_back(window.getReach(dim));
    high.push_back(maximum(window.low[dim] + length - covered, 0));
    gaps[dim + 1] = stride - 1;
    sizes[dim + 1] = length + low.back();
  }
  Value padded = node.pad(output, node.splat(getDType(output), {}, 0),
                          aroundSpatial(low), aroundSpatial(high), gaps);
  return node.slice(padded, aroundSpatial(window.low), sizes,
                    Shape(sizes.size(), 1));
}

Window Patches::reverse() const {
  Window reversed =
      Window::plain(window.taps, inputShape.dropFront().dropBack());
  reversed.dilations = window.dilations;
  return reversed;
}

static Outputs lowerExtractPatches(Node &node) {
  Value input = node.getInput(0);
  Patches patches = XLAC_TRY(Patches::get(node, node.getDims(input)));
  return node.reshape(
      patches.extract(input, node.splat(getDType(input), {}, 0)),
      patches.getOutputShape(patches.countTaps() * node.getDims(input).back()));
}

static Outputs lowerDilation(Node &node) {
  Value input = node.getInput(0), filter = node.getInput(1);
  Size channels = node.getDims(input).back();
  Dims weights = node.getDims(filter);
  if (!node.requireEqual(channels, weights.back()))
    return node.refuse("has {0} input channels, but its filter {1} takes {2}",
                       channels, filter, weights.back());
  Patches patches =
      XLAC_TRY(Patches::get(node, node.getDims(input), weights.dropBack()));
  Expr values = patches.extract(input);
  Value heights = node.reshape(filter, {patches.countTaps(), channels});
  Expr sums = values + Expr(node, node.broadcastTo(heights, values.getDims()));
  // As in TensorFlow, each window starts at the least finite number.
  Expr least(node, buildLeastFinite(node, sums, sums.getDims()));
  Expr isInside =
      patches.extract(node.splat(DType::Bool, node.getDims(input), 1),
                      node.splat(DType::Bool, {}, 0));
  return node.reduce(Combiner::Max,
                     select(isInside & (sums > least), sums, least),
                     patches.getTapAxis());
}

//===----------------------------------------------------------------------===//
// Pooling
//===----------------------------------------------------------------------===//

/// The flat position in `input` of the first greatest element of each window.
static Expr findWinners(const Patches &patches, Value input) {
  Node &node = patches.node;
  int64_t axis = patches.getTapAxis();
  Expr positions = patches.extractPositions();
  Value tap = node.argReduce(Combiner::ArgMax, patches.extract(input), axis,
                             DType::I64);
  Expr isWinner = patches.spread(tap, positions) ==
                  getPositions(node, positions.getDims(), axis);
  return {node,
          node.reduce(Combiner::Max,
                      select(isWinner, positions, positions.splat(-1)), axis)};
}

static Outputs lowerMaxPoolWithArgmax(Node &node) {
  Value input = node.getInput(0);
  Patches patches = XLAC_TRY(Patches::get(node, node.getDims(input)));
  Expr winners = findWinners(patches, input);
  Value values =
      node.gather(node.reshape(input, node.getCount(input)), winners, 0);
  if (!node.getBool("include_batch_in_index"))
    winners =
        winners % winners.splatSize(node.getDims(input).dropFront().getCount());
  return Values{values, winners.to(node.getType("Targmax"))};
}

static Value addAtPositions(const Patches &patches, Value positions,
                            Value amounts) {
  Node &node = patches.node;
  Value zeros = node.splat(getDType(amounts), patches.inputShape, 0);
  return fromChannelsLast(node,
                          scatterRows(node, Combiner::Sum, zeros,
                                      getRank(zeros), positions, amounts));
}

static Outputs lowerMaxPoolGrad(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  Patches patches = XLAC_TRY(Patches::get(node, node.getDims(input)));
  Value dy = XLAC_TRY(patches.readOutput("grad", node.getDims(input).back()));
  return addAtPositions(patches, findWinners(patches, input), dy);
}

/// In three dimensions TensorFlow gives the whole gradient to every element
/// within 1e-5 of the maximum.
static Outputs lowerMaxPool3DGrad(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  Size channels = node.getDims(input).back();
  Patches patches = XLAC_TRY(Patches::get(node, node.getDims(input)));
  Value y = XLAC_TRY(patches.readOutput("orig_output", channels));
  Value dy = XLAC_TRY(patches.readOutput("grad", channels));
  Expr values = patches.extract(input), amounts = patches.spread(dy, values);
  Expr isWinner = abs(values - patches.spread(y, values)) < 1e-5;
  Expr positions = patches.extractPositions(node.splat(DType::I64, {}, -1));
  return addAtPositions(patches, positions,
                        select(isWinner, amounts, amounts.splat(0)));
}

/// The sizes in the input `name`, with the channels last.
static FailureOr<Dims> readInputShape(Node &node, StringRef name,
                                      Value output) {
  Dims sizes = node.getSizes(name);
  XLAC_TRY(node.checkPerDimension(name, sizes, output));
  XLAC_TRY(node.checkShape(sizes));
  return toChannelsLast(node, node.resolve(sizes));
}

static Outputs lowerAvgPoolGrad(Node &node) {
  Dims shape =
      XLAC_TRY(readInputShape(node, "orig_input_shape", node.getInput("grad")));
  Patches patches = XLAC_TRY(Patches::get(node, shape));
  Value dy = XLAC_TRY(patches.readOutput("grad", shape.back()));
  DType type = getDType(dy);
  if (node.getCount(dy) == 0)
    return fromChannelsLast(node, node.splat(type, shape, 0));
  Value counts =
      countUnderWindow(node, getComputeType(type), shape, patches.window);
  dy = node.widen(dy);
  Value shares = node.div(dy, node.broadcastTo(counts, node.getDims(dy)));
  Value sums =
      pool(node, Combiner::Sum, patches.dilate(shares), patches.reverse());
  return fromChannelsLast(node, node.convert(sums, type));
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

/// [taps, groups, width] from `values`, the patches of one channel a group, and
/// `dy`, [N, positions..., groups * width]. Products would have no vectors
/// along the groups. Each row of positions is summed first, while it is in the
/// cache.
static Value sumDepthwise(Expr values, Value dy, Size width) {
  Node &node = values.getNode();
  Dims outer = node.getDims(dy).dropBack(),
       inner = values.getDims().takeBack(2);
  Dims shape = outer.join(inner).join(width);
  int64_t rank = std::ssize(outer);
  dy = node.reshape(dy, outer.join({inner.back(), width}));
  Expr terms = broadcastAlong(node, values, shape, rank + 2).widen();
  terms = terms * broadcastAlong(node, dy, shape, rank).widen();
  Value rows = node.reduce(Combiner::Sum, terms, rank - 1);
  return node.convert(node.reduce(Combiner::Sum, rows, getSequence(rank - 1)),
                      values.getDType());
}

/// For each group, the product of its patches and its output channels. The
/// filter of a depthwise convolution has the same elements as one with a group
/// for each channel.
static Outputs buildFilterGrad(Node &node, bool isDepthwise) {
  Value input = toChannelsLast(node, node.getInput(0));
  Dims sizes = node.getSizes("filter_sizes");
  XLAC_TRY(node.checkPerDimension("filter_sizes", sizes, input));
  XLAC_TRY(node.checkShape(sizes));
  Size channels = node.getDims(input).back(), stated = sizes.dropBack().back();
  auto refuse = [&] {
    return node.refuse("cannot apply a filter of shape {0} to {1} channels",
                       sizes, channels);
  };
  if (!node.requireAtMost(1, stated) || !node.requireAtMost(1, channels) ||
      (isDepthwise && !node.requireEqual(stated, channels)))
    return refuse();
  sizes = node.resolve(sizes);
  stated = node.resolve(stated);
  Size depth = isDepthwise ? 1 : stated;
  Size features = sizes.back() * (isDepthwise ? stated : 1);
  std::optional<Size> quotient =
      divideEvenly(node, channels, depth, "the number of input channels");
  if (!quotient)
    return refuse();
  Size groups = *quotient;
  quotient =
      divideEvenly(node, features, groups, "the number of output channels");
  if (!quotient)
    return refuse();
  Patches patches =
      XLAC_TRY(Patches::get(node, node.getDims(input), sizes.dropBack(2)));
  Value dy = XLAC_TRY(patches.readOutput("out_backprop", features));

  Size width = *quotient, taps = patches.countTaps(),
       count = node.getDims(dy).dropBack().getCount();
  Expr read = patches.extract(input, node.splat(getDType(input), {}, 0));
  if (depth == 1 && groups != 1)
    return node.reshape(sumDepthwise(read, dy, width), sizes);
  Value values = node.reshape(read, {count, taps, groups, depth});
  Value lhs = node.reshape(node.transpose(values, {2, 1, 3, 0}),
                           {groups, taps * depth, count});
  Value rhs =
      node.transpose(node.reshape(dy, {count, groups, width}), {1, 0, 2});
  return node.reshape(node.transpose(node.dot(lhs, rhs), {1, 0, 2}), sizes);
}

static Outputs lowerDepthwiseInputGrad(Node &node) {
  Value filter = node.getInput("filter");
  Dims shape = XLAC_TRY(
      readInputShape(node, "input_sizes", node.getInput("out_backprop")));
  if (!node.requireEqual(node.getDim(filter, 2), shape.back()))
    return node.refuse(
        "has {0} channels in 'input_sizes', but its filter {1} gives {2}",
        shape.back(), filter, node.getDim(filter, 2));
  Dims weights = node.getDims(filter);
  Patches patches = XLAC_TRY(Patches::get(node, shape, weights.takeFront(2)));
  Value dy =
      XLAC_TRY(patches.readOutput("out_backprop", weights[2] * weights[3]));
  if (node.getCount(dy) == 0 || shape.getCount() == 0)
    return fromChannelsLast(node, node.splat(getDType(dy), shape, 0));
  filter = node.transpose(reverseAxes(node, filter, {0, 1}), {0, 1, 3, 2});
  return fromChannelsLast(node,
                          XLAC_TRY(convolve(node, patches.dilate(dy), filter,
                                            patches.reverse(), shape.back())));
}

void legalize::registerPatchOps(OpRegistry &ops) {
  std::string moves = "strides: ints, padding: (SAME VALID)";
  std::string anyMoves = "strides: ints, padding: (SAME VALID EXPLICIT), "
                         "explicit_paddings: ints =";
  std::string planar = "data_format: (NHWC NCHW) = NHWC, ";
  std::string solid = "data_format: (NDHWC NCDHW) = NDHWC, ";

  ops.addSized("ExtractImagePatches", "images: T[4]",
               "T: {any}, ksizes: ints, rates: ints, " + moves,
               lowerExtractPatches);
  ops.addSized("ExtractVolumePatches", "input: T[5]",
               "T: {any}, ksizes: ints, " + moves, lowerExtractPatches);
  ops.addSized("Dilation2D", "input: T[4], filter: T[3]",
               "T: {real}, rates: ints, " + moves, lowerDilation);
  ops.addSized(
      "MaxPoolWithArgmax", "input: T[4]",
      "T: {real}, Targmax: {index} = i64, include_batch_in_index: bool = "
      "false, ksize: ints, " +
          moves,
      lowerMaxPoolWithArgmax);

  StringRef pooled = "orig_input: T[4], orig_output: T[4], grad: T[4]";
  ops.addSized("MaxPoolGrad", pooled,
               "T: {real}, ksize: ints, " + planar + anyMoves,
               lowerMaxPoolGrad);
  ops.addSized("MaxPoolGradV2",
               pooled + ", const ksize: {i32}[1], const strides: {i32}[1]",
               "T: {real}, " + planar + "padding: (SAME VALID)",
               lowerMaxPoolGrad);
  ops.addSized("MaxPool3DGrad",
               "orig_input: TInput[5], orig_output: TInput[5], grad: T[5]",
               "T: {float}, TInput: {float}, ksize: ints, " + solid + moves,
               lowerMaxPool3DGrad);
  ops.addSized("AvgPoolGrad", "sizes orig_input_shape: {i32}[1], grad: T[4]",
               "T: {float}, ksize: ints, " + planar + moves, lowerAvgPoolGrad);
  ops.addSized("AvgPool3DGrad", "sizes orig_input_shape: {i32}[1], grad: T[5]",
               "T: {float}, ksize: ints, " + solid + moves, lowerAvgPoolGrad);

  std::string conv = "T: {float}, dilations?: ints, ";
  StringRef filterGrad =
      "input: T[4], sizes filter_sizes: {i32}[1], out_backprop: T[4]";
  auto lowerFilterGrad = [](Node &node) {
    return buildFilterGrad(node, false);
  };
  ops.addSized("Conv2DBackpropFilter", filterGrad,
               conv + "use_cudnn_on_gpu?: bool, " + planar + anyMoves,
               lowerFilterGrad);
  ops.addSized("Conv3DBackpropFilterV2",
               "input: T[5], sizes filter_sizes: {i32}[1], out_backprop: T[5]",
               conv + solid + moves, lowerFilterGrad);
  ops.addSized("DepthwiseConv2dNativeBackpropFilter", filterGrad,
               conv + planar + anyMoves,
               [](Node &node) { return buildFilterGrad(node, true); });
  ops.addSized("DepthwiseConv2dNativeBackpropInput",
               "sizes input_sizes: {i32}[1], filter: T[4], out_backprop: T[4]",
               conv + planar + anyMoves, lowerDepthwiseInputGrad);
}
