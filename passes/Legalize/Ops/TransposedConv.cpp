//===- TransposedConv.cpp - Transposed convolution ------------------------===//
//
// Along one dimension of stride s, write a position of the padded result as
// cell * s + phase. Then
//
//   result[cell, phase] = sum over t of input[cell - t] * filter[t * s + phase]
//
// which for each phase is a convolution of stride 1, without the zeros that
// spreading out the input would put in. Phases with equally many taps differ
// only in their weights, so they are the output channels of one convolution.
// The first (taps % s) phases have one tap more than the others, which makes at
// most two such groups in each dimension.
//
//===----------------------------------------------------------------------===//

#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// One spatial dimension. Only one of stride and dilation exceeds 1.
struct Axis {
  int64_t taps, stride, dilation;
  /// The cells that the result overlaps.
  int64_t firstCell, numCells;
};

/// Consecutive phases of one dimension that have equally many taps.
struct PhaseGroup {
  int64_t first, count, taps;
};

struct TransposedConv {
  Node &node;
  /// [N, spatial..., F]
  Value input;
  /// [taps..., F, phases..., C]
  Value filter;
  ArrayRef<Axis> axes;

  /// [N, cells..., phases..., C], for the `chosen` phases of the first
  /// dimensions and all phases of the others.
  Value buildPhases(SmallVector<PhaseGroup, 3> chosen) const;
  /// The same once every dimension has its group.
  Value buildGroup(ArrayRef<PhaseGroup> groups) const;
  /// The groups' taps in reverse, with their phases as output channels.
  Value sliceFilter(ArrayRef<PhaseGroup> groups) const;
};
} // namespace

Value TransposedConv::sliceFilter(ArrayRef<PhaseGroup> groups) const {
  size_t rank = axes.size();
  Shape sizes(getShape(filter)), starts(sizes.size(), 0),
      strides(sizes.size(), 1);
  for (auto [dim, group] : llvm::enumerate(groups)) {
    starts[dim] = group.taps - 1;
    sizes[dim] = group.taps;
    strides[dim] = -1;
    starts[rank + 1 + dim] = group.first;
    sizes[rank + 1 + dim] = group.count;
  }
  Shape merged(ArrayRef(sizes).take_front(rank + 1));
  merged.push_back(getNumElements(ArrayRef(sizes).drop_front(rank + 1)));
  return node.reshape(node.slice(filter, starts, sizes, strides), merged);
}

Value TransposedConv::buildGroup(ArrayRef<PhaseGroup> groups) const {
  Shape shape = {getShape(input).front()};
  for (const Axis &axis : axes)
    shape.push_back(axis.numCells);
  for (const PhaseGroup &group : groups)
    shape.push_back(group.count);
  shape.push_back(getShape(filter).back());

  // The cells read a range of the input that may end within it or beyond it.
  core::Sliding sliding = core::Sliding::plain(std::ssize(axes));
  Shape sizes(getShape(input)), starts(sizes.size(), 0);
  for (auto [dim, axis, group] : llvm::enumerate(axes, groups)) {
    int64_t begin = axis.firstCell - (group.taps - 1) * axis.dilation;
    int64_t end = axis.firstCell + axis.numCells;
    int64_t start = std::max<int64_t>(begin, 0),
            stop = std::min(end, sizes[dim + 1]);
    if (group.taps == 0 || start >= stop)
      return node.splat(getDType(input), shape, 0);
    starts[dim + 1] = start;
    sizes[dim + 1] = stop - start;
    sliding.dilations[dim] = axis.dilation;
    sliding.low[dim] = start - begin;
    sliding.high[dim] = end - stop;
  }
  Value read = node.slice(input, starts, sizes, Shape(sizes.size(), 1));
  return node.reshape(node.conv(read, sliceFilter(groups), sliding), shape);
}

Value TransposedConv::buildPhases(SmallVector<PhaseGroup, 3> chosen) const {
  size_t dim = chosen.size();
  if (dim == axes.size())
    return buildGroup(chosen);
  const Axis &axis = axes[dim];
  int64_t taps = axis.taps / axis.stride, longer = axis.taps % axis.stride;
  Values parts;
  for (PhaseGroup group : {PhaseGroup{0, longer, taps + 1},
                           PhaseGroup{longer, axis.stride - longer, taps}}) {
    if (group.count == 0)
      continue;
    chosen.push_back(group);
    parts.push_back(buildPhases(chosen));
    chosen.pop_back();
  }
  return node.concat(parts, 1 + axes.size() + dim);
}

/// From [spatial..., C, F] to [taps..., F, phases..., C].
static FailureOr<Value> splitFilter(Node &node, Value filter,
                                    ArrayRef<Axis> axes) {
  int64_t rank = std::ssize(axes);
  Shape split, none(rank + 2, 0), high = none, order(2 * rank + 2);
  for (auto [dim, axis] : llvm::enumerate(axes)) {
    int64_t taps = llvm::divideCeilSigned(axis.taps, axis.stride);
    high[dim] = taps * axis.stride - axis.taps;
    split.append({taps, axis.stride});
    order[dim] = 2 * dim;
    order[rank + 1 + dim] = 2 * dim + 1;
  }
  llvm::append_range(split, getShape(filter).take_back(2));
  order[rank] = 2 * rank + 1;
  order.back() = 2 * rank;
  XLAC_TRY(node.checkShape(split));
  Value padded =
      node.pad(filter, node.splat(getDType(filter), {}, 0), none, high);
  return node.transpose(node.reshape(padded, split), order);
}

/// The tensor of `shape` that a convolution with `sliding` takes to `input`.
static FailureOr<Value> buildTransposedConv(Node &node, Value input,
                                            Value filter,
                                            ArrayRef<int64_t> shape,
                                            const core::Sliding &sliding) {
  int64_t rank = std::ssize(shape) - 2;
  SmallVector<Axis, 3> axes;
  Shape interior(rank + 2, 0), starts = interior, whole(shape), order = {0};
  for (int64_t dim = 0; dim < rank; ++dim) {
    int64_t low = sliding.low[dim], end = low + shape[dim + 1];
    // All strides that leave the padded result at once are alike.
    int64_t stride = std::min(sliding.strides[dim], end + sliding.high[dim]);
    int64_t taps = getShape(filter)[dim], dilation = sliding.dilations[dim];
    // Phases need taps that are neighbours. Zeros between the taps would carry
    // a NaN out of its window, so the zeros go between the inputs instead.
    if (dilation > 1)
      interior[dim + 1] = std::exchange(stride, 1) - 1;
    int64_t numCells = llvm::divideCeilSigned(end, stride) - low / stride;
    axes.push_back({taps, stride, dilation, low / stride, numCells});
    starts[dim + 1] = low % stride;
    whole[dim + 1] = numCells * stride;
    order.append({1 + dim, 1 + rank + dim});
  }
  order.push_back(2 * rank + 1);
  XLAC_TRY(node.checkShape(whole));

  Shape none(rank + 2, 0), spread(whole);
  spread.back() = getShape(input).back();
  XLAC_TRY(node.checkShape(spread));
  input =
      node.pad(input, node.splat(getDType(input), {}, 0), none, none, interior);
  TransposedConv conv = {node, input, XLAC_TRY(splitFilter(node, filter, axes)),
                         axes};
  Value interleaved =
      node.reshape(node.transpose(conv.buildPhases({}), order), whole);
  return node.slice(interleaved, starts, shape, Shape(rank + 2, 1));
}

/// `input_sizes` with the channels last. For images it may also be just the
/// height and the width.
static FailureOr<Shape> getResultShape(Node &node, Value input, Value filter) {
  Shape sizes = node.getInts("input_sizes");
  int64_t rank = getRank(input);
  if (rank == 4 && sizes.size() == 2)
    sizes = {getShape(input).front(), sizes[0], sizes[1], getShape(filter)[2]};
  else if (failed(node.checkPerDimension("input_sizes", sizes,
                                         node.getInput("out_backprop"))))
    return failure();
  else if (isChannelsFirst(node))
    std::rotate(sizes.begin() + 1, sizes.begin() + 2, sizes.end());
  XLAC_TRY(node.checkShape(sizes));
  return sizes;
}

static Outputs lowerTransposedConv(Node &node) {
  Value filter = node.getInput("filter");
  Value input = toChannelsLast(node, node.getInput("out_backprop"));
  Shape shape = XLAC_TRY(getResultShape(node, input, filter));
  ArrayRef<int64_t> weights = getShape(filter), window = weights.drop_back(2);
  if (shape.back() != weights[window.size()])
    return node.refuse(
        "has {0} channels in 'input_sizes', but its filter {1} gives {2}",
        shape.back(), filter, weights[window.size()]);
  core::Sliding sliding = XLAC_TRY(getSliding(node, shape, window));
  Shape expected =
      core::inferSlidingShape(shape, window, sliding, weights.back());
  if (getShape(input) != ArrayRef(expected))
    return node.refuse(
        "needs an 'out_backprop' of shape {0}, channels last, but has {1}",
        expected, getShape(input));

  if (getNumElements(shape) == 0 || getNumElements(input) == 0)
    return fromChannelsLast(node, node.splat(getDType(input), shape, 0));
  return fromChannelsLast(
      node, XLAC_TRY(buildTransposedConv(node, input, filter, shape, sliding)));
}

void legalize::registerTransposedConvOps(OpRegistry &ops) {
  ops.add("Conv2DBackpropInput",
          "const input_sizes: {i32}[1], filter: T[4], out_backprop: T[4]",
          "T: {float i32}, use_cudnn_on_gpu?: bool, strides: ints, dilations?: "
          "ints, data_format: (NHWC NCHW) = NHWC, padding: (SAME VALID "
          "EXPLICIT), explicit_paddings: ints =",
          lowerTransposedConv);
  ops.add("Conv3DBackpropInputV2",
          "const input_sizes: Tshape[1], filter: T[5], out_backprop: T[5]",
          "T: {float}, Tshape: {index}, strides: ints, dilations?: ints, "
          "data_format: (NDHWC NCDHW) = NDHWC, padding: (SAME VALID)",
          lowerTransposedConv);
}
