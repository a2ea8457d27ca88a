//===- TransposedConv.cpp - Transposed convolution, by phases -------------===//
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

#include "TransposedConv.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// One spatial dimension. Only one of stride and dilation exceeds 1, and the
/// stride only if the taps are fixed.
struct Axis {
  Size taps;
  int64_t stride, dilation;
  /// The cells that the result may overlap.
  int64_t firstCell;
  Size numCells;
};

/// Consecutive phases of one dimension that have equally many taps.
struct PhaseGroup {
  int64_t first, count;
  Size taps;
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
  FailureOr<Value> buildPhases(SmallVector<PhaseGroup, 3> chosen) const;
  /// The same once every dimension has its group.
  FailureOr<Value> buildGroup(ArrayRef<PhaseGroup> groups) const;
  /// The groups' taps in reverse, with their phases as output channels.
  Value sliceFilter(ArrayRef<PhaseGroup> groups) const;
};
} // namespace

Value TransposedConv::sliceFilter(ArrayRef<PhaseGroup> groups) const {
  size_t rank = axes.size();
  Dims sizes = node.getDims(filter), starts(sizes.size(), 0);
  Shape strides(sizes.size(), 1);
  for (auto [dim, group] : llvm::enumerate(groups)) {
    starts[dim] = group.taps - 1;
    sizes[dim] = group.taps;
    strides[dim] = -1;
    starts[rank + 1 + dim] = group.first;
    sizes[rank + 1 + dim] = group.count;
  }
  return node.reshape(
      node.slice(filter, starts, sizes, strides),
      sizes.takeFront(rank + 1).join(sizes.dropFront(rank + 1).getCount()));
}

FailureOr<Value> TransposedConv::buildGroup(ArrayRef<PhaseGroup> groups) const {
  Dims taps, cells, phases;
  for (auto [axis, group] : llvm::zip_equal(axes, groups)) {
    taps.push_back(group.taps);
    cells.push_back(axis.numCells);
    phases.push_back(group.count);
  }
  Dims sizes = node.getDims(input), starts(sizes.size(), 0);
  Dims shape = sizes.takeFront(1).join(cells).join(phases).join(
      node.getDims(filter).back());

  // The cells read a range of the input that may end within it or beyond it.
  Window window = Window::plain(taps, cells);
  for (auto [dim, axis] : llvm::enumerate(axes)) {
    window.dilations[dim] = axis.dilation;
    Size begin = axis.firstCell - window.getReach(dim);
    Size end = axis.firstCell + axis.numCells, length = sizes[dim + 1];
    Size start = maximum(begin, 0), stop = minimum(end, length);
    if (taps[dim] == 0 || isAtMost(stop, start))
      return node.splat(getDType(input), shape, 0);
    starts[dim + 1] = start;
    sizes[dim + 1] = maximum(stop - start, 0);
    window.low[dim] = maximum(-begin, 0);
    window.high[dim] = maximum(end - length, 0);
  }
  Value read = node.slice(input, starts, sizes, Shape(sizes.size(), 1));
  return node.reshape(
      XLAC_TRY(convolve(node, read, sliceFilter(groups), window)), shape);
}

FailureOr<Value>
TransposedConv::buildPhases(SmallVector<PhaseGroup, 3> chosen) const {
  size_t dim = chosen.size();
  if (dim == axes.size())
    return buildGroup(chosen);
  const Axis &axis = axes[dim];
  Size taps = floorDiv(axis.taps, axis.stride);
  int64_t longer = floorMod(axis.taps, axis.stride).getFixed();
  Values parts;
  for (PhaseGroup group : {PhaseGroup{0, longer, taps + 1},
                           PhaseGroup{longer, axis.stride - longer, taps}}) {
    if (group.count == 0)
      continue;
    chosen.push_back(group);
    parts.push_back(XLAC_TRY(buildPhases(chosen)));
    chosen.pop_back();
  }
  return node.concat(parts, 1 + axes.size() + dim);
}

/// From [spatial..., C, F] to [taps..., F, phases..., C].
static FailureOr<Value> splitFilter(Node &node, Value filter,
                                    ArrayRef<Axis> axes) {
  int64_t rank = std::ssize(axes);
  Dims split, none(rank + 2, 0), high = none;
  Shape order(2 * rank + 2);
  for (auto [dim, axis] : llvm::enumerate(axes)) {
    Size taps = ceilDiv(axis.taps, axis.stride);
    high[dim] = taps * axis.stride - axis.taps;
    split.append({taps, axis.stride});
    order[dim] = 2 * dim;
    order[rank + 1 + dim] = 2 * dim + 1;
  }
  split.append(node.getDims(filter).takeBack(2));
  order[rank] = 2 * rank + 1;
  order.back() = 2 * rank;
  XLAC_TRY(node.checkShape(split));
  Value padded =
      node.pad(filter, node.splat(getDType(filter), {}, 0), none, high);
  return node.transpose(node.reshape(padded, split), order);
}

FailureOr<Value> legalize::convolveTransposed(Node &node, Value input,
                                              Value filter, const Dims &shape,
                                              const Window &window) {
  int64_t rank = std::ssize(shape) - 2;
  SmallVector<Axis, 3> axes;
  Shape interior(rank + 2, 0), order = {0};
  Dims none(rank + 2, 0), starts = none, whole = shape;
  for (int64_t dim = 0; dim < rank; ++dim) {
    Size low = window.low[dim], end = low + shape[dim + 1];
    // All strides that leave the padded result at once are alike.
    int64_t stride =
        std::min(window.strides[dim], (end + window.high[dim]).getBound());
    Size taps = node.getDim(filter, dim);
    int64_t dilation = window.dilations[dim];
    // Phases need taps that are neighbours, and know how many. Zeros between
    // the taps would carry a NaN out of its window, so the zeros go between the
    // inputs instead.
    if (dilation > 1 || !taps.isFixed())
      interior[dim + 1] = std::exchange(stride, 1) - 1;
    int64_t firstCell = low.getRange().least / stride;
    Size numCells = ceilDiv(end, stride) - firstCell;
    axes.push_back({taps, stride, dilation, firstCell, numCells});
    starts[dim + 1] = low - firstCell * stride;
    whole[dim + 1] = numCells * stride;
    order.append({1 + dim, 1 + rank + dim});
  }
  order.push_back(2 * rank + 1);
  XLAC_TRY(node.checkShape(whole));
  XLAC_TRY(node.checkShape(whole.with(rank + 1, node.getDims(input).back())));

  input =
      node.pad(input, node.splat(getDType(input), {}, 0), none, none, interior);
  TransposedConv conv = {node, input, XLAC_TRY(splitFilter(node, filter, axes)),
                         axes};
  Value interleaved = node.reshape(
      node.transpose(XLAC_TRY(conv.buildPhases({})), order), whole);
  return node.slice(interleaved, starts, shape, Shape(rank + 2, 1));
}
