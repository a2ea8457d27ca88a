//===- Shape.h - Static shapes, and tensor types --------------------------===//

#ifndef XLAC_SUPPORT_SHAPE_H
#define XLAC_SUPPORT_SHAPE_H

#include "xlac/Support/DType.h"

#include "mlir/IR/Location.h"
#include "mlir/IR/Value.h"

#include <string>

namespace xlac {

using Shape = SmallVector<int64_t, 4>;

int64_t getNumElements(ArrayRef<int64_t> shape);

/// Row-major strides, in elements.
Shape getStrides(ArrayRef<int64_t> shape);

/// The dimensions of `shape` whose size is not 1.
Shape getNonUnitDims(ArrayRef<int64_t> shape);

/// Whether two shapes are equal but for dimensions of size 1.
bool differByUnitDims(ArrayRef<int64_t> a, ArrayRef<int64_t> b);

/// The position that each of `dims`, which all differ, has once they are
/// sorted.
Shape getSortedPositions(ArrayRef<int64_t> dims);

/// Formats a type for messages: `f32[1,224,224,3]`.
std::string formatType(DType type, ArrayRef<int64_t> shape);

// The rest take a tensor of static shape whose element type is a DType.

ArrayRef<int64_t> getShape(mlir::Value tensor);
int64_t getRank(mlir::Value tensor);
int64_t getNumElements(mlir::Value tensor);
int64_t getByteSize(mlir::Value tensor);
DType getDType(mlir::Value tensor);
DType getDType(mlir::Type tensorType);
std::string formatType(mlir::Value tensor);

mlir::RankedTensorType getTensorType(mlir::MLIRContext *context, DType type,
                                     ArrayRef<int64_t> shape);

} // namespace xlac

#endif // XLAC_SUPPORT_SHAPE_H
