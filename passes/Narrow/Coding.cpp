//===- Coding.cpp - How bytes stand for an activation ---------------------===//

#include "Coding.h"

#include "xlac/Passes/Simplify/Matching.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::narrow;
using namespace xlac::simplify;

static constexpr int maxOps = 12;

/// A channel may have been quiet in the samples by chance, so its steps are at
/// least this part of the coarsest.
static constexpr double leastShare = 0.25;

using Ends = std::pair<double, double>;

/// The least and greatest number in `value`, as far as arithmetic with splats
/// shows.
static Ends findRange(Value value, int depth = 0) {
  constexpr Ends all = {-HUGE_VAL, HUGE_VAL};
  auto op = value.getDefiningOp<BinaryOp>();
  std::optional<double> splat = op ? getRealSplat(op.getRhs()) : std::nullopt;
  if (!splat || !std::isfinite(*splat) || depth == maxOps)
    return all;
  double c = *splat;
  auto [least, most] = findRange(op.getLhs(), depth + 1);
  switch (op.getKind()) {
  case BinaryKind::Min:
    return {std::min(least, c), std::min(most, c)};
  case BinaryKind::Max:
    return {std::max(least, c), std::max(most, c)};
  case BinaryKind::Add:
    return {least + c, most + c};
  case BinaryKind::Sub:
    return {least - c, most - c};
  case BinaryKind::Mul:
    return c > 0 ? Ends(least * c, most * c) : all;
  case BinaryKind::Div:
    return c > 0 ? Ends(least / c, most / c) : all;
  default:
    return all;
  }
}

Value narrow::skipPoolingGuard(Operation *op) {
  auto select = dyn_cast_if_present<SelectOp>(op);
  auto test =
      select ? select.getCondition().getDefiningOp<CompareOp>() : nullptr;
  if (!test || test.getPredicate() != Predicate::Gt ||
      test.getLhs() != select.getOnTrue() ||
      test.getRhs() != select.getOnFalse() ||
      getRealSplat(test.getRhs()) != std::numeric_limits<float>::lowest())
    return nullptr;
  return test.getLhs();
}

/// Whether each element of the result is one of the first operand, or zero.
static bool keepsNumbers(Operation *op) {
  if (auto window = dyn_cast<WindowOp>(op))
    return window.getCombiner() != Combiner::Sum;
  auto binary = dyn_cast<BinaryOp>(op);
  if (isa<PadOp, MaskOp>(op) || (binary && binary.getKind() == BinaryKind::Max))
    return isZero(op->getOperands().back());
  return isView(op) || isa<TrimOp, SpreadOp, CompactOp>(op);
}

std::optional<Coding> Coding::ofGrid(Value value) {
  Operation *op = value.getDefiningOp();
  for (int count = 0; op && count < maxOps; ++count) {
    if (Value input = skipPoolingGuard(op))
      op = input.getDefiningOp();
    else if (keepsNumbers(op))
      op = op->getOperand(0).getDefiningOp();
  }
  auto scaled = dyn_cast_if_present<BinaryOp>(op);
  if (!scaled || scaled.getKind() != BinaryKind::Mul)
    return std::nullopt;
  double step = getRealSplat(scaled.getRhs()).value_or(0);
  auto level = scaled.getLhs().getDefiningOp<UnaryOp>();
  if (!(step > 0 && std::isfinite(step)) || !level ||
      (level.getKind() != UnaryKind::Floor &&
       level.getKind() != UnaryKind::RoundEven))
    return std::nullopt;

  auto round = [&](double x) {
    return level.getKind() == UnaryKind::Floor ? std::floor(x) : std::rint(x);
  };
  auto [least, most] = findRange(level.getInput());
  least = std::min(round(least), 0.0);
  if (std::max(round(most), 0.0) - least > UINT8_MAX)
    return std::nullopt;
  return Coding{SmallVector<double>(getShape(value).back(), step),
                static_cast<int64_t>(-least)};
}

std::optional<Coding> Coding::ofRanges(const Statistics &statistics,
                                       bool isUniform) {
  auto getMagnitude = [](const ChannelStatistics &channel) {
    return std::max(-channel.least, channel.most);
  };
  double largest = 0;
  for (const ChannelStatistics &channel : statistics)
    largest = std::max(largest, getMagnitude(channel));
  if (largest < 0x1p-60)
    return std::nullopt;

  // What a channel gains here, its weights lose. The root shares that evenly.
  Coding coding;
  double least = 0, most = 0;
  for (const ChannelStatistics &channel : statistics) {
    double share =
        isUniform
            ? 1
            : std::max(std::sqrt(getMagnitude(channel) / largest), leastShare);
    least = std::min(least, channel.least / share);
    most = std::max(most, channel.most / share);
    coding.steps.push_back(share);
  }
  double coarsest = (most - least) / UINT8_MAX, noise = 0, signal = 0;
  coding.zero = std::lround(-least / coarsest);
  for (auto [step, channel] : llvm::zip_equal(coding.steps, statistics)) {
    step *= coarsest;
    noise += getRoundingVariance(step);
    signal += channel.getVariance();
  }
  coding.error = std::sqrt(noise / signal);
  return coding;
}
