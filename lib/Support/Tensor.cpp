//===- Tensor.cpp - A tensor in the compiler's memory ---------------------===//

#include "xlac/Support/Tensor.h"

#include "xlac/Support/Strings.h"

#include "llvm/Support/Alignment.h"
#include "llvm/Support/MemAlloc.h"

using namespace xlac;

Tensor Tensor::allocate(DType type, ArrayRef<int64_t> shape) {
  constexpr llvm::Align alignment = llvm::Align::Constant<64>();
  // calloc gets large blocks as untouched pages, which memset would fault in.
  std::shared_ptr<void> block(
      llvm::safe_calloc(xlac::getNumElements(shape) * getByteWidth(type) +
                            alignment.value(),
                        1),
      std::free);
  return wrap(type, shape,
              static_cast<char *>(block.get()) +
                  llvm::offsetToAlignedAddr(block.get(), alignment),
              block);
}

Tensor Tensor::wrap(DType type, ArrayRef<int64_t> shape, const void *data,
                    const std::shared_ptr<const void> &owner) {
  Tensor tensor;
  tensor.type = type;
  tensor.shape.assign(shape);
  tensor.data = {owner, static_cast<char *>(const_cast<void *>(data))};
  return tensor;
}

Tensor Tensor::reshape(ArrayRef<int64_t> newShape) const {
  assert(xlac::getNumElements(newShape) == getNumElements());
  Tensor tensor = *this;
  tensor.shape.assign(newShape);
  return tensor;
}

Tensor Tensor::clone() const {
  if (isString(type))
    return makeStrings(shape, getElements<StringRef>());
  Tensor tensor = allocate(type, shape);
  llvm::copy(getBytes(), tensor.getMutableBytes().begin());
  return tensor;
}
