//===- Wide.h - The four types that arithmetic is done in -----------------===//
//
// Elements are widened to int64_t, uint64_t, double or Complex, computed there,
// and rounded or wrapped once when they are stored. For the basic operations on
// floats that gives the same bits as computing in the narrow type.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_LIB_REFERENCE_WIDE_H
#define XLAC_LIB_REFERENCE_WIDE_H

#include "xlac/Support/Tensor.h"

#include <cmath>
#include <complex>
#include <vector>

namespace xlac::reference {

using Complex = std::complex<double>;

/// Calls `function` with a zero of the type that holds every value of `type`.
template <typename Function>
auto withWideType(DType type, Function function) {
  if (isComplex(type))
    return function(Complex());
  if (isFloat(type))
    return function(double());
  if (isSigned(type))
    return function(int64_t());
  return function(uint64_t());
}

/// Like TensorFlow on a CPU, arithmetic takes a denormal operand for a zero of
/// its sign, and gives that for a denormal result. What only copies bits keeps
/// them. The denormals of f16 always stay, as they are normal numbers in f32.
enum class Denormals : uint8_t { Flush, Keep };

/// Reads `count` elements from position `first` on. `Wide` must be the type
/// that withWideType() gives for the tensor.
template <typename Wide>
void load(const Tensor &tensor, int64_t first, int64_t count, Wide *values,
          Denormals denormals = Denormals::Flush);

/// Writes elements of any type, converting as `core.convert` does.
template <typename Wide>
void store(Tensor &tensor, int64_t first, int64_t count, const Wide *values,
           Denormals denormals = Denormals::Flush);

template <typename Wide>
std::vector<Wide> loadAll(const Tensor &tensor) {
  std::vector<Wide> values(tensor.getNumElements());
  load(tensor, 0, std::ssize(values), values.data());
  return values;
}

template <typename Wide>
void storeAll(Tensor &tensor, const std::vector<Wide> &values) {
  store(tensor, 0, std::ssize(values), values.data());
}

/// Integers wrap.
template <typename Wide>
Wide add(Wide a, Wide b) {
  if constexpr (std::is_integral_v<Wide>)
    return static_cast<uint64_t>(a) + static_cast<uint64_t>(b);
  else
    return a + b;
}

/// Integers wrap. Unlike the C++ operator, and like TensorFlow's vector code,
/// this does not turn a complex NaN back into an infinity.
template <typename Wide>
Wide multiply(Wide a, Wide b) {
  if constexpr (std::is_integral_v<Wide>)
    return static_cast<uint64_t>(a) * static_cast<uint64_t>(b);
  else if constexpr (std::is_same_v<Wide, Complex>)
    return {a.real() * b.real() - a.imag() * b.imag(),
            a.real() * b.imag() + a.imag() * b.real()};
  else
    return a * b;
}

template <typename Wide>
bool isNan(Wide a) {
  if constexpr (std::is_floating_point_v<Wide>)
    return std::isnan(a);
  else
    return false;
}

template <typename Wide>
Wide minimum(Wide a, Wide b) {
  return a < b || isNan(a) ? a : b;
}

template <typename Wide>
Wide maximum(Wide a, Wide b) {
  return a > b || isNan(a) ? a : b;
}

} // namespace xlac::reference

#endif // XLAC_LIB_REFERENCE_WIDE_H
