//===- Deviation.cpp - Numbers that are known up to rounding --------------===//

#include "Deviation.h"

#include "xlac/Reference/Evaluate.h"

#include <bit>
#include <complex>
#include <limits>

using namespace xlac;
using namespace xlac::reference;

/// How far apart the worst and the likely distance may be. The likely one is
/// some eight standard deviations, so this covers a sum of a million terms that
/// all have the same error.
static constexpr double maxSpread = 128;

static double getGrain(double x) {
  if (x == 0 || !std::isfinite(x))
    return HUGE_VAL;
  // Clearing the lowest bit of the fraction takes away just the grain.
  double size = std::abs(x);
  auto bits = std::bit_cast<uint64_t>(size);
  bool isPowerOfTwo = (bits << 12) == 0;
  return isPowerOfTwo ? size : size - std::bit_cast<double>(bits & (bits - 1));
}

double Number::getGrain() const {
  return std::min(::getGrain(value), ::getGrain(imaginary));
}

double reference::getDistance(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b)))
    return 0;
  double distance = std::abs(a - b);
  return std::isnan(distance) ? HUGE_VAL : distance;
}

double reference::getDistance(const Number &a, const Number &b) {
  return Number{getDistance(a.value, b.value),
                getDistance(a.imaginary, b.imaginary)}
      .getSize();
}

Format::Format(DType type)
    : type(type), isIntegral(!isFloat(type) && !isComplex(type)) {
  if (isIntegral) {
    int bits = type == DType::Bool ? 1 : 8 * getByteWidth(type);
    least = isSigned(type) ? -std::ldexp(1, bits - 1) : 0;
    greatest = least + std::ldexp(1, bits) - 1;
    return;
  }
  bool isWide = getPartType(type) == DType::F64;
  int digits = isWide                ? 53
               : type == DType::F16  ? 11
               : type == DType::BF16 ? 8
                                     : 24;
  int maxExponent = isWide ? 1023 : type == DType::F16 ? 15 : 127;
  unit = std::ldexp(1, -digits);
  leastNormal = std::ldexp(1, 1 - maxExponent);
  // The denormals of f16 are normal in the f32 that computes them.
  underflow = 2 * leastNormal * (type == DType::F16 ? unit : 1);
  greatest = isWide ? HUGE_VAL : std::ldexp(2 - unit, maxExponent);
  least = -greatest;
}

Deviation Format::store(double exact, Deviation carried,
                        Deviation rounding) const {
  if (isIntegral)
    return carried.map([&](double distance) {
      bool fits = exact - distance >= least && exact + distance <= greatest;
      return distance == 0 || fits ? distance : HUGE_VAL;
    });
  if (!std::isfinite(exact))
    return carried.map(
        [](double distance) { return std::isfinite(distance) ? 0 : HUGE_VAL; });

  double size = std::abs(exact);
  Deviation total = carried + rounding;
  // One part of a complex number may be tiny, whatever its size.
  bool mayBeTiny = size - total.worst < 2 * leastNormal || isComplex(type);
  if (size + total.worst > 0 && mayBeTiny)
    total = total + Deviation::of(underflow);
  for (Measure measure : measures) {
    if (size + carried.*measure < greatest)
      continue;
    // A fused addition can bring back what has overflowed by a little, and
    // arithmetic in f32 whatever has overflowed f16. Of a complex number, one
    // part may stay finite.
    bool mustOverflow = size - carried.*measure > 2 * greatest &&
                        type != DType::F16 && !isComplex(type);
    total.*measure = mustOverflow ? 0 : HUGE_VAL;
  }
  return total;
}

Numbers::Numbers(const BoundedTensor &tensor) : distances(tensor.distances) {
  DType type = tensor.value.getDType();
  ArrayRef<int64_t> shape = tensor.value.getShape();
  values = isString(type) ? Tensor::allocate(DType::F64, shape)
                          : convert(tensor.value, DType::F64);
  real = values.getElements<double>().data();
  if (isComplex(type)) {
    Tensor wide = convert(tensor.value, DType::C128);
    auto elements = wide.getElements<std::complex<double>>();
    imaginaryParts =
        tabulate(shape, [&](int64_t i) { return elements[i].imag(); });
    imaginary = imaginaryParts.getElements<double>().data();
  }
  auto pointAtDistances = [&] {
    worst = distances->worst.getElements<double>().data();
    likely = distances->likely.getElements<double>().data();
  };
  if (distances)
    pointAtDistances();

  double limit = type == DType::F16 ? 0 : Format(type).leastNormal;
  auto getFlushed = [&](int64_t i) {
    auto flush = [&](double x) {
      return std::abs(x) < limit ? std::abs(x) : 0;
    };
    return flush(real[i]) + (imaginary ? flush(imaginary[i]) : 0);
  };
  if (llvm::any_of(llvm::seq(size()),
                   [&](int64_t i) { return getFlushed(i) > 0; })) {
    distances = attach(tensor.value, [&](int64_t i) {
                  return (*this)[i].deviation + Deviation::of(getFlushed(i));
                }).distances;
    pointAtDistances();
  }
}

BoundedTensor reference::attach(const Tensor &value,
                                function_ref<Deviation(int64_t)> getDeviation) {
  BoundedTensor result = {value};
  double limit = value.getDType() == DType::Bool ? 1 : HUGE_VAL;
  double *worst = nullptr, *likely = nullptr;
  for (int64_t i : llvm::seq(value.getNumElements())) {
    // NaN comes from an infinite distance times zero, and fails this test.
    Deviation deviation = getDeviation(i).map(
        [&](double distance) { return distance < limit ? distance : limit; });
    if (deviation.worst == 0 || deviation.likely == 0)
      continue;
    if (!worst) {
      result.distances = {Tensor::allocate(DType::F64, value.getShape()),
                          Tensor::allocate(DType::F64, value.getShape())};
      worst = result.distances->worst.getMutableElements<double>().data();
      likely = result.distances->likely.getMutableElements<double>().data();
    }
    worst[i] = std::min(deviation.worst, maxSpread * deviation.likely);
    likely[i] = std::min(deviation.likely, maxSpread * deviation.worst);
  }
  return result;
}
