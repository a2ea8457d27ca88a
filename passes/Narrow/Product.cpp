//===- Product.cpp - One product on weights of i8 -------------------------===//

#include "Product.h"

#include "xlac/Passes/Simplify/Matching.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::narrow;
using namespace xlac::simplify;

/// With fewer input channels, such as those of a photograph, or fewer columns,
/// bytes are no faster than floats.
static constexpr int64_t leastRun = 8, leastColumns = 8;
/// Finding a range reads the operand again, which these many products of each
/// element pay for, and scaling the sums must be little beside their depth.
static constexpr int64_t leastUsesOfRun = 32, leastDepthOfRun = 32;

/// No sum of this many products of bytes overflows 32 bits.
static constexpr int64_t maxDepth = 1 << 16;

int64_t Product::getGroups() const {
  auto conv = dyn_cast<ConvOp>(op);
  return conv ? conv.getGroups() : 1;
}

/// Whether a number for each column is added to the result of `op`.
static bool isBiased(Operation *op) {
  auto sum = dyn_cast_if_present<BinaryOp>(getSoleUser(op->getResult(0)));
  return sum && sum.getKind() == BinaryKind::Add &&
         getChannelValues(sum.getRhs(), getShape(sum).back());
}

/// Whether a logarithm is taken of `value`, as of a spectrum. Its small
/// elements then count as much as its large ones, which no common step allows
/// for.
static bool reachesLogarithm(Value value, int depth = 0) {
  constexpr int maxOps = 6;
  return depth < maxOps &&
         llvm::any_of(
             value.getUsers(),
             [&](Operation *op) {
               if (auto unary = dyn_cast<UnaryOp>(op))
                 return unary.getKind() == UnaryKind::Log;
               auto binary = dyn_cast<BinaryOp>(op);
               return (isView(op) || isa<TrimOp, SpreadOp>(op) ||
                       (binary && getSplat(binary.getRhs()))) &&
                      reachesLogarithm(op->getResult(0), depth + 1);
             });
}

Product::Product(Operation *op, const Tensor &weights, Location origin)
    : op(op), weights(weights.reshape(getShape(op->getOperand(1)))),
      origin(origin) {
  if (std::optional<Statistics> found = Calibration::lookUp(op)) {
    statistics = std::move(*found);
    isObserved = true;
  }
}

/// Calls `visit` with the position of each weight, the channel of the left
/// operand that it multiplies, and its column.
template <typename Visit>
void Product::forEachWeight(Visit visit) const {
  int64_t run = weights.getShape().end()[-2], groups = getGroups(),
          perGroup = weights.getShape().back() / groups;
  for (int64_t at = 0, size = weights.getNumElements(); at < size;)
    for (int64_t row = 0; row < run; ++row)
      for (int64_t group = 0, column = 0; group < groups; ++group)
        for (int64_t end = column + perGroup; column < end; ++column)
          visit(at++, group * run + row, column);
}

double Product::getShare(int64_t channel) const {
  return shares.empty() ? 1 : shares[channel];
}

// Both predictions take the channels for independent.

double Product::predictError(const Coding &candidate) const {
  SmallVector<double> squares(statistics.size());
  ArrayRef<float> numbers = weights.getElements<float>();
  forEachWeight([&](int64_t at, int64_t channel, int64_t) {
    squares[channel] += double{numbers[at]} * numbers[at];
  });
  double noise = 0, signal = 0;
  for (auto [square, size, channel] :
       llvm::zip_equal(squares, candidate.steps, statistics)) {
    noise += square * getRoundingVariance(size);
    signal += square * channel.getVariance();
  }
  return std::sqrt(noise / signal);
}

double Product::predictError(const Codes &codes) const {
  if (statistics.empty())
    return 0;
  SmallVector<double> squares(statistics.size()), errors = squares;
  ArrayRef<float> numbers = weights.getElements<float>();
  ArrayRef<int16_t> integers = codes.integers.getElements<int16_t>();
  forEachWeight([&](int64_t at, int64_t channel, int64_t column) {
    double error =
        numbers[at] - integers[at] * codes.scales[column] / getShare(channel);
    squares[channel] += double{numbers[at]} * numbers[at];
    errors[channel] += error * error;
  });
  // With a known range, a bias makes up for the errors at the means.
  bool isCorrected = kind == Kind::KnownRange && isBiased(op);
  double noise = 0, signal = 0;
  for (auto [square, error, channel] :
       llvm::zip_equal(squares, errors, statistics)) {
    double power = isCorrected ? channel.getVariance()
                               : channel.sumOfSquares / channel.count;
    noise += error * power;
    signal += square * power;
  }
  return noise == 0 ? 0 : std::sqrt(noise / signal);
}

void Product::chooseKind(bool ownsWeights, bool areImagesWhole) {
  ArrayRef<int64_t> shape = weights.getShape();
  auto conv = dyn_cast<ConvOp>(op);
  bool isDepthwise = conv && conv.isDepthwise();
  int64_t columns = shape.back() / getGroups();
  bool isWide = shape.end()[-2] >= leastRun && columns >= leastColumns;
  if (getNumElements(shape.drop_back()) > maxDepth ||
      (!conv && shape.size() > 2) || (!isWide && getGroups() == 1))
    return;

  std::optional<Coding> known = Coding::ofGrid(op->getOperand(0));
  if (!known && reachesLogarithm(op->getResult(0)))
    return;
  if (!known && !statistics.empty()) {
    known = Coding::ofRanges(statistics, /*isUniform=*/!ownsWeights);
    if (known && !(predictError(*known) <= maxLayerError))
      known.reset();
  }
  int64_t taps = getNumElements(shape.drop_back(2));
  if (known) {
    kind = Kind::KnownRange;
    coding = std::move(*known);
    step = *llvm::max_element(coding.steps);
    if (!llvm::all_equal(coding.steps))
      for (double own : coding.steps)
        shares.push_back(own / step);
  } else if (!isDepthwise && isWide && taps * columns >= leastUsesOfRun &&
             taps * shape.end()[-2] >= leastDepthOfRun &&
             (!conv || (areImagesWhole && !isObserved))) {
    kind = Kind::RangeOfRun;
  }
}

void Product::balanceRows(bool must) {
  // Such a row would keep three bits. Chance makes none, with enough columns.
  constexpr double small = 1.0 / 16, tiny = 0x1p-40;
  int64_t columns = weights.getShape().back();
  if (getGroups() != 1 || columns < leastColumns)
    return;
  ArrayRef<float> numbers = weights.getElements<float>();
  SmallVector<float> largest(columns), rows(weights.getShape().end()[-2]);
  forEachWeight([&](int64_t at, int64_t, int64_t column) {
    largest[column] = std::max(largest[column], std::abs(numbers[at]));
  });
  forEachWeight([&](int64_t at, int64_t channel, int64_t column) {
    if (numbers[at] != 0)
      rows[channel] =
          std::max(rows[channel], std::abs(numbers[at]) / largest[column]);
  });
  if (must ||
      llvm::any_of(rows, [](float row) { return row > tiny && row < small; }))
    for (double row : rows)
      shares.push_back(row > tiny ? 1 / row : 1);
}

/// The values come from the weights, so they are external if those are.
Value Product::perChannel(CoreBuilder &b, ArrayRef<double> values,
                          Value like) const {
  CoreBuilder derived(b.getBuilder(), origin);
  return broadcastChannels(derived, values, like);
}

Value Product::getScaledInput(CoreBuilder &b) const {
  Value input = op->getOperand(0);
  if (shares.empty())
    return input;
  auto inverses =
      llvm::map_to_vector(shares, [](double share) { return 1 / share; });
  return b.mul(input, perChannel(b, inverses, input));
}

Tensor Product::getScaledWeights() const {
  if (shares.empty())
    return weights;
  Tensor scaled = weights.clone();
  MutableArrayRef<float> numbers = scaled.getMutableElements<float>();
  forEachWeight([&](int64_t at, int64_t channel, int64_t) {
    numbers[at] = static_cast<float>(numbers[at] * getShare(channel));
  });
  return scaled;
}

/// The sums as f32. A convolution has no padding of its own afterwards, unless
/// the code of that is zero.
Value Product::multiplyBytes(CoreBuilder &b, Value lhs, Value stored) const {
  Shape none(getRank(lhs), 0), added = none;
  added.back() = getShape(stored).end()[-2] - weights.getShape().end()[-2];
  if (added.back() > 0)
    lhs = b.pad(lhs, b.splat(DType::U8, {}, 0), none, added);
  Value sums = recreateProduct(b, op, lhs, stored, DType::I32);
  if (auto conv = sums.getDefiningOp<ConvOp>(); conv && coding.zero != 0)
    makePaddingExplicit(b.getBuilder(), conv, coding.zero);
  return b.convert(sums, DType::F32);
}

Value Product::buildWithKnownRange(CoreBuilder &b, Value stored,
                                   const Codes &codes, Encoder &encoder) const {
  SmallVector<double> scales = codes.scales, biases(scales.size());
  ArrayRef<float> numbers = weights.getElements<float>();
  ArrayRef<int16_t> integers = codes.integers.getElements<int16_t>();
  auto means =
      llvm::map_to_vector(statistics, std::mem_fn(&ChannelStatistics::getMean));
  // Without a bias of its own, the product must keep giving zero for zeros.
  if (!isBiased(op))
    means.clear();
  means.resize(coding.steps.size());
  forEachWeight([&](int64_t at, int64_t channel, int64_t column) {
    double rounded = integers[at] * scales[column];
    biases[column] +=
        means[channel] * (numbers[at] - rounded / getShare(channel)) -
        coding.zero * step * rounded;
  });
  for (double &scale : scales)
    scale *= step;

  Value sums =
      multiplyBytes(b, encoder.getCodes(b, op->getOperand(0), coding), stored);
  Value scaled = b.mul(sums, perChannel(b, scales, sums));
  return b.add(scaled, perChannel(b, biases, sums));
}

Value Product::buildWithRangeOfRun(CoreBuilder &b, Value stored,
                                   const Codes &codes) const {
  SmallVector<double> totals(codes.scales.size());
  ArrayRef<int16_t> integers = codes.integers.getElements<int16_t>();
  forEachWeight([&](int64_t at, int64_t, int64_t column) {
    totals[column] += integers[at];
  });

  op->setOperand(0, getScaledInput(b));
  Value source = op->getOperand(0);
  if (auto conv = dyn_cast<ConvOp>(op))
    makePaddingExplicit(b.getBuilder(), conv);
  // Beside the operand, where it also serves that operand's other products.
  OpBuilder beside = b.getBuilder();
  beside.setInsertionPointAfterValue(op->getOperand(0));
  CoreBuilder early(beside, b.getLoc());
  ScaledCodes input = ScaledCodes::build(early, source, op->getOperand(0));

  Value sums = multiplyBytes(b, input.codes, stored);
  auto spread = [&](Value vector) {
    return b.broadcast(vector, getShape(sums), {0});
  };
  Value offsets = b.mul(spread(input.zeros), perChannel(b, totals, sums));
  Value centered = b.sub(sums, offsets);
  Value scaled = b.mul(centered, perChannel(b, codes.scales, sums));
  return b.mul(scaled, spread(input.steps));
}

Value Product::build(CoreBuilder &b, Value stored, const Codes &codes,
                     Encoder &encoder) const {
  if (kind == Kind::KnownRange)
    return buildWithKnownRange(b, stored, codes, encoder);
  if (kind == Kind::RangeOfRun)
    return buildWithRangeOfRun(b, stored, codes);
  Value input = getScaledInput(b);
  Value sums =
      recreateProduct(b, op, input, b.convert(stored, DType::F32), DType::F32);
  return b.mul(sums, perChannel(b, codes.scales, sums));
}
