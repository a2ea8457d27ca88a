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
  Shape inputShape, window;
  core::Sliding sliding;

  static FailureOr<Patches> get(Node &node, ArrayRef<int64_t> inputShape,
                                ArrayRef<int64_t> window);
  /// With the window that the node's `ksize` or `ksizes` gives.
  static FailureOr<Patches> get(Node &node, ArrayRef<int64_t> inputShape);

  int64_t getTapAxis() const { return std::ssize(inputShape) - 1; }
  Shape getOutputShape(int64_t channels) const {
    return core::inferSlidingShape(inputShape, window, sliding, channels);
  }
  /// The input `name`, channels last, which must fit the window's positions.
  FailureOr<Value> readOutput(StringRef name, int64_t channels) const;

  /// Without a `padding`, the nearest element of the input stands in for it.
  Expr extract(Value input, Value padding = {}) const;
  /// The patches of the input's own flat positions.
  Expr extractPositions(Value padding = {}) const;
  /// Repeats a value for each position along the taps of `patches`.
  Expr spread(Value output, Value patches) const {
    return broadcastAlong(node, output, getShape(patches), getTapAxis());
  }
  /// Puts zeros between and around `output`, such that the reversed window at
  /// each position of the input covers the outputs that read it.
  Value dilate(Value output) const;
};
} // namespace

FailureOr<Patches> Patches::get(Node &node, ArrayRef<int64_t> inputShape,
                                ArrayRef<int64_t> window) {
  Patches patches = {node, Shape(inputShape), Shape(window),
                     XLAC_TRY(getSliding(node, inputShape, window))};
  Shape all = patches.getOutputShape(inputShape.back());
  llvm::append_range(all, window);
  XLAC_TRY(node.checkShape(all));
  return patches;
}

FailureOr<Patches> Patches::get(Node &node, ArrayRef<int64_t> inputShape) {
  StringRef name = node.has("ksize") ? "ksize" : "ksizes";
  return get(node, inputShape,
             XLAC_TRY(getSpatial(node, name, std::ssize(inputShape))));
}

FailureOr<Value> Patches::readOutput(StringRef name, int64_t channels) const {
  Value output = toChannelsLast(node, node.getInput(name));
  Shape expected = getOutputShape(channels);
  if (getShape(output) != ArrayRef(expected))
    return node.refuse(
        "needs its '{0}' to have the shape {1}, channels last, but has {2}",
        name, expected, getShape(output));
  return output;
}

Expr Patches::extract(Value input, Value padding) const {
  Shape output = getOutputShape(inputShape.back()), shape = output;
  shape.insert(shape.end() - 1, getNumElements(window));
  if (getNumElements(shape) == 0 || getNumElements(input) == 0)
    return {node, node.splat(getDType(input), shape, 0)};
  if (padding)
    input = node.pad(input, padding, aroundSpatial(sliding.low),
                     aroundSpatial(sliding.high));

  // Each spatial dimension becomes two: the position and the tap.
  Shape order = {0}, taps;
  for (auto [dim, size] : llvm::enumerate(window)) {
    int64_t axis = 1 + 2 * dim;
    Shape plane = {output[1 + dim], size};
    Expr index = getPositions(node, plane, 0) * sliding.strides[dim] +
                 getPositions(node, plane, 1) * sliding.dilations[dim];
    input =
        node.gather(input, padding ? index : index - sliding.low[dim], axis);
    order.push_back(axis);
    taps.push_back(axis + 1);
  }
  llvm::append_range(order, taps);
  order.push_back(getRank(input) - 1);
  return {node, node.reshape(node.transpose(input, order), shape)};
}

Expr Patches::extractPositions(Value padding) const {
  return extract(node.reshape(getPositions(node, getNumElements(inputShape), 0),
                              inputShape),
                 padding);
}

Value Patches::dilate(Value output) const {
  Shape low, high, gaps, sizes(getShape(output));
  for (auto [dim, taps] : llvm::enumerate(window)) {
    int64_t reach = (taps - 1) * sliding.dilations[dim];
    int64_t covered = (sizes[dim + 1] - 1) * sliding.strides[dim] + 1;
    low.push_back(reach);
    high.push_back(
        std::max<int64_t>(sliding.low[dim] + inputShape[dim + 1] - covered, 0));
    gaps.push_back(sliding.strides[dim] - 1);
    sizes[dim + 1] = inputShape[dim + 1] + reach;
  }
  Value padded =
      node.pad(output, node.splat(getDType(output), {}, 0), aroundSpatial(low),
               aroundSpatial(high), aroundSpatial(gaps));
  return node.slice(padded, aroundSpatial(sliding.low), sizes,
                    Shape(sizes.size(), 1));
}

static Outputs lowerExtractPatches(Node &node) {
  Value input = node.getInput(0);
  Patches patches = XLAC_TRY(Patches::get(node, getShape(input)));
  return node.reshape(
      patches.extract(input, node.splat(getDType(input), {}, 0)),
      patches.getOutputShape(getNumElements(patches.window) *
                             getShape(input).back()));
}

static Outputs lowerDilation(Node &node) {
  Value input = node.getInput(0), filter = node.getInput(1);
  int64_t channels = getShape(input).back();
  if (getShape(filter).back() != channels)
    return node.refuse("has {0} input channels, but its filter {1} takes {2}",
                       channels, filter, getShape(filter).back());
  Patches patches = XLAC_TRY(
      Patches::get(node, getShape(input), getShape(filter).drop_back()));
  Expr values = patches.extract(input);
  Value heights =
      node.reshape(filter, {getNumElements(patches.window), channels});
  Expr sums = values + Expr(node, node.broadcastTo(heights, getShape(values)));
  // As in TensorFlow, each window starts at the least finite number.
  Expr least(node, buildLeastFinite(node, sums, getShape(sums)));
  Expr isInside = patches.extract(node.splat(DType::Bool, getShape(input), 1),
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
                  getPositions(node, getShape(positions), axis);
  return {node,
          node.reduce(Combiner::Max,
                      select(isWinner, positions, positions.splat(-1)), axis)};
}

static Outputs lowerMaxPoolWithArgmax(Node &node) {
  Value input = node.getInput(0);
  Patches patches = XLAC_TRY(Patches::get(node, getShape(input)));
  Expr winners = findWinners(patches, input);
  Value values =
      node.gather(node.reshape(input, getNumElements(input)), winners, 0);
  if (!node.getBool("include_batch_in_index"))
    winners = winners % getNumElements(getShape(input).drop_front());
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
  Patches patches = XLAC_TRY(Patches::get(node, getShape(input)));
  Value dy = XLAC_TRY(patches.readOutput("grad", getShape(input).back()));
  return addAtPositions(patches, findWinners(patches, input), dy);
}

/// In three dimensions TensorFlow gives the whole gradient to every element
/// within 1e-5 of the maximum.
static Outputs lowerMaxPool3DGrad(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  int64_t channels = getShape(input).back();
  Patches patches = XLAC_TRY(Patches::get(node, getShape(input)));
  Value y = XLAC_TRY(patches.readOutput("orig_output", channels));
  Value dy = XLAC_TRY(patches.readOutput("grad", channels));
  Expr values = patches.extract(input), amounts = patches.spread(dy, values);
  Expr isWinner = abs(values - patches.spread(y, values)) < 1e-5;
  Expr positions = patches.extractPositions(node.splat(DType::I64, {}, -1));
  return addAtPositions(patches, positions,
                        select(isWinner, amounts, amounts.splat(0)));
}

/// The sizes in the input `name`, with the channels last.
static FailureOr<Shape> readInputShape(Node &node, StringRef name,
                                       Value output) {
  Shape sizes = node.getInts(name);
  XLAC_TRY(node.checkPerDimension(name, sizes, output));
  XLAC_TRY(node.checkShape(sizes));
  if (isChannelsFirst(node))
    std::rotate(sizes.begin() + 1, sizes.begin() + 2, sizes.end());
  return sizes;
}

static Outputs lowerAvgPoolGrad(Node &node) {
  Shape shape =
      XLAC_TRY(readInputShape(node, "orig_input_shape", node.getInput("grad")));
  Patches patches = XLAC_TRY(Patches::get(node, shape));
  Value dy = XLAC_TRY(patches.readOutput("grad", shape.back()));
  DType type = getDType(dy);
  if (getNumElements(dy) == 0)
    return fromChannelsLast(node, node.splat(type, shape, 0));
  shape.front() = shape.back() = 1;
  Value counts =
      node.window(Combiner::Sum, node.splat(getComputeType(type), shape, 1),
                  patches.window, patches.sliding);
  dy = node.widen(dy);
  Value shares = node.div(dy, node.broadcastTo(counts, getShape(dy)));
  Value sums =
      node.window(Combiner::Sum, patches.dilate(shares), patches.window,
                  core::Sliding::plain(std::ssize(patches.window)));
  return fromChannelsLast(node, node.convert(sums, type));
}

//===----------------------------------------------------------------------===//
// Convolution
//===----------------------------------------------------------------------===//

/// For each group, the product of its patches and its output channels. The
/// filter of a depthwise convolution has the same elements as one with a group
/// for each channel.
static Outputs buildFilterGrad(Node &node, bool isDepthwise) {
  Value input = toChannelsLast(node, node.getInput(0));
  Shape sizes = node.getInts("filter_sizes");
  XLAC_TRY(node.checkPerDimension("filter_sizes", sizes, input));
  XLAC_TRY(node.checkShape(sizes));
  int64_t channels = getShape(input).back(), stated = sizes[sizes.size() - 2];
  int64_t depth = isDepthwise ? 1 : stated;
  int64_t features = sizes.back() * (isDepthwise ? stated : 1);
  if (stated == 0 || channels == 0 || channels % depth != 0 ||
      features % (channels / depth) != 0 || (isDepthwise && stated != channels))
    return node.refuse("cannot apply a filter of shape {0} to {1} channels",
                       sizes, channels);
  Patches patches = XLAC_TRY(
      Patches::get(node, getShape(input), ArrayRef(sizes).drop_back(2)));
  Value dy = XLAC_TRY(patches.readOutput("out_backprop", features));

  int64_t groups = channels / depth, width = features / groups,
          taps = getNumElements(patches.window),
          count = getNumElements(getShape(dy).drop_back());
  Value values =
      node.reshape(patches.extract(input, node.splat(getDType(input), {}, 0)),
                   {count, taps, groups, depth});
  Value lhs = node.reshape(node.transpose(values, {2, 1, 3, 0}),
                           {groups, taps * depth, count});
  Value rhs =
      node.transpose(node.reshape(dy, {count, groups, width}), {1, 0, 2});
  return node.reshape(node.transpose(node.dot(lhs, rhs), {1, 0, 2}), sizes);
}

static Outputs lowerDepthwiseInputGrad(Node &node) {
  Value filter = node.getInput("filter");
  Shape shape = XLAC_TRY(
      readInputShape(node, "input_sizes", node.getInput("out_backprop")));
  ArrayRef<int64_t> weights = getShape(filter);
  if (weights[2] != shape.back())
    return node.refuse(
        "has {0} channels in 'input_sizes', but its filter {1} gives {2}",
        shape.back(), filter, weights[2]);
  Patches patches = XLAC_TRY(Patches::get(node, shape, weights.take_front(2)));
  Value dy =
      XLAC_TRY(patches.readOutput("out_backprop", weights[2] * weights[3]));
  if (getNumElements(dy) == 0 || getNumElements(shape) == 0)
    return fromChannelsLast(node, node.splat(getDType(dy), shape, 0));
  core::Sliding sliding = core::Sliding::plain(2);
  sliding.dilations = patches.sliding.dilations;
  filter = node.transpose(reverseAxes(node, filter, {0, 1}), {0, 1, 3, 2});
  return fromChannelsLast(
      node, node.conv(patches.dilate(dy), filter, sliding, shape.back()));
}

void legalize::registerPatchOps(OpRegistry &ops) {
  std::string moves = "strides: ints, padding: (SAME VALID)";
  std::string anyMoves = "strides: ints, padding: (SAME VALID EXPLICIT), "
                         "explicit_paddings: ints =";
  std::string planar = "data_format: (NHWC NCHW) = NHWC, ";
  std::string solid = "data_format: (NDHWC NCDHW) = NDHWC, ";

  ops.add("ExtractImagePatches", "images: T[4]",
          "T: {any}, ksizes: ints, rates: ints, " + moves, lowerExtractPatches);
  ops.add("ExtractVolumePatches", "input: T[5]",
          "T: {any}, ksizes: ints, " + moves, lowerExtractPatches);
  ops.add("Dilation2D", "input: T[4], filter: T[3]",
          "T: {real}, rates: ints, " + moves, lowerDilation);
  ops.add("MaxPoolWithArgmax", "input: T[4]",
          "T: {real}, Targmax: {index} = i64, include_batch_in_index: bool = "
          "false, ksize: ints, " +
              moves,
          lowerMaxPoolWithArgmax);

  StringRef pooled = "orig_input: T[4], orig_output: T[4], grad: T[4]";
  ops.add("MaxPoolGrad", pooled, "T: {real}, ksize: ints, " + planar + anyMoves,
          lowerMaxPoolGrad);
  ops.add("MaxPoolGradV2",
          pooled + ", const ksize: {i32}[1], const strides: {i32}[1]",
          "T: {real}, " + planar + "padding: (SAME VALID)", lowerMaxPoolGrad);
  ops.add("MaxPool3DGrad",
          "orig_input: TInput[5], orig_output: TInput[5], grad: T[5]",
          "T: {float}, TInput: {float}, ksize: ints, " + solid + moves,
          lowerMaxPool3DGrad);
  ops.add("AvgPoolGrad", "const orig_input_shape: {i32}[1], grad: T[4]",
          "T: {float}, ksize: ints, " + planar + moves, lowerAvgPoolGrad);
  ops.add("AvgPool3DGrad", "const orig_input_shape: {i32}[1], grad: T[5]",
          "T: {float}, ksize: ints, " + solid + moves, lowerAvgPoolGrad);

  std::string conv = "T: {float}, dilations?: ints, ";
  StringRef filterGrad =
      "input: T[4], const filter_sizes: {i32}[1], out_backprop: T[4]";
  auto lowerFilterGrad = [](Node &node) {
    return buildFilterGrad(node, false);
  };
  ops.add("Conv2DBackpropFilter", filterGrad,
          conv + "use_cudnn_on_gpu?: bool, " + planar + anyMoves,
          lowerFilterGrad);
  ops.add("Conv3DBackpropFilterV2",
          "input: T[5], const filter_sizes: {i32}[1], out_backprop: T[5]",
          conv + solid + moves, lowerFilterGrad);
  ops.add("DepthwiseConv2dNativeBackpropFilter", filterGrad,
          conv + planar + anyMoves,
          [](Node &node) { return buildFilterGrad(node, true); });
  ops.add("DepthwiseConv2dNativeBackpropInput",
          "const input_sizes: {i32}[1], filter: T[4], out_backprop: T[4]",
          conv + planar + anyMoves, lowerDepthwiseInputGrad);
}
