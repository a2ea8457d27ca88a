//===- Spatial.cpp - Data formats, strides and padding --------------------===//

#include "Spatial.h"

#include "Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

bool legalize::isChannelsFirst(const Node &node) {
  return node.has("data_format") &&
         node.getString("data_format").starts_with("NC");
}

static Shape getChannelsLastOrder(const Node &node, int64_t rank) {
  Shape order = getSequence(rank);
  if (isChannelsFirst(node))
    std::rotate(order.begin() + 1, order.begin() + 2, order.end());
  return order;
}

Value legalize::toChannelsLast(Node &node, Value input) {
  return node.transpose(input, getChannelsLastOrder(node, getRank(input)));
}

Value legalize::fromChannelsLast(Node &node, Value input) {
  return node.transpose(input, invertPermutationVector(
                                   getChannelsLastOrder(node, getRank(input))));
}

Dims legalize::toChannelsLast(const Node &node, const Dims &list) {
  return list.pick(getChannelsLastOrder(node, std::ssize(list)));
}

FailureOr<Shape> legalize::getPerDimension(Node &node, StringRef name,
                                           int64_t rank) {
  Shape list = node.getInts(name);
  if (std::ssize(list) != rank || llvm::any_of(list, [](int64_t entry) {
        return entry < 1 || !llvm::isInt<32>(entry);
      }))
    return node.refuse(
        "needs {0} positive 32-bit numbers in '{1}', but has {2}", rank, name,
        list);
  return core::inferTransposeShape(list, getChannelsLastOrder(node, rank));
}

/// Drops the entries for the batch and the channels, which must be `neutral`.
static FailureOr<Shape> keepSpatial(Node &node, StringRef name,
                                    ArrayRef<int64_t> list, int64_t neutral) {
  if (list.front() != neutral || list.back() != neutral)
    return node.refuse(
        "needs {0} for the batch and the channels in '{1}', but has {2}",
        neutral, name, node.getInts(name));
  return Shape(list.drop_front().drop_back());
}

FailureOr<Shape> legalize::getSpatial(Node &node, StringRef name,
                                      int64_t rank) {
  return keepSpatial(node, name, XLAC_TRY(getPerDimension(node, name, rank)),
                     1);
}

Dims legalize::aroundSpatial(const Dims &amounts) {
  Dims all(amounts.size() + 2, 0);
  llvm::copy(amounts, all.begin() + 1);
  return all;
}

std::optional<Size> legalize::divideEvenly(Node &node, Size size, Size divisor,
                                           const Twine &what) {
  size = node.resolve(size);
  divisor = node.resolve(divisor);
  Size quotient = floorDiv(size, divisor);
  if (isAtMost(1, size))
    quotient = quotient.assume({1, unbounded});
  if (quotient.isFixed() || size == quotient * divisor)
    return node.requireEqual(size, quotient * divisor) ? std::optional(quotient)
                                                       : std::nullopt;
  Value rest = node.materialize(size - quotient * divisor);
  node.check(node.compare(Predicate::Eq, rest, node.materialize(0)),
             what + (divisor.isFixed()
                         ? " must be a multiple of " + divisor.format()
                         : " cannot be divided evenly"));
  return quotient;
}

static LogicalResult readExplicitPadding(Node &node, int64_t rank,
                                         Window &window) {
  StringRef name = "explicit_paddings";
  if (node.getString("padding") != "EXPLICIT") {
    if (node.has(name) && !node.getInts(name).empty())
      return node.refuse("has '{0}', but its padding is not EXPLICIT", name);
    return success();
  }
  Margins margins = XLAC_TRY(getMargins(node, name, rank));
  window.low = XLAC_TRY(keepSpatial(
      node, name, toChannelsLast(node, margins.low).getBounds(), 0));
  window.high = XLAC_TRY(keepSpatial(
      node, name, toChannelsLast(node, margins.high).getBounds(), 0));
  return success();
}

void legalize::padToSame(Window &window, size_t dim, Size size) {
  int64_t stride = window.strides[dim];
  window.positions[dim] = ceilDiv(size, stride);
  Size gap = (window.positions[dim] * stride - size).assume({0, stride - 1});
  Size total = maximum(window.getReach(dim) + 1 - stride + gap, 0);
  window.low[dim] = floorDiv(total, 2);
  window.high[dim] = ceilDiv(total, 2);
}

static LogicalResult countPositions(Node &node, Window &window, size_t dim,
                                    Size size) {
  int64_t stride = window.strides[dim];
  Size span = window.getReach(dim) + 1;
  Size padding = window.low[dim] + window.high[dim];
  // A window that is only a little too large gives an empty result.
  if (!node.requireAtMost(span - padding - 2 * stride + 1, size))
    return node.refuse("has a window that spans {0}, but the padded input has "
                       "only {1} in spatial dimension {2}",
                       span, size + padding, dim);
  Size room = node.resolve(size) + padding - span;
  window.positions[dim] = maximum(floorDiv(room, stride) + 1, 0);
  return success();
}

FailureOr<Window> legalize::getWindow(Node &node, const Dims &shape,
                                      const Dims &taps) {
  int64_t rank = std::ssize(shape);
  Window window = Window::plain(taps, Dims(taps.size(), 0));
  window.strides = XLAC_TRY(getSpatial(node, "strides", rank));
  for (StringRef name : {"dilations", "rates"})
    if (node.has(name))
      window.dilations = XLAC_TRY(getSpatial(node, name, rank));
  XLAC_TRY(readExplicitPadding(node, rank, window));

  for (auto [count, dilation] : llvm::zip_equal(taps, window.dilations))
    if (!node.requireAtMost(1, count) ||
        !isWithinLimits({count.getBound(), dilation}))
      return node.refuse("cannot slide a window of {0} with the dilations {1}",
                         taps, window.dilations);
  window.taps = node.resolve(taps);
  for (size_t dim : llvm::seq(taps.size())) {
    Size size = node.resolve(shape[dim + 1]);
    if (node.getString("padding") == "SAME")
      padToSame(window, dim, size);
    else
      XLAC_TRY(countPositions(node, window, dim, size));
  }
  return window;
}

FailureOr<Window> legalize::getPoolingWindow(Node &node, const Dims &shape) {
  StringRef name = node.has("ksize") ? "ksize" : "ksizes";
  return getWindow(node, shape,
                   XLAC_TRY(getSpatial(node, name, std::ssize(shape))));
}
