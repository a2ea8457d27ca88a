//===- Rounding.cpp - Weights as bytes with scales ------------------------===//

#include "Rounding.h"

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

static SmallVector<double> chooseScales(const Tensor &tensor, Channels channels,
                                        bool pairs) {
  ArrayRef<float> weights = tensor.getElements<float>();
  SmallVector<float> largest(channels.count), largestPair(channels.count);
  forEachWeight(
      std::ssize(weights), channels, [&](int64_t at, int64_t channel) {
        largest[channel] = std::max(largest[channel], std::abs(weights[at]));
      });
  for (int64_t row = 0; pairs && row * channels.count < std::ssize(weights);
       ++row) {
    if (row % tensor.getShape().end()[-2] % 2 == 0)
      continue;
    ArrayRef<float> rows = weights.drop_front((row - 1) * channels.count);
    for (auto [column, pair] : llvm::enumerate(largestPair))
      pair = std::max(pair,
                      std::abs(rows[column] + rows[channels.count + column]));
  }

  // Rounding can add one to the sum of a pair.
  SmallVector<double> scales, steps;
  for (auto [channel, one, pair] : llvm::enumerate(largest, largestPair)) {
    scales.push_back(
        std::max<double>(std::max(one, pair) / INT8_MAX, leastScale));
    if (steps.size() < channel)
      continue;
    if (scales.back() == leastScale)
      steps.push_back(leastScale);
    else if (double step = findGridStep(weights, channels, channel, one))
      steps.push_back(step);
  }
  return steps.size() == scales.size() ? steps : scales;
}

Codes Codes::of(const Tensor &weights, Channels channels, bool pairs) {
  ArrayRef<float> numbers = weights.getElements<float>();
  Codes result = {Tensor::allocate(DType::I8, weights.getShape()), {}};
  if (!llvm::all_of(numbers, [](float x) { return std::isfinite(x); })) {
    result.error = NAN;
    return result;
  }
  result.scales = chooseScales(weights, channels, pairs);

  MutableArrayRef<int8_t> codes = result.codes.getMutableElements<int8_t>();
  double errors = 0, squares = 0;
  int64_t nonzero = 0, lost = 0;
  forEachWeight(std::ssize(codes), channels, [&](int64_t at, int64_t channel) {
    double weight = numbers[at], scale = result.scales[channel];
    auto code =
        static_cast<int8_t>(weight / scale + std::copysign(0.5, weight));
    double error = weight - code * scale;
    codes[at] = code;
    errors += error * error;
    squares += weight * weight;
    nonzero += weight != 0;
    lost += weight != 0 && code == 0;
  });
  if (nonzero > 0) {
    result.error = std::sqrt(errors / squares);
    result.lost = static_cast<double>(lost) / static_cast<double>(nonzero);
  }
  return result;
}

double narrow::getRelativeError(const Tensor &weights, const Tensor &rounded) {
  Tensor widened = convert(rounded, DType::F32);
  double errors = 0, squares = 0;
  for (auto [weight, approximation] : llvm::zip_equal(
           weights.getElements<float>(), widened.getElements<float>())) {
    double error = double{weight} - approximation;
    errors += error * error;
    squares += double{weight} * weight;
  }
  return errors == 0 ? 0 : std::sqrt(errors / squares);
}
