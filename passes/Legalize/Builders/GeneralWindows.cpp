//===- GeneralWindows.cpp - XLA's windows over all dimensions -------------===//

#include "GeneralWindows.h"

#include "Windows.h"

#include "xlac/Reference/Evaluate.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Up to this many taps are computed in one kernel, and more in a loop.
static constexpr int64_t maxUnrolledTaps = 32;

static FailureOr<Dims> countPositions(Node &node, Value input,
                                      const GeneralWindow &window) {
  Dims shape = node.getDims(input);
  for (auto [axis, size] : llvm::enumerate(shape)) {
    Size spaced = addGaps(size, window.spacings[axis] - 1);
    size = countWindows(
        window.margins.low[axis] + spaced + window.margins.high[axis],
        window.taps[axis], window.strides[axis], window.dilations[axis]);
  }
  XLAC_TRY(node.checkShape(shape));
  return node.resolve(shape);
}

/// The axes along which the window does anything.
static Shape findActiveAxes(const GeneralWindow &window) {
  return llvm::filter_to_vector<4>(
      getSequence(std::ssize(window.taps)), [&](int64_t axis) {
        return window.taps[axis] != 1 || window.strides[axis] != 1 ||
               window.spacings[axis] != 1 || window.margins.low[axis] != 0 ||
               window.margins.high[axis] != 0;
      });
}

//===----------------------------------------------------------------------===//
// One tap at a time
//===----------------------------------------------------------------------===//

using TapFolder =
    function_ref<FailureOr<Values>(ArrayRef<Value> soFar, ArrayRef<Value> tap)>;

/// Folds the taps of the window in row-major order. Each tap is an element of
/// each of `inputs`, or of its `padding`, at each of `positions`. The results
/// start as the padding.
static FailureOr<Values> foldTaps(Node &node, Values inputs,
                                  ArrayRef<Value> padding,
                                  const GeneralWindow &window,
                                  const Dims &positions, TapFolder fold) {
  Shape gaps = window.spacings;
  for (int64_t &gap : gaps)
    --gap;
  Values results;
  for (auto [input, value] : llvm::zip_equal(inputs, padding)) {
    input = XLAC_TRY(padForWindows(node, input, value, window.margins, gaps));
    results.push_back(node.broadcastTo(value, positions));
  }
  if (positions.getCount() == 0)
    return results;
  XLAC_TRY(node.checkShape(window.taps));

  auto addTap = [&](Size number, ArrayRef<Value> soFar) {
    Dims starts = window.taps;
    for (size_t axis : llvm::reverse(llvm::seq(starts.size()))) {
      starts[axis] =
          floorMod(number, window.taps[axis]) * window.dilations[axis];
      number = floorDiv(number, window.taps[axis]);
    }
    return fold(soFar, llvm::map_to_vector(inputs, [&](Value input) {
                  return node.slice(input, starts, positions, window.strides);
                }));
  };
  Size count = window.taps.getCount();
  if (!count.isFixed() || count.getFixed() > maxUnrolledTaps)
    return node.buildLoop(
        count, results, [&](Value index, ArrayRef<Value> all) {
          return addTap(node.evaluateSize(index).assume({0, unbounded}), all);
        });
  for (int64_t number : llvm::seq(count.getFixed()))
    results = XLAC_TRY(addTap(number, results));
  return results;
}

FailureOr<Value> legalize::findWinners(Node &node, Value input,
                                       const GeneralWindow &window,
                                       const ScalarFunction &keeps) {
  XLAC_TRY(keeps.checkResults(DType::Bool));
  Dims shape = node.getDims(input);
  DType type = llvm::isInt<32>(getNumElements(input)) ? DType::I32 : DType::I64;
  Value places = node.reshape(node.iota(type, shape.getCount(), 0), shape);
  auto compete = [&](ArrayRef<Value> best,
                     ArrayRef<Value> next) -> FailureOr<Values> {
    Expr stays(node, XLAC_TRY(keeps.apply({best[0], next[0]})).front());
    stays = stays & (Expr(node, best[1]) >= 0);
    stays = stays | (Expr(node, next[1]) < 0);
    return Values{node.select(stays, best[0], next[0]),
                  node.select(stays, best[1], next[1])};
  };
  Values none = {node.splat(getDType(input), {}, 0), node.splat(type, {}, -1)};
  Dims positions = XLAC_TRY(countPositions(node, input, window));
  return XLAC_TRY(
             foldTaps(node, {input, places}, none, window, positions, compete))
      .back();
}

//===----------------------------------------------------------------------===//
// Scans
//===----------------------------------------------------------------------===//

namespace {
/// A window as long as its axis, which at each position reaches one end of it.
/// That is how JAX writes a cumulative sum.
struct Scan {
  static std::optional<Scan> find(const Dims &shape,
                                  const GeneralWindow &window);
  int64_t axis;
  bool isReversed;
};
} // namespace

std::optional<Scan> Scan::find(const Dims &shape, const GeneralWindow &window) {
  Shape active = findActiveAxes(window);
  if (active.size() != 1)
    return std::nullopt;
  int64_t axis = active.front();
  Size low = window.margins.low[axis], high = window.margins.high[axis];
  if (window.taps[axis] != shape[axis] || window.strides[axis] != 1 ||
      window.dilations[axis] != 1 || window.spacings[axis] != 1 ||
      (low != 0 && high != 0) || low + high != shape[axis] - 1)
    return std::nullopt;
  return Scan{axis, /*isReversed=*/low == 0};
}

/// Each step doubles the run of elements that a position has combined.
static FailureOr<Values> scanByDoubling(const Reduction &reduction, Scan scan) {
  Node &node = reduction.node;
  Values current = reduction.inputs;
  Dims shape = node.getDims(current.front()), none(shape.size(), 0);
  for (int64_t step = 1; step < 2 * shape[scan.axis].getBound(); step *= 2) {
    Dims margin = none.with(scan.axis, step);
    Values moved;
    for (auto [values, first] : llvm::zip_equal(current, reduction.initial))
      moved.push_back(node.resize(
          node.sliceAxis(
              node.pad(values, first, scan.isReversed ? none : margin,
                       scan.isReversed ? margin : none),
              scan.axis, scan.isReversed ? step : 0, shape[scan.axis]),
          shape));
    current = XLAC_TRY(scan.isReversed ? reduction.combine(current, moved)
                                       : reduction.combine(moved, current));
  }
  return current;
}

static FailureOr<Values> buildScan(const Reduction &reduction, Scan scan) {
  Node &node = reduction.node;
  Value input = reduction.inputs.front();
  if (!reduction.combiner || getDType(input) == DType::Bool)
    return scanByDoubling(reduction, scan);
  auto orient = [&](Value x) {
    return scan.isReversed ? reverseAxes(node, x, scan.axis) : x;
  };
  return Values{reduction.addInitial(
      orient(node.scan(*reduction.combiner, orient(input), scan.axis)))};
}

//===----------------------------------------------------------------------===//
// Pooling
//===----------------------------------------------------------------------===//

/// The sum, minimum or maximum of windows with neighbouring taps along the
/// `spatial` axes, which are up to three neighbours.
static Value poolAlong(Node &node, Combiner combiner, Value input,
                       ArrayRef<int64_t> spatial, const Window &window) {
  // The channels are what a kernel takes in vectors, so an image that has them
  // first is transposed. Where layers follow each other, that cancels.
  int64_t rank = getRank(input), first = spatial.front();
  Shape order = getSequence(rank);
  if (spatial.back() == rank - 1 && first >= 2) {
    --first;
    std::rotate(order.begin() + first, order.begin() + first + 1, order.end());
  }
  input = node.transpose(input, order);
  Dims shape = node.getDims(input), batch = shape.takeFront(first),
       channels = shape.dropFront(first + spatial.size());
  Dims plane = shape.dropFront(first).takeFront(spatial.size());
  input = node.reshape(
      input, Dims(batch.getCount()).join(plane).join(channels.getCount()));
  Value result = node.reshape(pool(node, combiner, input, window),
                              batch.join(window.positions).join(channels));
  return node.transpose(result, invertPermutationVector(order));
}

/// A box is the product of its sides, so the axes can be pooled in runs.
static FailureOr<Value> buildPooling(const Reduction &reduction,
                                     const GeneralWindow &window,
                                     const Dims &positions) {
  constexpr size_t maxSpatialRank = 3;
  Node &node = reduction.node;
  Combiner combiner = *reduction.combiner;
  Value input = reduction.inputs.front();
  if (combiner == Combiner::Sum)
    input = node.widen(input);

  // A core.window has its own padding, unless that cuts or is all of a window.
  Margins own = window.margins, first = own;
  Shape gaps;
  for (auto [axis, taps] : llvm::enumerate(window.taps)) {
    bool fits =
        llvm::all_of(Dims{own.low[axis], own.high[axis]}, [&](Size pad) {
          return isAtMost(0, pad) && isAtMost(pad, taps - 1);
        });
    Margins &none = fits ? first : own;
    none.low[axis] = none.high[axis] = 0;
    gaps.push_back(window.spacings[axis] - 1);
  }
  Value identity = node.constant(getIdentityElement(combiner, getDType(input)));
  input = XLAC_TRY(padForWindows(node, input, identity, first, gaps));

  Shape active = findActiveAxes(window);
  for (ArrayRef<int64_t> rest = active; !rest.empty();) {
    size_t count = 1;
    while (count < std::min(rest.size(), maxSpatialRank) &&
           rest[count] == rest[count - 1] + 1)
      ++count;
    ArrayRef<int64_t> axes = rest.take_front(count);
    Window part = Window::plain(window.taps.pick(axes), positions.pick(axes));
    part.strides = Dims(window.strides).pick(axes).getBounds();
    part.low = own.low.pick(axes);
    part.high = own.high.pick(axes);
    input = poolAlong(node, combiner, input, axes, part);
    rest = rest.drop_front(count);
  }
  return node.convert(reduction.addInitial(input),
                      getDType(reduction.inputs.front()));
}

FailureOr<Values> legalize::reduceWindows(const Reduction &reduction,
                                          const GeneralWindow &window) {
  Node &node = reduction.node;
  Value input = reduction.inputs.front();
  Dims positions = XLAC_TRY(countPositions(node, input, window));
  bool isEmpty = positions.getCount() == 0 || node.getCount(input) == 0;
  if (std::optional<Scan> scan = Scan::find(node.getDims(input), window);
      scan && !isEmpty)
    return buildScan(reduction, *scan);
  if (reduction.combiner && reduction.combiner != Combiner::Product &&
      !isEmpty && getDType(input) != DType::Bool && window.taps.isFixed() &&
      llvm::count(window.dilations, 1) == getRank(input))
    return Values{XLAC_TRY(buildPooling(reduction, window, positions))};
  if (!reduction.combiner)
    return foldTaps(node, reduction.inputs, reduction.initial, window,
                    positions, [&](ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
                      return reduction.combine(lhs, rhs);
                    });

  // The initial value counts once, however much padding there is.
  Combiner combiner = *reduction.combiner;
  Value wide = node.widen(input);
  Value identity = node.constant(getIdentityElement(combiner, getDType(wide)));
  Values results = XLAC_TRY(foldTaps(
      node, {wide}, identity, window, positions,
      [&](ArrayRef<Value> lhs, ArrayRef<Value> rhs) {
        return Values{node.binary(toBinaryKind(combiner), lhs[0], rhs[0])};
      }));
  return Values{
      node.convert(reduction.addInitial(results.front()), getDType(input))};
}
