//===- Deviation.h - Numbers that are known up to rounding ----------------===//

#ifndef XLAC_LIB_REFERENCE_BOUNDS_DEVIATION_H
#define XLAC_LIB_REFERENCE_BOUNDS_DEVIATION_H

#include "xlac/Reference/Bounds.h"

#include <array>
#include <cmath>

namespace xlac::reference {

/// The two distances of one element. One that is not finite allows anything.
/// For NaN or an infinity, any other distance allows only that same value.
struct Deviation {
  static Deviation of(double distance) { return {distance, distance}; }
  static Deviation unbounded() { return of(HUGE_VAL); }

  bool isZero() const { return worst == 0; }
  bool isUnbounded() const { return !std::isfinite(getReach()); }

  /// How near a step must be for the element to fall on either side of it. A
  /// step makes a whole jump of a small error, so this has a wider margin than
  /// the likely distance.
  double getReach() const { return std::min(worst, 4 * likely); }

  /// Applies a function from distances to distances.
  template <typename Function>
  Deviation map(Function function) const {
    return {function(worst), function(likely)};
  }

  double worst = 0, likely = 0;
};

/// One of the two distances.
using Measure = double Deviation::*;
inline constexpr std::array measures = {&Deviation::worst, &Deviation::likely};

/// The deviation of a sum of two numbers with unrelated errors.
inline Deviation operator+(Deviation a, Deviation b) {
  double squares = a.likely * a.likely + b.likely * b.likely;
  return {a.worst + b.worst,
          std::isnormal(squares) ? std::sqrt(squares) : a.likely + b.likely};
}

inline Deviation operator*(Deviation deviation, double factor) {
  return {deviation.worst * factor, deviation.likely * factor};
}

/// An element of any type. A string counts as zero.
struct Number {
  double getSize() const {
    return imaginary == 0 ? std::abs(value) : std::hypot(value, imaginary);
  }
  /// Zero for NaN and the infinities, which have no rounding error to pass on.
  double getFiniteSize() const { return isFinite() ? getSize() : 0; }
  bool isFinite() const {
    return std::isfinite(value) && std::isfinite(imaginary);
  }

  /// The greatest power of two of which the number is a multiple. It is
  /// infinite for zero, and for what is not finite.
  double getGrain() const;

  /// Whether rounding leaves open if the number is zero, or on which side.
  bool isNearZero() const {
    return !deviation.isZero() && getSize() <= deviation.getReach();
  }

  double value = 0, imaginary = 0;
  Deviation deviation = {};
};

/// Zero if both are NaN or the same infinity, and infinite if just one is.
double getDistance(double a, double b);
double getDistance(const Number &a, const Number &b);

/// What a type can hold.
struct Format {
  explicit Format(DType type);

  /// Whether every multiple of `grain` up to `size` is a normal number.
  bool holds(double size, double grain) const {
    return grain >= leastNormal && size * unit < grain;
  }

  /// The deviation from rounding a number of `size`, in the reference and in a
  /// result that is `ulps` units in the last place off.
  Deviation getRounding(double size, double ulps = 0.5) const {
    return Deviation::of((2 * ulps + 1) * unit * size);
  }

  /// The deviation of a result whose value is `exact` before it is stored, with
  /// `carried` from its operands. It may overflow, wrap or be flushed to zero.
  Deviation store(double exact, Deviation carried,
                  Deviation rounding = {}) const;

  DType type;
  bool isIntegral;
  /// The relative error of one rounding, which is zero for integers.
  double unit = 0;
  double leastNormal = 0;
  /// The error of a result that is too small to be a normal number.
  double underflow = 0;
  /// The range of an integer, or the least floats that round to infinity.
  double least = 0, greatest = 0;
};

/// A tensor of f64 with `function` of each position.
template <typename Function>
Tensor tabulate(ArrayRef<int64_t> shape, Function function) {
  Tensor table = Tensor::allocate(DType::F64, shape);
  for (auto [i, element] : llvm::enumerate(table.getMutableElements<double>()))
    element = function(i);
  return table;
}

inline double getElement(const Tensor &table, int64_t i) {
  return reinterpret_cast<const double *>(table.getBytes().data())[i];
}

/// The elements of an operand as arithmetic sees them: a denormal may be zero.
class Numbers {
public:
  explicit Numbers(const BoundedTensor &tensor);
  explicit Numbers(const Tensor &tensor) : Numbers(BoundedTensor{tensor}) {}

  int64_t size() const { return values.getNumElements(); }
  bool isExact() const { return !distances; }

  Number operator[](int64_t i) const {
    return {real[i], imaginary ? imaginary[i] : 0,
            worst ? Deviation{worst[i], likely[i]} : Deviation()};
  }

  /// A tensor of f64 with `function` of each number.
  template <typename Function>
  Tensor map(Function function) const {
    return tabulate(values.getShape(),
                    [&](int64_t i) { return function((*this)[i]); });
  }

  /// The real parts, as f64.
  const Tensor &getValues() const { return values; }

private:
  Tensor values, imaginaryParts;
  std::optional<BoundedTensor::Distances> distances;
  /// The elements of those tensors, or null.
  const double *real = nullptr, *imaginary = nullptr;
  const double *worst = nullptr, *likely = nullptr;
};

/// `value` with the deviation that `getDeviation` gives for each position.
BoundedTensor attach(const Tensor &value,
                     function_ref<Deviation(int64_t)> getDeviation);

} // namespace xlac::reference

#endif // XLAC_LIB_REFERENCE_BOUNDS_DEVIATION_H
