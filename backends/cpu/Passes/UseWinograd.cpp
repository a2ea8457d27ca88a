//===- UseWinograd.cpp - Picks the convolutions to transform --------------===//

#include "Layouts.h"

#include "xlac/Analysis/Weights.h"
#include "xlac/Analysis/Widening.h"
#include "xlac/Backends/Common/Repacking.h"
#include "xlac/Backends/Cpu/Passes.h"
#include "xlac/Backends/Cpu/Target.h"
#include "xlac/Backends/Cpu/TileModel.h"
#include "xlac/Dialect/Core/CoreBuilder.h"
#include "xlac/Passes/Simplify/Folding.h"
#include "xlac/Reference/Evaluate.h"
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

/// Whether `use` is the filter of a convolution that could take it transformed.
static bool isFilter(OpOperand &use) {
  auto conv = dyn_cast<ConvOp>(use.getOwner());
  return conv && &use == &conv.getFilterMutable() && conv.getGroups() == 1 &&
         getNumElements(conv.getStrides()) == 1 &&
         getNumElements(conv.getDilations()) == 1 &&
         (getDType(use.get()) == DType::F32 ||
          getDType(use.get()) == DType::F64);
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
static bool mayTransform(Value filter, bool isFastMath) {
  if (isFastMath)
    return true;
  Tensor weights = evaluateConstant(filter);
  // Rounding on request has made integers and a few zeros of trained weights.
  constexpr int64_t weightsPerZero = 8;
  Operation *op = filter.getDefiningOp();
  if ((getWeightsType(op) || getPrecision(op) == Precision::Int8) &&
      !getConstant(filter) && getDType(filter) == DType::F32)
    return llvm::count(weights.getElements<float>(), 0) * weightsPerZero <
           weights.getNumElements();
  return !mayGiveExactSums(weights) && hasEvenTaps(weights);
}

/// Builds the transform of `filter` as ops that run with the model.
static Value buildTransform(CoreBuilder &b, Value filter,
                            ArrayRef<int64_t> points) {
  ArrayRef<int64_t> shape = getShape(filter), taps = shape.drop_back(2);
  int64_t count = getNumElements(taps);
  // The transform is linear, so that of a unit matrix is its matrix.
  Shape unitShape(taps);
  unitShape.append({1, count});
  Tensor unit = Tensor::allocate(DType::F64, unitShape);
  for (int64_t tap : llvm::seq(count))
    unit.getMutableElements<double>()[tap * (count + 1)] = 1;
  Tensor matrix = convert(toWinograd(unit, points), getDType(filter))
                      .reshape({getNumElements(points), count});
  Shape result(points);
  result.append(shape.end() - 2, shape.end());
  Value pairs = b.reshape(filter, {count, getNumElements(shape.take_back(2))});
  return b.reshape(b.dot(b.constant(matrix), pairs), result);
}

/// The cycles that those ops take, with the packing of their result.
static double estimateTransformCycles(Value filter, ArrayRef<int64_t> points,
                                      TargetAttr target) {
  ArrayRef<int64_t> shape = getShape(filter);
  return estimateCycles(
      ContractionShape{.rows = getNumElements(points),
                       .columns = getNumElements(shape.take_back(2)),
                       .depth = getNumElements(shape.drop_back(2)),
                       .type = getDType(filter),
                       .lhsType = getDType(filter),
                       .rhsType = getDType(filter)},
      target);
}

static SmallVector<Choice> getChoices(Value filter, bool isFastMath,
                                      TargetAttr target) {
  SmallVector<Choice> choices(1);
  ArrayRef<int64_t> taps = getShape(filter).drop_back(2);
  bool isNarrow = !getConstant(filter);
  for (const Shape &points : getAllPoints(taps, isFastMath)) {
    double direct = 0, transformed = 0;
    for (Operation *user : filter.getUsers()) {
      direct += estimateCycles(ContractionShape::of(user), target);
      transformed +=
          estimateCycles(WinogradShape(cast<ConvOp>(user), points), target);
    }
    int64_t addedBytes = getByteSize(filter) / getNumElements(taps) *
                         (getNumElements(points) - getNumElements(taps));
    if (isNarrow)
      transformed += estimateTransformCycles(filter, points, target);
    if (direct - transformed >= std::max(leastShare * direct, leastCycles))
      choices.push_back(
          {points, direct - transformed, isNarrow ? 0 : addedBytes});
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
  llvm::MapVector<Value, SmallVector<Choice>> filters;
  getOperation().walk([&](TensorOpInterface op) {
    Value value = op->getResult(0);
    bool isStored = isa<ConstantOp>(op) && !isGenerator(op);
    if (isStored)
      bytes += getByteSize(value);
    if (!value.use_empty() && llvm::all_of(value.getUses(), isFilter) &&
        (isStored || isWidening(op)))
      filters[value] = getChoices(value, isFastMath, target);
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
    auto constant = filter.getDefiningOp<ConstantOp>();
    Shape points = choose(choices, price).points;
    if (constant)
      points = shared.choose(toTensor(constant.getValue()), points);
    // The shared choice may be for the same bytes in another shape.
    if (points.empty() ||
        !llvm::is_contained(
            getAllPoints(getShape(filter).drop_back(2), isFastMath), points) ||
        (choices.size() == 1 && !mayTransform(filter, isFastMath)))
      continue;
    LDBG() << filter.getLoc() << " gets the points "
           << llvm::interleaved_array(points);
    auto users = llvm::to_vector(filter.getUsers());
    OpBuilder builder(filter.getContext());
    builder.setInsertionPointAfterValue(filter);
    CoreBuilder b(builder, filter.getLoc());
    Value transformed =
        constant ? b.constant(toWinograd(toTensor(constant.getValue()), points))
                 : buildTransform(b, filter, points);
    for (Operation *user : users) {
      builder.setInsertionPoint(user);
      cast<ConvOp>(user).getFilterMutable().assign(FromWinogradOp::create(
          builder, user->getLoc(), filter.getType(), transformed));
    }
    if (constant) {
      holders.releaseIfUnused(constant);
      constant.erase();
    }
    ++numFilters;
  }
}
