//===- Constants.h - Tensors as attributes --------------------------------===//
//
// MLIR hashes a DenseElementsAttr and never frees it, so only splats and small
// tensors take that form. Weights live in resource blobs.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_SUPPORT_CONSTANTS_H
#define XLAC_SUPPORT_CONSTANTS_H

#include "xlac/Support/Tensor.h"

#include "mlir/IR/BuiltinAttributes.h"

namespace xlac {

/// The attribute for `tensor`. A large one shares its elements if it owns them.
mlir::ElementsAttr toAttribute(mlir::MLIRContext *context,
                               const Tensor &tensor);

/// The same, but a blob whatever its size and elements, of which it has some.
mlir::ElementsAttr toBlobAttribute(mlir::MLIRContext *context,
                                   const Tensor &tensor);

/// The splat of `shape` whose elements equal the one in `element`.
mlir::ElementsAttr toSplatAttribute(mlir::MLIRContext *context,
                                    const Tensor &element,
                                    ArrayRef<int64_t> shape);

/// The elements of `attribute`. A splat is expanded. A blob is not copied: the
/// tensor is valid until the blob is released.
Tensor toTensor(mlir::ElementsAttr attribute);

/// The one element of a splat as a scalar, or nothing if it is no splat.
std::optional<Tensor> getSplatElement(mlir::ElementsAttr attribute);

/// Whether `attribute` is one that toTensor() can read.
bool hasElements(mlir::ElementsAttr attribute);

/// A short text that tells tensors apart by their type and their bytes, but not
/// by their shape.
std::string getDigest(const Tensor &tensor);

/// Frees the blob of `attribute`, if it has one. No op may still refer to it.
void releaseBlob(mlir::ElementsAttr attribute);

} // namespace xlac

#endif // XLAC_SUPPORT_CONSTANTS_H
