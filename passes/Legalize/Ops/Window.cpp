//===- Window.cpp - Convolution and pooling -------------------------------===//

#include "Builders/Expr.h"
#include "Builders/FusedOps.h"
#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A filter with fewer channels than the input makes a grouped convolution.
static Outputs buildConv(Node &node, Value filter) {
  Value input = toChannelsLast(node, node.getInput(0));
  ArrayRef<int64_t> weights = getShape(filter);
  int64_t channels = getShape(input).back(), depth = weights.drop_back().back();
  if (depth == 0 || channels == 0 || channels % depth != 0)
    return node.refuse("has {0} input channels, but its filter {1} takes {2}",
                       channels, filter, depth);
  int64_t groups = channels / depth;
  if (weights.back() % groups != 0)
    return node.refuse("cannot share {0} output channels among {1} groups",
                       weights.back(), groups);
  core::Sliding sliding =
      XLAC_TRY(getSliding(node, getShape(input), weights.drop_back(2)));
  return fromChannelsLast(node, node.conv(input, filter, sliding, groups));
}

static Outputs lowerConv(Node &node) {
  return buildConv(node, node.getInput(1));
}

static Outputs lowerFusedConv(Node &node) {
  if (node.getInt("num_host_args") != 0)
    return node.refuse("does not support num_host_args = {0}; it takes 0",
                       node.getInt("num_host_args"));
  XLAC_TRY(node.checkStatedTypes("TArgs", node.getInputs("args")));
  return applyFusedOps(node, XLAC_TRY(lowerConv(node)).front(),
                       isChannelsFirst(node) ? 1 : 3);
}

static Outputs lowerDepthwiseConv(Node &node) {
  Value filter = node.getInput(1);
  ArrayRef<int64_t> weights = getShape(filter);
  int64_t channels = getShape(node.getInput(0))[isChannelsFirst(node) ? 1 : 3];
  if (channels != weights[2])
    return node.refuse("has {0} input channels, but its filter {1} takes {2}",
                       channels, filter, weights[2]);
  return buildConv(node, node.reshape(filter, {weights[0], weights[1], 1,
                                               channels * weights[3]}));
}

/// Pools runs of channels, which TensorFlow allows only on their own.
static Outputs buildChannelMaxPool(Node &node, Value input,
                                   ArrayRef<int64_t> window) {
  Shape shape(getShape(input)),
      strides = XLAC_TRY(getPerDimension(node, "strides", getRank(input)));
  if (llvm::count(window, 1) != getRank(input) - 1 ||
      ArrayRef(strides) != window || shape.back() % window.back() != 0 ||
      node.getString("padding") == "EXPLICIT")
    return node.refuse("pools channels only in equal runs, without overlap, "
                       "padding or spatial pooling");
  shape.back() /= window.back();
  shape.push_back(window.back());
  return fromChannelsLast(
      node,
      node.reduce(Combiner::Max, node.reshape(input, shape), getRank(input)));
}

/// TensorFlow's kernel for images starts each window at the least finite number
/// and keeps what is greater, so it never gives NaN or negative infinity.
static Value raiseToLeastFinite(Expr x) {
  Expr least = x.splat(-getLargestFinite(x));
  return select(x > least, x, least);
}

static Outputs lowerMaxPool(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  Shape whole = XLAC_TRY(getPerDimension(node, "ksize", getRank(input)));
  if (whole.back() != 1)
    return buildChannelMaxPool(node, input, whole);
  Shape window = XLAC_TRY(getSpatial(node, "ksize", getRank(input)));
  core::Sliding sliding = XLAC_TRY(getSliding(node, getShape(input), window));
  for (auto [taps, low, high] :
       llvm::zip_equal(window, sliding.low, sliding.high))
    if (std::max(low, high) >= taps)
      return node.refuse("needs padding smaller than its window {0}", window);
  if (getRank(input) == 4 && isFloat(getDType(input)))
    input = raiseToLeastFinite({node, input});
  return fromChannelsLast(node,
                          node.window(Combiner::Max, input, window, sliding));
}

/// Padding does not count, so the divisor is the same pooling of ones.
static Outputs lowerAvgPool(Node &node) {
  Value input = toChannelsLast(node, node.getInput(0));
  Shape window = XLAC_TRY(getSpatial(node, "ksize", getRank(input)));
  core::Sliding sliding = XLAC_TRY(getSliding(node, getShape(input), window));
  Value sums = node.window(Combiner::Sum, node.widen(input), window, sliding);

  Shape plane(getShape(input));
  plane.front() = plane.back() = 1;
  Value counts = node.window(
      Combiner::Sum, node.splat(getDType(sums), plane, 1), window, sliding);
  Value means = node.div(sums, node.broadcastTo(counts, getShape(sums)));
  return fromChannelsLast(node, node.convert(means, getDType(input)));
}

void legalize::registerWindowOps(OpRegistry &ops) {
  StringRef planar = "data_format: (NHWC NCHW) = NHWC, ";
  StringRef solid = "data_format: (NDHWC NCDHW) = NDHWC, ";
  StringRef padding = "padding: (SAME VALID)";
  StringRef anyPadding =
      "padding: (SAME VALID EXPLICIT), explicit_paddings: ints =";
  StringRef conv = "strides: ints, dilations?: ints, ";
  StringRef pool = "ksize: ints, strides: ints, ";

  ops.add("Conv2D", "input: T[4], filter: T[4]",
          "T: {float i32}, use_cudnn_on_gpu?: bool, " + conv + planar +
              anyPadding,
          lowerConv);
  ops.add("_FusedConv2D", "input: T[4], filter: T[4], args: T...",
          "T: {float}, TArgs?: types, num_host_args: int = 0, "
          "use_cudnn_on_gpu?: bool, filter_format?: (HWIO), " +
              conv + planar + anyPadding + ", " + fusedOpsAttrs,
          lowerFusedConv);
  ops.add("Conv3D", "input: T[5], filter: T[5]",
          "T: {float}, " + conv + solid + padding, lowerConv);
  ops.add("DepthwiseConv2dNative", "input: T[4], filter: T[4]",
          "T: {float}, " + conv + planar + anyPadding, lowerDepthwiseConv);

  ops.add("MaxPool", "input: T[4]", "T: {real}, " + pool + planar + anyPadding,
          lowerMaxPool);
  ops.add("MaxPoolV2",
          "input: T[4], const ksize: {i32}[1], const strides: {i32}[1]",
          "T: {real}, " + planar + padding, lowerMaxPool);
  ops.add("MaxPool3D", "input: T[5]", "T: {float}, " + pool + solid + padding,
          lowerMaxPool);
  ops.add("AvgPool", "value: T[4]", "T: {float}, " + pool + planar + padding,
          lowerAvgPool);
  ops.add("AvgPool3D", "input: T[5]", "T: {float}, " + pool + solid + padding,
          lowerAvgPool);
}
