//===- Constants.cpp - Tensors as attributes ------------------------------===//

#include "xlac/Support/Constants.h"

#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/Support/xxhash.h"

#include <atomic>

using namespace mlir;
using namespace xlac;

/// Enough for shapes, permutations and paddings, which tests want to read.
static constexpr int64_t maxInlineElements = 64;

/// Whether the elements all have the same bits.
static bool isSplat(const Tensor &tensor) {
  ArrayRef<char> bytes = tensor.getBytes();
  int64_t width = getByteWidth(tensor.getDType());
  return !bytes.empty() && bytes.drop_front(width) == bytes.drop_back(width);
}

/// `bytes` holds every element, or one that stands for all.
static DenseElementsAttr toDense(RankedTensorType type, ArrayRef<char> bytes) {
  if (type.getNumElements() == 0)
    bytes = {};
  if (getDType(type) != DType::Bool)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  SmallVector<bool> bits(bytes.begin(), bytes.end());
  return DenseElementsAttr::get(type, bits);
}

ElementsAttr xlac::toAttribute(MLIRContext *context, const Tensor &tensor) {
  RankedTensorType type =
      getTensorType(context, tensor.getDType(), tensor.getShape());
  if (isSplat(tensor))
    return toDense(
        type, tensor.getBytes().take_front(getByteWidth(tensor.getDType())));
  if (tensor.getNumElements() <= maxInlineElements)
    return toDense(type, tensor.getBytes());
  return toBlobAttribute(context, tensor);
}

ElementsAttr xlac::toBlobAttribute(MLIRContext *context, const Tensor &tensor) {
  RankedTensorType type =
      getTensorType(context, tensor.getDType(), tensor.getShape());
  Tensor kept = tensor.isOwning() ? tensor : tensor.clone();
  AsmResourceBlob blob(
      kept.getBytes(), getByteWidth(kept.getDType()),
      [kept](void *, size_t, size_t) {}, /*dataIsMutable=*/false);
  // MLIR renames a clash by trying every number in turn, which is quadratic.
  static std::atomic<uint64_t> count;
  return DenseResourceElementsAttr::get(type, "blob" + std::to_string(count++),
                                        std::move(blob));
}

ElementsAttr xlac::toSplatAttribute(MLIRContext *context, const Tensor &element,
                                    ArrayRef<int64_t> shape) {
  assert(element.getNumElements() == 1);
  return toDense(getTensorType(context, element.getDType(), shape),
                 element.getBytes());
}

std::optional<Tensor> xlac::getSplatElement(ElementsAttr attribute) {
  auto dense = dyn_cast<DenseElementsAttr>(attribute);
  if (!dense || !dense.isSplat() || dense.empty())
    return std::nullopt;
  DType type = getDType(dense.getType());
  Tensor element = Tensor::allocate(type, {});
  if (type == DType::Bool)
    element.getMutableElements<bool>()[0] = dense.getSplatValue<bool>();
  else
    llvm::copy(dense.getRawData(), element.getMutableBytes().begin());
  return element;
}

Tensor xlac::toTensor(ElementsAttr attribute) {
  DType type = getDType(attribute.getShapedType());
  ArrayRef<int64_t> shape = attribute.getShapedType().getShape();
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return Tensor::wrap(type, shape, resource.getData().data());

  auto dense = cast<DenseElementsAttr>(attribute);
  Tensor tensor = Tensor::allocate(type, shape);
  if (type == DType::Bool) {
    llvm::copy(dense.getValues<bool>(),
               tensor.getMutableElements<bool>().begin());
    return tensor;
  }
  MutableArrayRef<char> bytes = tensor.getMutableBytes();
  for (char *next = bytes.begin(); next != bytes.end();)
    next = llvm::copy(dense.getRawData(), next);
  return tensor;
}

bool xlac::hasElements(ElementsAttr attribute) {
  std::optional<DType> type = toDType(attribute.getElementType());
  if (!type)
    return false;
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    return std::ssize(resource.getData()) ==
           attribute.getNumElements() * getByteWidth(*type);
  return isa<DenseElementsAttr>(attribute);
}

std::string xlac::getDigest(const Tensor &tensor) {
  ArrayRef<char> bytes = tensor.getBytes();
  uint64_t hash = llvm::xxh3_64bits(StringRef(bytes.data(), bytes.size()));
  return (Twine(tensor.getNumElements()) + "x" + getName(tensor.getDType()) +
          " " + Twine::utohexstr(hash))
      .str();
}

void xlac::releaseBlob(ElementsAttr attribute) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attribute))
    resource.getRawHandle().getResource()->setBlob(AsmResourceBlob());
}
