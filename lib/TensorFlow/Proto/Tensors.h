//===- Tensors.h - From TensorFlow's types and tensors to MLIR's ----------===//

#ifndef XLAC_LIB_TENSORFLOW_PROTO_TENSORS_H
#define XLAC_LIB_TENSORFLOW_PROTO_TENSORS_H

#include "TensorFlow.pb.h"
#include "xlac/Support/Shape.h"

#include "mlir/IR/BuiltinAttributeInterfaces.h"

namespace xlac {

/// An element type or `!graph.opaque`. A reference is the type it refers to,
/// and a quantized type is the integer that stores it.
mlir::Type convertType(proto::DataType type, mlir::MLIRContext *context);

proto::DataType toDataType(DType type);

/// The type that holds elements of `type`, which may be quantized.
Expected<DType> getStorageType(proto::DataType type);

Expected<Shape> getStaticShape(const proto::TensorShapeProto &shape);

/// Moves the content out of `tensor`. `expandedBytes` counts the graph's
/// tensors that repeat their last value, and is limited.
Expected<mlir::ElementsAttr> convertTensor(proto::TensorProto &tensor,
                                           int64_t &expandedBytes,
                                           mlir::MLIRContext *context);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_PROTO_TENSORS_H
