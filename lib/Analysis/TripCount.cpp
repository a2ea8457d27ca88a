//===- TripCount.cpp - How often a loop runs ------------------------------===//

#include "xlac/Analysis/TripCount.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

/// Larger constants count as unknown, so that no sum of them overflows.
static constexpr unsigned maxConstantBits = 40;

static bool isCounterType(Value scalar) {
  return getDType(scalar) == DType::I32 || getDType(scalar) == DType::I64;
}

/// Follows a tensor of one element back through kernels, views and widenings.
static Value findOrigin(Value scalar) {
  while (true) {
    Operation *op = scalar.getDefiningOp();
    if (!op) {
      Operation *owner = scalar.getParentBlock()->getParentOp();
      if (!isa<FusionOp, ParallelOp>(owner))
        return scalar;
      scalar = owner->getOperand(cast<BlockArgument>(scalar).getArgNumber());
    } else if (isa<FusionOp, ParallelOp>(op)) {
      scalar = op->getRegion(0).front().getTerminator()->getOperand(
          cast<OpResult>(scalar).getResultNumber());
    } else if (isa<BroadcastOp, ReshapeOp>(op) ||
               (isa<ConvertOp>(op) && getDType(scalar) == DType::I64 &&
                isCounterType(op->getOperand(0)))) {
      scalar = op->getOperand(0);
    } else {
      return scalar;
    }
  }
}

/// The value of a bool or of a counter's type, if it is a constant.
static std::optional<int64_t> findConstant(Value scalar) {
  auto op = findOrigin(scalar).getDefiningOp<ConstantOp>();
  auto splat = op ? dyn_cast<SplatElementsAttr>(op.getValue()) : nullptr;
  if (!splat)
    return std::nullopt;
  APInt value = splat.getSplatValue<APInt>();
  if (!value.isSignedIntN(maxConstantBits))
    return std::nullopt;
  return value.getSExtValue();
}

/// Splits an integer into a value and a constant that is added to it.
static std::pair<Value, int64_t> splitOffset(Value scalar) {
  int64_t offset = 0;
  while (true) {
    scalar = findOrigin(scalar);
    auto op = scalar.getDefiningOp<BinaryOp>();
    bool adds = op && op.getKind() == BinaryKind::Add;
    if ((!adds && (!op || op.getKind() != BinaryKind::Sub)) ||
        !llvm::isInt<maxConstantBits>(offset))
      return {scalar, offset};
    if (auto rhs = findConstant(op.getRhs())) {
      offset += adds ? *rhs : -*rhs;
      scalar = op.getLhs();
    } else if (auto lhs = findConstant(op.getLhs()); lhs && adds) {
      offset += *lhs;
      scalar = op.getRhs();
    } else {
      return {scalar, offset};
    }
  }
}

namespace {
/// `first` in the first iteration, and `step` more in each later one.
struct Progression {
  int64_t first, step;
};
} // namespace

static std::optional<Progression> findProgression(Value scalar, WhileOp loop) {
  auto [base, offset] = splitOffset(scalar);
  if (auto constant = findConstant(base))
    return Progression{*constant + offset, 0};
  auto carried = dyn_cast<BlockArgument>(base);
  if (!carried || carried.getOwner() != loop.getBody())
    return std::nullopt;
  unsigned slot = carried.getArgNumber();
  auto start = findConstant(loop.getOperand(slot));
  auto [previous, step] =
      splitOffset(loop.getBody()->getTerminator()->getOperand(slot));
  if (!start || previous != carried)
    return std::nullopt;
  return Progression{*start + offset, step};
}

/// The number, from 1, of the first iteration at whose end `predicate` does not
/// hold between the two.
static std::optional<int64_t>
findLastIteration(Predicate predicate, Progression lhs, Progression rhs) {
  // The loop goes on while a gap is left, which shrinks by `step`.
  int64_t gap = rhs.first - lhs.first, step = lhs.step - rhs.step;
  if (predicate == Predicate::Eq ||
      (predicate == Predicate::Ne &&
       (step == 0 || gap % step != 0 || gap / step < 0)))
    return std::nullopt;
  if (predicate == Predicate::Ne)
    return gap / step + 1;
  if (predicate == Predicate::Gt || predicate == Predicate::Ge)
    std::tie(gap, step) = std::pair(-gap, -step);
  if (predicate == Predicate::Le || predicate == Predicate::Ge)
    ++gap;
  if (gap <= 0)
    return 1;
  if (step <= 0)
    return std::nullopt;
  return llvm::divideCeilSigned(gap, step) + 1;
}

static std::optional<int64_t> findLastIteration(CompareOp test, WhileOp loop) {
  if (!test || !isCounterType(test.getLhs()))
    return std::nullopt;
  auto lhs = findProgression(test.getLhs(), loop),
       rhs = findProgression(test.getRhs(), loop);
  if (!lhs || !rhs)
    return std::nullopt;
  std::optional<int64_t> last =
      findLastIteration(test.getPredicate(), *lhs, *rhs);
  // A counter may have 32 bits, and would then wrap around.
  auto fits = [&](Progression counter) {
    double end = counter.first + (*last - 1.0) * counter.step;
    return llvm::isInt<32>(counter.first) && end >= INT32_MIN &&
           end <= INT32_MAX;
  };
  return last && fits(*lhs) && fits(*rhs) ? last : std::nullopt;
}

TripCount xlac::getTripCount(WhileOp loop) {
  std::optional<int64_t> enters = findConstant(loop.getOperand(0));
  if (enters == 0)
    return {0, true};

  TripCount trips = {std::nullopt, enters.has_value()};
  llvm::SetVector<Value> terms;
  terms.insert(findOrigin(loop.getBody()->getTerminator()->getOperand(0)));
  for (size_t next = 0; next < terms.size(); ++next) {
    Value term = terms[next];
    auto both = term.getDefiningOp<BinaryOp>();
    if (both && both.getKind() == BinaryKind::And) {
      terms.insert(findOrigin(both.getLhs()));
      terms.insert(findOrigin(both.getRhs()));
    } else if (auto holds = findConstant(term)) {
      if (*holds == 0)
        trips.most = 1;
    } else if (auto last =
                   findLastIteration(term.getDefiningOp<CompareOp>(), loop)) {
      trips.most = std::min(*last, trips.most.value_or(*last));
    } else {
      trips.isExact = false;
    }
  }
  trips.isExact &= trips.most.has_value();
  return trips;
}
