//===- Shape.cpp - Static shapes, and tensor types ------------------------===//

#include "xlac/Support/Shape.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace xlac;

int64_t xlac::getNumElements(ArrayRef<int64_t> shape) {
  return llvm::product_of(shape);
}

Shape xlac::getStrides(ArrayRef<int64_t> shape) {
  Shape strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim > 1; --dim)
    strides[dim - 2] = strides[dim - 1] * shape[dim - 1];
  return strides;
}

Shape xlac::getNonUnitDims(ArrayRef<int64_t> shape) {
  Shape dims;
  for (auto [dim, size] : llvm::enumerate(shape))
    if (size != 1)
      dims.push_back(dim);
  return dims;
}

static Shape squeeze(ArrayRef<int64_t> shape) {
  Shape sizes(shape);
  llvm::erase(sizes, 1);
  return sizes;
}

bool xlac::differByUnitDims(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  return squeeze(a) == squeeze(b);
}

Shape xlac::getSortedPositions(ArrayRef<int64_t> dims) {
  Shape positions;
  for (int64_t dim : dims)
    positions.push_back(
        llvm::count_if(dims, [&](int64_t other) { return other < dim; }));
  return positions;
}

std::string xlac::formatType(DType type, ArrayRef<int64_t> shape) {
  return llvm::formatv("{0}[{1:$[,]}]", getName(type),
                       llvm::make_range(shape.begin(), shape.end()));
}

ArrayRef<int64_t> xlac::getShape(Value tensor) {
  return cast<RankedTensorType>(tensor.getType()).getShape();
}

int64_t xlac::getRank(Value tensor) { return std::ssize(getShape(tensor)); }

int64_t xlac::getNumElements(Value tensor) {
  return getNumElements(getShape(tensor));
}

int64_t xlac::getByteSize(Value tensor) {
  return getNumElements(tensor) * getByteWidth(getDType(tensor));
}

DType xlac::getDType(Value tensor) { return getDType(tensor.getType()); }

DType xlac::getDType(Type tensorType) {
  if (std::optional<DType> type =
          toDType(cast<RankedTensorType>(tensorType).getElementType()))
    return *type;
  llvm_unreachable("not an element type of the core dialect");
}

std::string xlac::formatType(Value tensor) {
  return formatType(getDType(tensor), getShape(tensor));
}

RankedTensorType xlac::getTensorType(MLIRContext *context, DType type,
                                     ArrayRef<int64_t> shape) {
  return RankedTensorType::get(shape, getMlirType(context, type));
}
