//===- Values.h - The values that users give to tensors -------------------===//

#ifndef XLAC_FORMATS_VALUES_H
#define XLAC_FORMATS_VALUES_H

#include "xlac/Support/Tensor.h"

namespace xlac {

/// Reads `true`, `0.5`, `1,2,3`, `[1,2,3]` or `(1, 2, 3)` as a scalar or a
/// vector of `type`.
Expected<Tensor> parseLiteral(StringRef literal, DType type);

/// Whether a file of type `given` can serve a tensor of type `wanted`, if its
/// values fit.
bool isConvertible(DType given, DType wanted);

/// `values` as `type`, to which they are convertible. A float may be rounded to
/// another float; any other change of a value is an error.
Expected<Tensor> convertValues(const Tensor &values, DType type);

} // namespace xlac

#endif // XLAC_FORMATS_VALUES_H
