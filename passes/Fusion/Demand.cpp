//===- Demand.cpp - The part of a tensor that its readers need ------------===//

#include "Demand.h"

#include "xlac/Analysis/Indexing.h"

#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// The value outside of kernels that `size` is; null if a kernel computes it.
static Value findSource(Value size) {
  size = getKernelInput(size);
  bool isComputed = isa<FusionOp>(size.getParentBlock()->getParentOp()) &&
                    !size.getDefiningOp<ConstantOp>();
  return isComputed ? nullptr : size;
}

std::optional<Need> Need::of(const Limit &limit) {
  Value size = findSource(limit.size);
  if (!size || size.getDefiningOp<ConstantOp>())
    return std::nullopt;
  return Need{Amount().timesSize(size, limit.getLength()), limit.stride,
              limit.span};
}

void Demand::add(const std::optional<Need> &need) {
  if (!need || need->span == need->stride || !need->size.isTractable())
    return;
  llvm::erase_if(needs,
                 [&](const Need &old) { return old.span == need->span; });
  needs.push_back(*need);
}

const Need *Demand::find(int64_t span) const {
  const Need *need =
      llvm::find_if(needs, [&](const Need &one) { return one.span == span; });
  return need == needs.end() ? nullptr : need;
}

void Demand::unite(const Demand &other) {
  for (Need ours : std::exchange(needs, {})) {
    if (const Need *theirs = other.find(ours.span)) {
      int64_t stride = std::gcd(ours.stride, theirs->stride);
      ours.size.times(ours.stride / stride)
          .atLeast(Amount(theirs->size).times(theirs->stride / stride));
      add(Need{ours.size, stride, ours.span});
    }
  }
}

void Demand::useOnly(function_ref<bool(Value)> accepts) {
  llvm::erase_if(
      needs, [&](const Need &need) { return !need.size.usesOnly(accepts); });
}

//===----------------------------------------------------------------------===//
// From a dimension of the result to one of an operand
//===----------------------------------------------------------------------===//

namespace {
/// The first `n` positions of a result's dimension read the first
/// `(n * scale + shift) / divisor`, rounded up, of `dim` of an operand.
struct Reach {
  int64_t dim;
  int64_t scale = 1, shift = 0, divisor = 1;
};
} // namespace

static Reach slide(int64_t dim, const Sliding &sliding, int64_t taps) {
  int64_t stride = sliding.strides[dim - 1];
  return {dim, stride,
          (taps - 1) * sliding.dilations[dim - 1] + 1 - stride -
              sliding.low[dim - 1]};
}

static std::optional<Reach> findReach(ConvOp op, unsigned operand,
                                      int64_t dim) {
  if (operand != 0 || dim == getRank(op) - 1)
    return std::nullopt;
  // A transformed filter mixes all points of a tile.
  auto winograd = op.getFilter().getDefiningOp<FromWinogradOp>();
  Value filter = winograd ? winograd.getInput() : op.getFilter();
  return slide(dim, Sliding::of(op), getShape(filter)[dim - 1]);
}

static std::optional<Reach> findReach(WindowOp op, unsigned, int64_t dim) {
  if (dim == getRank(op) - 1)
    return Reach{dim};
  return slide(dim, Sliding::of(op), op.getSizes()[dim - 1]);
}

static std::optional<Reach> findReach(PadOp op, unsigned, int64_t dim) {
  return Reach{dim, 1, -op.getLow()[dim], op.getInterior()[dim] + 1};
}

static std::optional<Reach> findReach(ScanOp, unsigned, int64_t dim) {
  return Reach{dim};
}

static std::optional<Reach> findReach(UnpackOp op, unsigned, int64_t dim) {
  int64_t panels = op.getBatchDims();
  if (dim < getRank(op) - 1)
    return Reach{dim < panels ? dim : dim + 1, 1, 0,
                 dim == getRank(op) - 2 ? op.getInterleave() : 1};
  if (op.getGroups() != 1)
    return std::nullopt;
  return Reach{panels, 1, 0, op.getPanelWidth()};
}

static std::optional<Reach> findReach(ConcatOp op, unsigned operand,
                                      int64_t dim) {
  int64_t start = 0;
  for (Value input : op.getInputs().take_front(operand))
    start += getShape(input)[dim];
  return Reach{dim, 1, -start};
}

/// For the dimensions that mapDim() leaves out.
static std::optional<Reach> findUnmappedReach(OpOperand &use, int64_t dim) {
  return llvm::TypeSwitch<Operation *, std::optional<Reach>>(use.getOwner())
      .Case<ConcatOp, ConvOp, PadOp, ScanOp, UnpackOp, WindowOp>(
          [&](auto op) { return findReach(op, use.getOperandNumber(), dim); })
      .Default(std::nullopt);
}

static std::optional<Reach> findMappedReach(OpOperand &use, int64_t resultDim) {
  auto op = cast<TensorOpInterface>(use.getOwner());
  if (isa<ScatterOp>(op) && use.getOperandNumber() == 0)
    return Reach{resultDim};
  for (int64_t dim : llvm::seq(getRank(use.get())))
    if (std::optional<DimMap> map = op.mapDim(use.getOperandNumber(), dim);
        map && map->resultDim == resultDim && map->stride > 0)
      return Reach{dim, map->stride, map->start + 1 - map->stride};
  return std::nullopt;
}

static std::optional<Need> mapToOperand(OpOperand &use, Need need) {
  ArrayRef<int64_t> from = getShape(use.getOwner()->getResult(0));
  std::optional<int64_t> dim = findLeadingDim(from, need.span);
  if (!dim)
    return std::nullopt;
  std::optional<Reach> reach = findMappedReach(use, *dim);
  bool isMapped = reach.has_value();
  if (!isMapped && !(reach = findUnmappedReach(use, *dim)))
    return std::nullopt;

  Limit source = Limit::along(from, *dim, nullptr);
  Limit target = Limit::along(getShape(use.get()), reach->dim, nullptr);
  // Only here do the positions keep their gaps.
  if (isMapped && reach->scale == 1 && reach->shift == 0 &&
      source.getLength() == target.getLength() &&
      need.stride % source.stride == 0)
    return Need{need.size, need.stride / source.stride * target.stride,
                need.span / source.stride * target.stride};
  if (need.span != source.span)
    return std::nullopt;
  int64_t common = std::gcd(need.stride, source.stride);
  need.size.times(need.stride / common).divideUp(source.stride / common);
  need.size.times(reach->scale).plus(reach->shift).divideUp(reach->divisor);
  return Need{need.size, target.stride, target.span};
}

//===----------------------------------------------------------------------===//
// What an op leaves unread of its own accord
//===----------------------------------------------------------------------===//

static void addOwnNeeds(SpreadOp op, Demand &input) {
  Amount product;
  for (auto [size, length] :
       llvm::zip(op.getSizes(), getShape(op).drop_front(op.getAxis()))) {
    Value source = findSource(size);
    source ? product.timesSize(source, length) : product.times(length);
  }
  Limit dense = Limit::along(getShape(op.getInput()), op.getAxis(), nullptr);
  input.add(Need{product, dense.stride, dense.span});
}

template <typename Op>
static void addOwnNeeds(Op op, Demand &input) {
  for (auto [index, size] : llvm::enumerate(getSizeOperands(op)))
    input.add(Need::of(
        Limit::along(getShape(op.getInput()), op.getAxis() + index, size)));
}

Demand xlac::findDemand(OpOperand &use, const Demand &result) {
  Demand demand;
  // A string is a pointer, which a kernel may follow also in the padding.
  if (getNumElements(use.get()) <= 1 || isString(getDType(use.get())))
    return demand;
  if (keepsOffsets(use))
    demand = result;
  else
    for (const Need &need : result.needs)
      demand.add(mapToOperand(use, need));

  llvm::TypeSwitch<Operation *>(use.getOwner())
      .Case<CompactOp, MaskOp, SpreadOp, TrimOp>(
          [&](auto op) { addOwnNeeds(op, demand); })
      .Case([&](ScatterOp op) {
        if (&use != &op.getUpdatesMutable())
          return;
        int64_t columns = getShape(op).back();
        for (auto [size, stride, span] : findIndexLimits(op))
          demand.add(Need::of({size, stride * columns, span * columns}));
      });
  return demand;
}
