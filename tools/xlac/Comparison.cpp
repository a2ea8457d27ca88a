//===- Comparison.cpp - How far an output is from the expected one --------===//

#include "Comparison.h"

#include "Elements.h"

using namespace xlac;

/// Room for reordered sums and approximated functions through a deep network.
static double getDefaultTolerance(DType type) {
  switch (type) {
  case DType::BF16:
    return 5e-2;
  case DType::F16:
    return 1e-2;
  case DType::F64:
    return 1e-9;
  default:
    return 1e-4;
  }
}

static bool isFinite(std::complex<double> number) {
  return std::isfinite(number.real()) && std::isfinite(number.imag());
}

/// Infinite unless NaN and infinities are in the same places.
static double getDistance(double actual, double expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected)))
    return 0;
  double distance = std::abs(actual - expected);
  return std::isnan(distance) ? HUGE_VAL : distance;
}

static Comparison compareFloats(const Tensor &actual, const Tensor &expected,
                                double tolerance) {
  // Compiled code may flush denormals, so tiny outputs count as equal.
  double scale = expected.getDType() == DType::F64 ? 1e-290 : 1e-30;
  for (int64_t index : llvm::seq(expected.getNumElements()))
    if (std::complex<double> number = getNumber(expected, index);
        isFinite(number))
      scale = std::max(scale, std::abs(number));

  Comparison result = {tolerance};
  for (int64_t index : llvm::seq(expected.getNumElements())) {
    std::complex<double> left = getNumber(actual, index);
    std::complex<double> right = getNumber(expected, index);
    double error = std::hypot(getDistance(left.real(), right.real()),
                              getDistance(left.imag(), right.imag())) /
                   scale;
    result.mismatches += error > tolerance;
    if (error > result.error) {
      result.error = error;
      result.worst = index;
    }
  }
  return result;
}

static Comparison compareExactly(const Tensor &actual, const Tensor &expected) {
  int64_t width = getByteWidth(expected.getDType());
  Comparison result;
  for (int64_t index : llvm::seq(expected.getNumElements()))
    if (actual.getBytes().slice(index * width, width) !=
            expected.getBytes().slice(index * width, width) &&
        result.mismatches++ == 0)
      result.worst = index;
  return result;
}

Comparison Comparison::of(const Tensor &actual, const Tensor &expected,
                          const Options &options) {
  DType type = expected.getDType();
  if (!isFloat(type) && !isComplex(type))
    return compareExactly(actual, expected);
  double usual = getDefaultTolerance(type);
  // TF32 has as many digits as f16.
  if (options.precision != cuda::Precision::F32 && type != DType::F64)
    usual = std::max(
        usual, getDefaultTolerance(options.precision == cuda::Precision::BF16
                                       ? DType::BF16
                                       : DType::F16));
  return compareFloats(actual, expected, options.tolerance.value_or(usual));
}
