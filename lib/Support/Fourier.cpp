//===- Fourier.cpp - The numbers of Fourier transforms --------------------===//

#include "xlac/Support/Fourier.h"

#include <numbers>

using namespace xlac;

std::complex<double> xlac::getRootOfUnity(int64_t power, int64_t order,
                                          bool isInverse) {
  int64_t quarters = 4 * (power % order);
  int64_t nearest = (quarters + order / 2) / order;
  double rest = static_cast<double>(quarters - nearest * order) /
                static_cast<double>(order);
  std::complex<double> root = std::polar(1.0, std::numbers::pi / 2 * rest);
  for (; nearest > 0; --nearest)
    root = {-root.imag(), root.real()};
  return isInverse ? root : std::conj(root);
}

Shape xlac::getPrimeFactors(int64_t number) {
  Shape factors;
  for (int64_t factor = 2; factor * factor <= number; ++factor)
    for (; number % factor == 0; number /= factor)
      factors.push_back(factor);
  if (number > 1)
    factors.push_back(number);
  return factors;
}
