//===- Movement.cpp - Ops that pick elements from several tensors ---------===//

#include "Verification.h"

#include "xlac/Dialect/Core/CoreBuilder.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

//===----------------------------------------------------------------------===//
// PadOp
//===----------------------------------------------------------------------===//

LogicalResult PadOp::verify() {
  int64_t rank = getRank(getInput());
  if (failed(verifyList(*this, "low", getLow(), rank, 0)) ||
      failed(verifyList(*this, "high", getHigh(), rank, 0)) ||
      failed(verifyList(*this, "interior", getInterior(), rank, 0)))
    return failure();
  if (getRank(getValue()) != 0 || getDType(getValue()) != getDType(getInput()))
    return refuseOperands(*this);
  return verifyResultType(
      *this, getDType(getInput()),
      inferPadShape(getShape(getInput()), getLow(), getHigh(), getInterior()));
}

std::optional<DimMap> PadOp::mapDim(unsigned, int64_t dim) {
  if (getShape(getInput())[dim] != getShape(getResult())[dim])
    return std::nullopt;
  return DimMap{dim};
}

OperandRole PadOp::getRole(unsigned) { return OperandRole::Copied; }

Admits PadOp::getAdmits(unsigned operand) {
  return operand == 0 ? Admits::Anything : Admits::Views;
}

int64_t PadOp::getFlops() { return 0; }

int64_t PadOp::getElementsRead(unsigned, int64_t count) { return count; }

Value PadOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                           UndoTranspose undo) {
  SmallVector<int64_t> inverse = invertPermutationVector(permutation);
  return b.transpose(b.pad(undo(getInput()), getValue(),
                           applyPermutation(getLow(), inverse),
                           applyPermutation(getHigh(), inverse),
                           applyPermutation(getInterior(), inverse)),
                     permutation);
}

Value PadOp::avoidEmptyOperands(CoreBuilder &b) {
  return b.broadcastTo(getValue(), getShape(getResult()));
}

//===----------------------------------------------------------------------===//
// ConcatOp
//===----------------------------------------------------------------------===//

LogicalResult ConcatOp::verify() {
  if (getInputs().empty())
    return emitOpError("needs an input");
  Value first = getInputs().front();
  if (failed(verifyAxis(*this, getAxis(), first)))
    return failure();
  Shape shape(getShape(first));
  int64_t total = 0;
  for (Value input : getInputs()) {
    if (getRank(input) != getRank(first) || getDType(input) != getDType(first))
      return refuseOperands(*this);
    total += shape[getAxis()] = getShape(input)[getAxis()];
    if (getShape(input) != ArrayRef(shape))
      return refuseOperands(*this);
  }
  shape[getAxis()] = total;
  return verifyResultType(*this, getDType(first), shape);
}

std::optional<DimMap> ConcatOp::mapDim(unsigned, int64_t dim) {
  if (dim == getAxis())
    return std::nullopt;
  return DimMap{dim};
}

OperandRole ConcatOp::getRole(unsigned) { return OperandRole::Copied; }

Admits ConcatOp::getAdmits(unsigned) { return Admits::Anything; }

int64_t ConcatOp::getFlops() { return 0; }

Value ConcatOp::sinkTranspose(CoreBuilder &b, ArrayRef<int64_t> permutation,
                              UndoTranspose undo) {
  SmallVector<Value> inputs = llvm::map_to_vector(getInputs(), undo);
  return b.transpose(b.concat(inputs, permutation[getAxis()]), permutation);
}

Value ConcatOp::avoidEmptyOperands(CoreBuilder &b) {
  SmallVector<Value> inputs(getInputs());
  llvm::erase_if(inputs,
                 [](Value input) { return getNumElements(input) == 0; });
  return b.concat(inputs, getAxis());
}

FusionKind ConcatOp::getFusionKind() { return FusionKind::Concat; }

Epilogue ConcatOp::getEpilogue() { return Epilogue::None; }

//===----------------------------------------------------------------------===//
// GatherOp
//===----------------------------------------------------------------------===//

LogicalResult GatherOp::verify() {
  ArrayRef<int64_t> input = getShape(getInput()),
                    indices = getShape(getIndices());
  int64_t batchDims = getBatchDims();
  if (failed(verifyAxis(*this, getAxis(), getInput())))
    return failure();
  if (!isIndexType(getDType(getIndices())) || batchDims < 0 ||
      batchDims > getAxis() || batchDims > std::ssize(indices) ||
      input.take_front(batchDims) != indices.take_front(batchDims))
    return refuseOperands(*this);
  if (input[getAxis()] == 0 && getNumElements(getResult()) != 0)
    return emitOpError("reads from an empty axis");
  return verifyResultType(
      *this, getDType(getInput()),
      inferGatherShape(input, indices, getAxis(), batchDims));
}

std::optional<DimMap> GatherOp::mapDim(unsigned operand, int64_t dim) {
  int64_t axis = getAxis(), shared = getBatchDims();
  if (operand == 1)
    return DimMap{dim < shared ? dim : axis + dim - shared};
  if (dim == axis)
    return std::nullopt;
  return DimMap{dim < axis ? dim : dim + getRank(getIndices()) - shared - 1};
}

OperandRole GatherOp::getRole(unsigned operand) {
  return operand == 0 ? OperandRole::Copied : OperandRole::Selecting;
}

Admits GatherOp::getAdmits(unsigned) { return Admits::Views; }

int64_t GatherOp::getFlops() { return 0; }

int64_t GatherOp::getElementsRead(unsigned, int64_t count) { return count; }

Value GatherOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>, UndoTranspose) {
  return nullptr;
}

Value GatherOp::avoidEmptyOperands(CoreBuilder &) { return nullptr; }

//===----------------------------------------------------------------------===//
// ScatterOp
//===----------------------------------------------------------------------===//

LogicalResult ScatterOp::verify() {
  if (failed(verifyCombiner(*this, getCombiner(), getInput(),
                            {Combiner::Sum, Combiner::Product, Combiner::Min,
                             Combiner::Max, Combiner::Replace})))
    return failure();
  ArrayRef<int64_t> input = getShape(getInput()),
                    indices = getShape(getIndices());
  if (input.size() != 2 || indices.size() != 1 ||
      !isIndexType(getDType(getIndices())) ||
      getUpdates().getType() !=
          getInput().getType().clone({indices[0], input[1]}))
    return refuseOperands(*this);
  return verifyResultType(*this, getDType(getInput()), input);
}

std::optional<DimMap> ScatterOp::mapDim(unsigned, int64_t dim) {
  if (dim == 0)
    return std::nullopt;
  return DimMap{dim};
}

OperandRole ScatterOp::getRole(unsigned operand) {
  if (operand == 1)
    return OperandRole::Selecting;
  return getCombiner() == Combiner::Replace ? OperandRole::Copied
                                            : OperandRole::Computed;
}

Admits ScatterOp::getAdmits(unsigned operand) {
  return operand == 1 ? Admits::Views : Admits::Anything;
}

int64_t ScatterOp::getFlops() { return getNumElements(getUpdates()); }

Value ScatterOp::sinkTranspose(CoreBuilder &, ArrayRef<int64_t>,
                               UndoTranspose) {
  return nullptr;
}

Value ScatterOp::avoidEmptyOperands(CoreBuilder &) { return getInput(); }

FusionKind ScatterOp::getFusionKind() { return FusionKind::Scatter; }

Epilogue ScatterOp::getEpilogue() { return Epilogue::None; }
