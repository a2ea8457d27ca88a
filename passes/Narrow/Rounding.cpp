//===- Rounding.cpp - Weights as narrow numbers with scales ---------------===//

#include "Rounding.h"

#include "xlac/Analysis/BlockFactors.h"
#include "xlac/Reference/Evaluate.h"

#include <cmath>

using namespace xlac;
using namespace xlac::narrow;

/// A smaller scale could make denormals, which count as zero.
static constexpr double leastScale = 0x1p-100;

/// Calls `visit` with the position and the channel of each of `size` weights.
template <typename Visit>
static void forEachWeight(int64_t size, Channels channels, Visit visit) {
  for (int64_t at = 0; at < size;)
    for (int64_t channel = 0; channel < channels.count; ++channel)
      for (int64_t end = at + channels.stride; at < end; ++at)
        visit(at, channel);
}

/// The step of which all weights of `channel` are multiples that fit in i8, as
/// after training with FakeQuant; or zero. `largest` is their greatest
/// magnitude.
static double findGridStep(ArrayRef<float> weights, Channels channels,
                           int64_t channel, double largest) {
  constexpr double tolerance = 1e-3;
  auto isGrid = [&](double step) {
    for (int64_t row = channel * channels.stride; row < std::ssize(weights);
         row += channels.count * channels.stride)
      for (float weight : weights.slice(row, channels.stride))
        if (double code = weight / step;
            std::abs(code - std::rint(code)) > tolerance ||
            code > INT8_MAX + tolerance)
          return false;
    return true;
  };
  // The coarsest grid has the smallest codes.
  for (int codes = 1; codes <= -INT8_MIN; ++codes)
    if (isGrid(largest / codes))
      return largest / codes;
  return 0;
}

static SmallVector<double> findLargest(ArrayRef<float> weights,
                                       Channels channels) {
  SmallVector<double> largest(channels.count, leastScale);
  forEachWeight(std::ssize(weights), channels,
                [&](int64_t at, int64_t channel) {
                  largest[channel] =
                      std::max<double>(largest[channel], std::abs(weights[at]));
                });
  return largest;
}

/// The step of each channel, if they all lie on grids; or else nothing.
static SmallVector<double> findGridSteps(ArrayRef<float> weights,
                                         Channels channels,
                                         ArrayRef<double> largest) {
  SmallVector<double> steps;
  for (auto [channel, magnitude] : llvm::enumerate(largest)) {
    steps.push_back(magnitude == leastScale
                        ? leastScale
                        : findGridStep(weights, channels, channel, magnitude));
    if (steps.back() == 0)
      return {};
  }
  return steps;
}

/// Raises each of `steps` until the codes of its column in `rows` have
/// `headroom`. Those are neighbours, from the start of a span on.
static void makeRoom(ArrayRef<float> rows, Headroom headroom,
                     MutableArrayRef<double> steps) {
  bool inGroups = headroom == Headroom::Groups;
  // Rounding can add a half for each code.
  double maxSum = BlockFactors::maxSum - (inGroups ? 2 : 1);
  for (auto [step, sum] : llvm::zip_equal(
           steps, BlockFactors::findLargestSums(rows, steps.size(), inGroups)))
    step = std::max(step, sum / maxSum);
}

/// The rows of a block, for runs of `run`. With about 32, the codes are finer
/// than one scale for a whole channel would make them, and the factors add a
/// sixteenth to their bytes.
static int64_t chooseBlockRows(int64_t run) {
  int64_t spans = llvm::divideCeilSigned(run, BlockFactors::span);
  for (int64_t count : {4, 6, 5, 3, 2})
    if (spans % count == 0)
      return count * BlockFactors::span;
  return BlockFactors::span;
}

/// Calls `visit` with each block of at most `rows` that the runs of `weights`
/// are cut into, and with its position.
static void forEachBlock(const Tensor &weights, int64_t rows,
                         function_ref<void(ArrayRef<float>, int64_t)> visit) {
  int64_t columns = weights.getShape().back(),
          run = weights.getShape().end()[-2] * columns;
  ArrayRef<float> all = weights.getElements<float>();
  for (int64_t start = 0; start < std::ssize(all); start += run)
    for (int64_t done = 0; done < run; done += rows * columns)
      visit(all.slice(start + done, std::min(rows * columns, run - done)),
            start + done);
}

/// A block has so few weights that some larger factors round them better by
/// chance. Trying this many takes a fifteenth off the error.
static void improveFactors(ArrayRef<float> block, ArrayRef<double> scales,
                           int64_t maxFactor,
                           MutableArrayRef<int16_t> factors) {
  constexpr int tries = 8;
  size_t columns = factors.size();
  SmallVector<int16_t> least(factors);
  SmallVector<float> best(columns, HUGE_VALF), inverses(columns), errors;
  for (int added = 0; added < tries; ++added) {
    for (auto [inverse, factor, scale] : llvm::zip(inverses, least, scales))
      inverse = static_cast<float>(1 / ((factor + added) * scale));
    errors.assign(columns, 0);
    for (ArrayRef<float> rest = block; !rest.empty();
         rest = rest.drop_front(columns)) {
      for (size_t column = 0; column < columns; ++column) {
        float steps = std::abs(rest[column] * inverses[column]);
        // This rounds like std::rint, and vectorises on any host.
        float error = steps - ((steps + 0x1p23F) - 0x1p23F);
        errors[column] += error * error;
      }
    }
    for (size_t column = 0; column < columns; ++column) {
      int factor = least[column] + added;
      float error = errors[column] * static_cast<float>(factor * factor);
      if (factor <= maxFactor && error < best[column])
        std::tie(best[column], factors[column]) =
            std::pair(error, static_cast<int16_t>(factor));
    }
  }
}

/// Sets the scales and factors of `result`, and each of its integers to its
/// factor.
static void chooseFactors(const Tensor &weights, Codes &result) {
  int64_t columns = weights.getShape().back();
  int64_t rows = chooseBlockRows(weights.getShape().end()[-2]);
  std::vector<double> steps;
  forEachBlock(weights, rows, [&](ArrayRef<float> block, int64_t) {
    steps.resize(steps.size() + columns, leastScale);
    makeRoom(block, Headroom::Groups,
             MutableArrayRef(steps).take_back(columns));
  });

  // Each group adds at most 2^16 times its factor to a sum of 32 bits.
  int64_t blocks = std::ssize(steps) / columns;
  int64_t maxFactor = std::clamp<int64_t>((4 << 15) / (blocks * rows), 1, 128);
  result.scales.assign(columns, 0);
  for (auto [at, step] : llvm::enumerate(steps))
    result.scales[at % columns] =
        std::max(result.scales[at % columns], step / maxFactor);

  result.factors = Tensor::allocate(DType::I16, {blocks, columns});
  auto factors = result.factors.getMutableElements<int16_t>();
  for (auto [at, factor, step] : llvm::enumerate(factors, steps))
    factor = static_cast<int16_t>(std::min<double>(
        std::ceil(step / result.scales[at % columns]), maxFactor));
  forEachBlock(weights, rows, [&](ArrayRef<float> block, int64_t start) {
    improveFactors(block, result.scales, maxFactor,
                   factors.take_front(columns));
    int16_t *next = &result.integers.getMutableElements<int16_t>()[start];
    for (size_t done = 0; done < block.size(); done += columns)
      next = llvm::copy(factors.take_front(columns), next);
    factors = factors.drop_front(columns);
  });
}

bool narrow::lieOnGrids(const Tensor &weights, Channels channels) {
  ArrayRef<float> numbers = weights.getElements<float>();
  return !findGridSteps(numbers, channels, findLargest(numbers, channels))
              .empty();
}

Codes Codes::ofBytes(const Tensor &weights, Channels channels,
                     Headroom headroom) {
  ArrayRef<float> numbers = weights.getElements<float>();
  Codes result;
  result.codes = Tensor::allocate(DType::I8, weights.getShape());
  result.integers = Tensor::allocate(DType::I16, weights.getShape());
  auto codes = result.codes.getMutableElements<int8_t>();
  auto integers = result.integers.getMutableElements<int16_t>();
  llvm::fill(integers, 1);

  SmallVector<double> largest = findLargest(numbers, channels);
  result.scales = findGridSteps(numbers, channels, largest);
  if (result.scales.empty() && headroom == Headroom::Groups) {
    chooseFactors(weights, result);
  } else if (result.scales.empty()) {
    for (double magnitude : largest)
      result.scales.push_back(magnitude / INT8_MAX);
    if (headroom == Headroom::Pairs)
      forEachBlock(weights, weights.getShape().end()[-2],
                   [&](ArrayRef<float> run, int64_t) {
                     makeRoom(run, headroom, result.scales);
                   });
  }

  double errors = 0, squares = 0, nonzero = 0, lost = 0;
  forEachWeight(std::ssize(codes), channels, [&](int64_t at, int64_t channel) {
    double weight = numbers[at], step = integers[at] * result.scales[channel];
    auto code = static_cast<int8_t>(weight / step + std::copysign(0.5, weight));
    double error = weight - code * step;
    codes[at] = code;
    integers[at] = static_cast<int16_t>(integers[at] * code);
    errors += error * error;
    squares += weight * weight;
    nonzero += weight != 0;
    lost += weight != 0 && code == 0;
  });
  if (nonzero > 0) {
    result.error = std::sqrt(errors / squares);
    result.lost = lost / nonzero;
  }
  return result;
}

Codes Codes::ofHalves(const Tensor &weights, Channels channels) {
  // The largest of a channel is then near the top of f16's range.
  constexpr int exponent = 14;
  Codes result;
  Tensor scaled = weights.clone();
  auto numbers = scaled.getMutableElements<float>();
  for (double magnitude : findLargest(numbers, channels))
    result.scales.push_back(std::ldexp(1.0, std::ilogb(magnitude) - exponent));
  forEachWeight(
      std::ssize(numbers), channels, [&](int64_t at, int64_t channel) {
        numbers[at] = static_cast<float>(numbers[at] / result.scales[channel]);
      });
  result.codes = convert(scaled, DType::F16);
  return result;
}

double narrow::getWorstError(const Tensor &weights, Channels channels,
                             DType type) {
  Tensor rounded = convert(convert(weights, type), DType::F32);
  ArrayRef<float> before = weights.getElements<float>(),
                  after = rounded.getElements<float>();
  SmallVector<double> errors(channels.count), squares(channels.count);
  forEachWeight(std::ssize(before), channels, [&](int64_t at, int64_t channel) {
    double error = double{before[at]} - after[at];
    errors[channel] += error * error;
    squares[channel] += double{before[at]} * before[at];
  });
  double worst = 0;
  for (auto [error, square] : llvm::zip_equal(errors, squares))
    if (square > leastScale * leastScale)
      worst = std::max(worst, error / square);
  return std::sqrt(worst);
}
