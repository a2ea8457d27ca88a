//===- TransposedConv.cpp - Transposed convolution ------------------------===//

#include "Builders/TransposedConv.h"
#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// `input_sizes` with the channels last. For images it may also be just the
/// height and the width.
static FailureOr<Dims> getResultShape(Node &node, Value input, Value filter) {
  Dims sizes = node.getSizes("input_sizes");
  Size batch = node.getDim(input, 0);
  Size channels = node.getDims(filter).dropBack().back();
  if (getRank(input) == 4 && sizes.size() == 2) {
    sizes = {batch, sizes[0], sizes[1], channels};
  } else {
    XLAC_TRY(node.checkPerDimension("input_sizes", sizes,
                                    node.getInput("out_backprop")));
    sizes = toChannelsLast(node, sizes);
  }
  if (!node.requireEqual(sizes.back(), channels))
    return node.refuse(
        "has {0} channels in 'input_sizes', but its filter {1} gives {2}",
        sizes.back(), filter, channels);
  XLAC_TRY(node.checkShape(sizes));
  return node.resolve(sizes);
}

static Outputs lowerTransposedConv(Node &node) {
  Value filter = node.getInput("filter");
  Value input = toChannelsLast(node, node.getInput("out_backprop"));
  Dims shape = XLAC_TRY(getResultShape(node, input, filter));
  Dims weights = node.getDims(filter);
  Window window = XLAC_TRY(getWindow(node, shape, weights.dropBack(2)));
  Dims expected = window.getResultDims(shape.front(), weights.back());
  if (!node.requireEqual(node.getDims(input), expected))
    return node.refuse(
        "needs an 'out_backprop' of shape {0}, channels last, but has {1}",
        expected, node.getDims(input));

  shape = node.resolve(shape);
  if (shape.getCount() == 0 || node.getCount(input) == 0)
    return fromChannelsLast(node, node.splat(getDType(input), shape, 0));
  return fromChannelsLast(
      node, XLAC_TRY(convolveTransposed(node, input, filter, shape, window)));
}

void legalize::registerTransposedConvOps(OpRegistry &ops) {
  ops.addSized(
      "Conv2DBackpropInput",
      "sizes input_sizes: {i32}[1], filter: T[4], out_backprop: T[4]",
      "T: {float i32}, use_cudnn_on_gpu?: bool, strides: ints, dilations?: "
      "ints, data_format: (NHWC NCHW) = NHWC, padding: (SAME VALID "
      "EXPLICIT), explicit_paddings: ints =",
      lowerTransposedConv);
  ops.addSized("Conv3DBackpropInputV2",
               "sizes input_sizes: Tshape[1], filter: T[5], out_backprop: T[5]",
               "T: {float}, Tshape: {index}, strides: ints, dilations?: ints, "
               "data_format: (NDHWC NCDHW) = NDHWC, padding: (SAME VALID)",
               lowerTransposedConv);
}
