//===- Npy.h - NumPy's file format ----------------------------------------===//

#ifndef XLAC_FORMATS_NPY_H
#define XLAC_FORMATS_NPY_H

#include "xlac/Support/Tensor.h"

#include "llvm/Support/raw_ostream.h"

namespace xlac {

/// Reads a file of version 1, 2 or 3, in either element order and byte order.
Expected<Tensor> readNpy(StringRef path);

/// NumPy has no bf16, so such a tensor is written as f32, which is exact.
/// `tensor` holds no strings.
void writeNpy(const Tensor &tensor, llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_FORMATS_NPY_H
