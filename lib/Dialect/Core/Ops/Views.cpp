//===- Views.cpp - Ops that only change the position of elements ----------===//

#include "Verification.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult BroadcastOp::verify() {
  if (failed(verifyList(*this, "dims", getDims(), getRank(getInput()), 0)) ||
      failed(verifyAscendingDims(*this, getDims(), getResult())))
    return failure();
  ArrayRef<int64_t> shape = getShape(getResult());
  for (auto [size, dim] : llvm::zip_equal(getShape(getInput()), getDims()))
    if (size != 1 && size != shape[dim])
      return emitOpError() << "cannot stretch " << size << " to " << shape[dim];
  return verifyResult(*this, getDType(getInput()), shape);
}

LogicalResult ReshapeOp::verify() {
  if (getNumElements(getInput()) != getNumElements(getResult()))
    return emitOpError("changes the number of elements");
  return verifyResult(*this, getDType(getInput()), getShape(getResult()));
}

LogicalResult TransposeOp::verify() {
  if (std::ssize(getPermutation()) != getRank(getInput()) ||
      !isPermutationVector(getPermutation()))
    return emitOpError("needs a permutation of the dimensions");
  return verifyResult(
      *this, getDType(getInput()),
      inferTransposeShape(getShape(getInput()), getPermutation()));
}

LogicalResult SliceOp::verify() {
  int64_t rank = getRank(getInput());
  if (std::ssize(getStarts()) != rank || std::ssize(getStrides()) != rank ||
      getRank(getResult()) != rank || llvm::is_contained(getStrides(), 0))
    return emitOpError(
        "needs a start, a non-zero stride and a size for each dimension");
  for (auto [size, start, stride, count] :
       llvm::zip_equal(getShape(getInput()), getStarts(), getStrides(),
                       getShape(getResult()))) {
    int64_t last = start + (count - 1) * stride;
    if (count > 0 &&
        (std::min(start, last) < 0 || std::max(start, last) >= size))
      return emitOpError() << "reads from " << start << " to " << last
                           << " in a dimension of " << size;
  }
  return verifyResult(*this, getDType(getInput()), getShape(getResult()));
}
