//===- Elements.h - Single elements of tensors of any type ----------------===//

#ifndef XLAC_DRIVER_RUN_ELEMENTS_H
#define XLAC_DRIVER_RUN_ELEMENTS_H

#include "xlac/Support/Tensor.h"

#include <complex>
#include <string>

namespace xlac {

/// Element `index` of a tensor of real or complex floats.
std::complex<double> getNumber(const Tensor &tensor, int64_t index);

/// With enough digits to tell it from any other value of its type.
std::string formatElement(const Tensor &tensor, int64_t index);

} // namespace xlac

#endif // XLAC_DRIVER_RUN_ELEMENTS_H
