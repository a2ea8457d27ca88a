//===- Weights.cpp - Which weights tolerate being rewritten ---------------===//

#include "xlac/Analysis/Weights.h"

#include <array>
#include <climits>
#include <cmath>
#include <limits>

using namespace xlac;

/// Whether the weights of a column are all integers, all have very few digits,
/// or together fit two thirds of the digits of `T`, counted from the highest
/// bit of any to the lowest of any. Trained weights that were once stored as
/// f16 or bf16 are none of these, if the column is long.
template <typename T>
static bool hasFewDigits(ArrayRef<T> weights, size_t column, size_t columns) {
  constexpr int digits = std::numeric_limits<T>::digits;
  int highest = INT_MIN, lowest = INT_MAX, longest = 0;
  for (size_t at = column; at < weights.size(); at += columns) {
    if (!std::isnormal(weights[at]))
      continue;
    // The weight is a multiple of 2^low, and less than 2^high.
    int high = 0;
    T fraction = std::frexp(std::abs(weights[at]), &high);
    auto bits = static_cast<uint64_t>(std::ldexp(fraction, digits));
    int low = high - digits + llvm::countr_zero(bits);
    highest = std::max(highest, high);
    lowest = std::min(lowest, low);
    longest = std::max(longest, high - low);
    bool areIntegers = lowest >= 0 && highest <= digits;
    if (!areIntegers && longest > 4 && highest - lowest > digits * 2 / 3)
      return false;
  }
  return longest > 0;
}

bool xlac::mayGiveExactSums(const Tensor &weights) {
  size_t columns = weights.getShape().back();
  return llvm::any_of(llvm::seq(columns), [&](size_t column) {
    return weights.getDType() == DType::F32
               ? hasFewDigits(weights.getElements<float>(), column, columns)
               : hasFewDigits(weights.getElements<double>(), column, columns);
  });
}

namespace {
/// Counts taps by their gap: how many times the largest tap of their input and
/// output channel can be halved and still exceed them.
class TapGaps {
public:
  /// Zeros count as this gap.
  static constexpr int maxGap = 20;

  /// Returns the gap of `tap`.
  int add(double tap, double largest) {
    int gap = 0;
    for (; gap < maxGap && std::abs(tap) < largest / 2; ++gap)
      largest /= 2;
    ++counts[gap];
    return gap;
  }

  /// Among trained or random weights, about one tap in 2^gap has that gap or
  /// more. Whether the share is nowhere far above that.
  bool areByChance(int64_t taps) const {
    constexpr int64_t margin = 16;
    int64_t count = 0;
    for (int gap = maxGap; gap > 0; --gap) {
      count += counts[gap];
      if (count > (margin * taps) >> gap)
        return false;
    }
    return true;
  }

private:
  std::array<int64_t, maxGap + 1> counts = {};
};

/// What the taps of one output channel have in common.
struct Column {
  bool hasPositive = false, hasNegative = false;
  int widestGap = 0;
};
} // namespace

template <typename T>
static bool hasEvenTaps(ArrayRef<T> filter, size_t channels, size_t filters) {
  // The difference of two tiny inputs can be a denormal, which counts as zero.
  // A large tap would make a sizeable error of that.
  constexpr T limit = 256;
  size_t pairs = channels * filters;
  TapGaps gaps;
  std::vector<Column> columns(filters);
  for (size_t pair = 0; pair < pairs; ++pair) {
    T largest = 0;
    for (size_t at = pair; at < filter.size(); at += pairs) {
      if (!(std::abs(filter[at]) < limit))
        return false;
      largest = std::max(largest, std::abs(filter[at]));
    }
    Column &column = columns[pair % filters];
    for (size_t at = pair; at < filter.size(); at += pairs) {
      column.hasPositive |= filter[at] > 0;
      column.hasNegative |= filter[at] < 0;
      column.widestGap =
          std::max(column.widestGap, gaps.add(filter[at], largest));
    }
  }
  // A transform magnifies the rounding error about 2^4 times, and another 2^4
  // is the margin by which the least tap must exceed that error.
  constexpr int signSafeGap =
      std::min(std::numeric_limits<T>::digits - 8, TapGaps::maxGap);
  return gaps.areByChance(std::ssize(filter)) &&
         llvm::all_of(columns, [](const Column &column) {
           return (column.hasPositive && column.hasNegative) ||
                  column.widestGap < signSafeGap;
         });
}

bool xlac::hasEvenTaps(const Tensor &filter) {
  size_t channels = filter.getShape().end()[-2],
         filters = filter.getShape().back();
  return filter.getDType() == DType::F32
             ? ::hasEvenTaps(filter.getElements<float>(), channels, filters)
             : ::hasEvenTaps(filter.getElements<double>(), channels, filters);
}
