//===- Xla.cpp - What XLA's ops have in common ----------------------------===//

#include "Xla.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Shape legalize::joinAxes(std::initializer_list<ArrayRef<int64_t>> lists) {
  Shape joined;
  for (ArrayRef<int64_t> list : lists)
    llvm::append_range(joined, list);
  return joined;
}

Shape legalize::getOtherAxes(ArrayRef<int64_t> axes, int64_t rank) {
  return llvm::filter_to_vector<4>(getSequence(rank), [&](int64_t axis) {
    return !llvm::is_contained(axes, axis);
  });
}

LogicalResult legalize::checkAxes(Node &node, StringRef what,
                                  ArrayRef<int64_t> axes, int64_t rank) {
  if (std::ssize(getOtherAxes(axes, rank)) + std::ssize(axes) == rank)
    return success();
  return node.refuse("needs distinct axes in [0, {0}) as {1}, but has {2}",
                     rank, what, axes);
}

FailureOr<Shape> legalize::getPositiveInts(Node &node, StringRef name,
                                           int64_t rank) {
  Shape list = node.getInts(name);
  auto isValid = [](int64_t n) { return n > 0 && llvm::isInt<32>(n); };
  if (std::ssize(list) != rank || !llvm::all_of(list, isValid))
    return node.refuse("needs {0} positive number(s) in '{1}', but has {2}",
                       rank, name, list);
  return list;
}

FailureOr<Shape> legalize::getGaps(Node &node, StringRef name) {
  Shape gaps = node.getInts(name);
  if (!llvm::all_of(gaps, [](int64_t gap) { return llvm::isUInt<31>(gap); }))
    return node.refuse("needs amounts in [0, 2^31) in '{0}', but has {1}", name,
                       gaps);
  return gaps;
}

/// Keeps sums of amounts of padding from overflowing.
static LogicalResult checkAmounts(Node &node, const Dims &amounts) {
  for (Size amount : amounts)
    if (amount.isFixed() && !llvm::isInt<48>(amount.getFixed()))
      return node.refuse("cannot pad by {0} elements", amount);
  return success();
}

FailureOr<Margins> legalize::getSignedMargins(Node &node, int64_t rank) {
  Dims amounts = node.getSizes("padding");
  if (std::ssize(amounts) != 2 * rank)
    return node.refuse("needs {0} pair(s) in 'padding', but has {1}", rank,
                       amounts);
  XLAC_TRY(checkAmounts(node, amounts));
  Margins margins;
  for (auto [index, amount] : llvm::enumerate(amounts))
    (index % 2 ? margins.high : margins.low).push_back(amount);
  return margins;
}

Expr legalize::getMagnitudeBits(Expr x) {
  Expr bits = getBits(x);
  return bits & bits.splatSize(llvm::maxIntN(8 * getByteWidth(x.getDType())));
}

Expr legalize::toTotalOrder(Expr x) {
  if (!isFloat(x.getDType()))
    return x;
  Expr magnitude = getMagnitudeBits(x);
  return select(getBits(x) < 0, magnitude.apply(UnaryKind::Not), magnitude);
}

Size legalize::addGaps(Size size, int64_t gap) {
  return size + maximum(size - 1, 0) * gap;
}

FailureOr<Value> legalize::padOrCut(Node &node, Value input, Value value,
                                    const Margins &margins,
                                    ArrayRef<int64_t> interior) {
  XLAC_TRY(checkAmounts(node, margins.low.join(margins.high)));
  Dims low, high, padded, starts, sizes;
  for (auto [size, before, after, gap] : llvm::zip_equal(
           node.getDims(input), margins.low, margins.high, interior)) {
    Size spaced = addGaps(size, gap);
    low.push_back(maximum(before, 0));
    high.push_back(maximum(after, 0));
    padded.push_back(low.back() + spaced + high.back());
    starts.push_back(maximum(-before, 0));
    sizes.push_back(before + spaced + after);
  }
  for (const Dims &amounts : {low, high})
    for (Size amount : amounts)
      XLAC_TRY(node.checkShape(amount));
  XLAC_TRY(node.checkShape(padded));
  XLAC_TRY(node.checkShape(sizes));
  if (sizes.getCount() == 0)
    return node.splat(getDType(input), sizes, 0);
  if (padded != node.getDims(input))
    input = node.pad(input, value, low, high, interior);
  return node.slice(input, starts, sizes, Shape(sizes.size(), 1));
}

FailureOr<Value> legalize::padForWindows(Node &node, Value input, Value value,
                                         Margins margins,
                                         ArrayRef<int64_t> interior) {
  for (auto [size, before, after, gap] : llvm::zip_equal(
           node.getDims(input), margins.low, margins.high, interior))
    if (Size length = before + addGaps(size, gap); !isAtMost(0, length + after))
      after = maximum(length + after, 0) - length;
  return padOrCut(node, input, value, margins, interior);
}

Size legalize::countWindows(Size length, Size taps, int64_t stride,
                            int64_t dilation) {
  return maximum(floorDiv(length - (taps - 1) * dilation - 1, stride) + 1, 0);
}
