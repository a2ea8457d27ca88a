//===- Views.cpp - Ops that only change the position of elements ----------===//

#include "Verification.h"

#include "xlac/Dialect/Core/CoreBuilder.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

//===----------------------------------------------------------------------===//
// BroadcastOp
//===----------------------------------------------------------------------===//

LogicalResult BroadcastOp::verify() {
  if (failed(verifyList(*this, "dims", getDims(), getRank(getInput()), 0)) ||
      failed(verifyAscendingDims(*this, getDims(), getResult())))
    return failure();
  ArrayRef<int64_t> shape = getShape(getResult());
  for (auto [size, dim] : llvm::zip_equal(getShape(getInput()), getDims()))
    if (size != 1 && size != shape[dim])
      return emitOpError() << "cannot stretch " << size << " to " << shape[dim];
  return verifyResultType(*this, getDType(getInput()), shape);
}

std::optional<DimMap> BroadcastOp::mapDim(unsigned, int64_t dim) {
  int64_t resultDim = getDims()[dim];
  bool isStretched =
      getShape(getInput())[dim] != getShape(getResult())[resultDim];
  return DimMap{resultDim, isStretched ? 0 : 1};
}

Admits BroadcastOp::getAdmits(unsigned) { return Admits::Views; }

Value BroadcastOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>,
                                 UndoTranspose) {
  return nullptr;
}

//===----------------------------------------------------------------------===//
// ReshapeOp
//===----------------------------------------------------------------------===//

LogicalResult ReshapeOp::verify() {
  if (getNumElements(getInput()) != getNumElements(getResult()))
    return emitOpError("changes the number of elements");
  return verifyResultType(*this, getDType(getInput()), getShape(getResult()));
}

std::optional<DimMap> ReshapeOp::mapDim(unsigned, int64_t) {
  return std::nullopt;
}

Admits ReshapeOp::getAdmits(unsigned) { return Admits::Anything; }

/// Passes the ExpandDims and Squeeze around a 1-D convolution. The new
/// transpose leaves the unit dimensions where they are.
Value ReshapeOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                               UndoTranspose undo) {
  ArrayRef<int64_t> shape = getShape(getResult());
  if (!differByUnitDims(getShape(getInput()), shape))
    return nullptr;
  Shape sources, dims = getNonUnitDims(shape);
  for (int64_t dim : getNonUnitDims(getShape(getInput())))
    sources.push_back(permutation[dim]);
  Shape later = llvm::to_vector<4>(llvm::seq(std::ssize(shape)));
  Shape before(shape);
  for (auto [dim, rank] : llvm::zip_equal(dims, getSortedPositions(sources))) {
    later[dim] = dims[rank];
    before[dims[rank]] = shape[dim];
  }
  return b.transpose(b.reshape(undo(getInput()), before), later);
}

//===----------------------------------------------------------------------===//
// TransposeOp
//===----------------------------------------------------------------------===//

LogicalResult TransposeOp::verify() {
  if (std::ssize(getPermutation()) != getRank(getInput()) ||
      !isPermutationVector(getPermutation()))
    return emitOpError("needs a permutation of the dimensions");
  return verifyResultType(
      *this, getDType(getInput()),
      inferTransposeShape(getShape(getInput()), getPermutation()));
}

std::optional<DimMap> TransposeOp::mapDim(unsigned, int64_t dim) {
  return DimMap{llvm::find(getPermutation(), dim) - getPermutation().begin()};
}

Admits TransposeOp::getAdmits(unsigned) { return Admits::Anything; }

Value TransposeOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                                 UndoTranspose undo) {
  return b.transpose(undo(getInput()),
                     applyPermutation(permutation, getPermutation()));
}

//===----------------------------------------------------------------------===//
// SliceOp
//===----------------------------------------------------------------------===//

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
  return verifyResultType(*this, getDType(getInput()), getShape(getResult()));
}

std::optional<DimMap> SliceOp::mapDim(unsigned, int64_t dim) {
  return DimMap{dim, getStrides()[dim], getStarts()[dim]};
}

Admits SliceOp::getAdmits(unsigned) { return Admits::Anything; }

Value SliceOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                             UndoTranspose undo) {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  return b.transpose(b.slice(undo(getInput()),
                             applyPermutation(getStarts(), inverse),
                             applyPermutation(getShape(getResult()), inverse),
                             applyPermutation(getStrides(), inverse)),
                     permutation);
}
