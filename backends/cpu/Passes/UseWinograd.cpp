//===- UseWinograd.cpp - Picks the convolutions to transform --------------===//

#include "Layouts.h"

#include "xlac/Analysis/Weights.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cpu/Target.h"
#include "xlac/Backends/Cpu/TileModel.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/FastMath.h"
#include "xlac/Support/Winograd.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/DebugLog.h"
#include "llvm/Support/InterleavedRange.h"

#define DEBUG_TYPE "use-winograd"

namespace xlac::cpu {
#define GEN_PASS_DEF_USEWINOGRAD
#include "xlac/Backends/Cpu/Passes.h.inc"
} // namespace xlac::cpu

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

/// A kernel is emitted with every point unrolled.
static constexpr int64_t maxPoints = 64;
/// A gain of less than this share, or of fewer cycles, is not worth the digits.
static constexpr double leastShare = 0.15, leastCycles = 20000;
/// How much the weights of a model may grow.
static constexpr double maxGrowth = 0.45;

namespace {
/// One way to transform a filter.
struct Choice {
  /// Empty for leaving it alone.
  Shape points;
  double savedCycles = 0;
  int64_t addedBytes = 0;
};

struct UseWinograd : cpu::impl::UseWinogradBase<UseWinograd> {
  using UseWinogradBase::UseWinogradBase;
  void runOnOperation() override;
};
} // namespace

/// The filter of `op`, if that is a convolution that could use it transformed.
static ConstantOp getFilter(Operation *op) {
  auto conv = dyn_cast<ConvOp>(op);
  if (!conv || conv.getGroups() != 1 ||
      getNumElements(conv.getStrides()) != 1 ||
      getNumElements(conv.getDilations()) != 1 ||
      conv.getInput() == conv.getFilter() ||
      (getDType(conv) != DType::F32 && getDType(conv) != DType::F64))
    return nullptr;
  auto filter = conv.getFilter().getDefiningOp<ConstantOp>();
  return filter && !isa<SplatElementsAttr>(filter.getValue()) ? filter
                                                              : nullptr;
}

/// Every combination of points that the dimensions of `taps` allow.
static SmallVector<Shape> getAllPoints(ArrayRef<int64_t> taps,
                                       bool isFastMath) {
  SmallVector<Shape> all(1);
  for (int64_t size : taps) {
    SmallVector<Shape> longer;
    for (const Shape &start : all)
      for (int64_t points = 1; points * getNumElements(start) <= maxPoints;
           ++points)
        if (Winograd::exists(points, size) &&
            (isFastMath || Winograd::staysInWindow(points, size)))
          longer.emplace_back(start).push_back(points);
    all = std::move(longer);
  }
  return all;
}

/// Even within a window, the transforms round and cancel.
static bool mayTransform(ConstantOp filter, bool isFastMath) {
  if (isFastMath)
    return true;
  Tensor weights = toTensor(filter.getValue());
  return !mayGiveExactSums(weights) && hasEvenTaps(weights);
}

static SmallVector<Choice> getChoices(ConstantOp filter, bool isFastMath,
                                      TargetAttr target) {
  SmallVector<Choice> choices(1);
  ArrayRef<int64_t> taps = getShape(filter).drop_back(2);
  for (const Shape &points : getAllPoints(taps, isFastMath)) {
    double direct = 0, transformed = 0;
    for (Operation *user : filter->getUsers()) {
      direct += estimateCycles(ContractionShape::of(user), target);
      transformed +=
          estimateCycles(WinogradShape(cast<ConvOp>(user), points), target);
    }
    if (direct - transformed >= std::max(leastShare * direct, leastCycles))
      choices.push_back({points, direct - transformed,
                         getByteSize(filter) / getNumElements(taps) *
                             (getNumElements(points) - getNumElements(taps))});
  }
  if (choices.size() > 1 && !mayTransform(filter, isFastMath))
    choices.truncate(1);
  return choices;
}

/// The choice that gains most, if a byte is worth `price` cycles.
static const Choice &choose(ArrayRef<Choice> choices, double price) {
  return *llvm::max_element(choices, [&](const Choice &lhs, const Choice &rhs) {
    return lhs.savedCycles - price * lhs.addedBytes <
           rhs.savedCycles - price * rhs.addedBytes;
  });
}

void UseWinograd::runOnOperation() {
  auto target = getTargetOf(getOperation());
  bool isFastMath = allowsFastMath(getOperation());
  int64_t bytes = 0;
  llvm::MapVector<ConstantOp, SmallVector<Choice>> filters;
  getOperation().walk([&](ConstantOp constant) {
    if (!isa<SplatElementsAttr>(constant.getValue()))
      bytes += getByteSize(constant);
    if (!constant->use_empty() &&
        llvm::all_of(constant->getUsers(), [&](Operation *user) {
          return getFilter(user) == constant;
        }))
      filters[constant] = getChoices(constant, isFastMath, target);
  });

  // Raise the price of a byte until the weights fit.
  auto getAddedBytes = [&](double price) {
    int64_t added = 0;
    for (auto &[filter, choices] : filters)
      added += choose(choices, price).addedBytes;
    return added;
  };
  double price = 0.01;
  while (getAddedBytes(price) > std::max<double>(freeBytes, maxGrowth * bytes))
    price *= 1.25;

  BlobHolders holders(getOperation());
  LayoutChoices shared(getOperation(), "winograd");
  for (auto &[filter, choices] : filters) {
    Shape points = shared.choose(*filter->user_begin(), filter,
                                 choose(choices, price).points);
    // The shared choice may be that of another filter under the same name.
    if (points.empty() ||
        (choices.size() == 1 && !mayTransform(filter, isFastMath)))
      continue;
    LDBG() << filter.getLoc() << " gets the points "
           << llvm::interleaved_array(points);
    OpBuilder builder(filter);
    Value transformed =
        CoreBuilder(builder, filter.getLoc())
            .constant(toWinograd(toTensor(filter.getValue()), points));
    for (Operation *user : llvm::to_vector(filter->getUsers())) {
      builder.setInsertionPoint(user);
      cast<ConvOp>(user).getFilterMutable().assign(FromWinogradOp::create(
          builder, user->getLoc(), filter.getType(), transformed));
    }
    holders.releaseIfUnused(filter);
    filter.erase();
    ++numFilters;
  }
}
