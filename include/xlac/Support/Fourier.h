//===- Fourier.h - The numbers of Fourier transforms ----------------------===//

#ifndef XLAC_SUPPORT_FOURIER_H
#define XLAC_SUPPORT_FOURIER_H

#include "xlac/Support/Shape.h"

#include <complex>

namespace xlac {

/// exp(-2 pi i power / order), or for an inverse transform its conjugate. It is
/// exact on the axes.
std::complex<double> getRootOfUnity(int64_t power, int64_t order,
                                    bool isInverse);

/// In ascending order, with repeats.
Shape getPrimeFactors(int64_t number);

} // namespace xlac

#endif // XLAC_SUPPORT_FOURIER_H
