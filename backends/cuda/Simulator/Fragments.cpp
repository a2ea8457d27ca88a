//===- Fragments.cpp - What tensor cores compute --------------------------===//

#include "Fragments.h"

#include "llvm/ADT/APFloat.h"

#include <cmath>

using namespace xlac;
using namespace xlac::cuda;
using llvm::APFloat;

/// TF32 is an f32 without these bits.
static constexpr uint32_t droppedBits = 0x1fff;

static const llvm::fltSemantics &getSemantics(Precision precision) {
  return precision == Precision::F16 ? APFloat::IEEEhalf() : APFloat::BFloat();
}

uint32_t cuda::roundTo(Precision precision, float value) {
  auto bits = llvm::bit_cast<uint32_t>(value);
  if (precision == Precision::TF32)
    return (std::isnan(value) ? INT32_MAX : bits + droppedBits / 2 + 1) &
           ~droppedBits;
  APFloat number(value);
  bool isInexact = false;
  number.convert(getSemantics(precision), APFloat::rmNearestTiesToEven,
                 &isInexact);
  return number.bitcastToAPInt().getZExtValue();
}

static float unpack(Precision precision, uint32_t bits, unsigned half) {
  if (precision == Precision::TF32)
    return llvm::bit_cast<float>(bits & ~droppedBits);
  return APFloat(getSemantics(precision),
                 llvm::APInt(16, bits >> 16 * half & UINT16_MAX))
      .convertToFloat();
}

void cuda::multiplyFragments(Precision precision,
                             const std::array<Fragment *, warpSize> &lanes) {
  // Lane 4g + t has the rows g and g + 8 on the left, and the column g on the
  // right. Of each half of the depth, it has quarter t.
  unsigned packed = precision == Precision::TF32 ? 1 : 2, depth = 8 * packed;
  std::array<std::array<float, 16>, 16> rows{}, columns{};
  for (size_t lane = 0; lane < warpSize; ++lane) {
    for (size_t half = 0; half < 2; ++half) {
      for (size_t part = 0; part < packed; ++part) {
        size_t g = lane / 4, k = half * depth / 2 + lane % 4 * packed + part;
        rows[g][k] = unpack(precision, lanes[lane]->left[2 * half], part);
        rows[g + 8][k] =
            unpack(precision, lanes[lane]->left[2 * half + 1], part);
        columns[g][k] = unpack(precision, lanes[lane]->right[half], part);
      }
    }
  }
  // It has the sums of its rows in the columns 2t and 2t + 1.
  for (size_t lane = 0; lane < warpSize; ++lane)
    for (auto [index, sum] : llvm::enumerate(lanes[lane]->sums))
      for (size_t k = 0; k < depth; ++k)
        sum += rows[lane / 4 + index / 2 * 8][k] *
               columns[lane % 4 * 2 + index % 2][k];
}
