//===- Movement.cpp - Ops that pick elements from several tensors ---------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult PadOp::verify() {
  int64_t rank = getRank(getInput());
  if (failed(verifyList(*this, "low", getLow(), rank, 0)) ||
      failed(verifyList(*this, "high", getHigh(), rank, 0)) ||
      failed(verifyList(*this, "interior", getInterior(), rank, 0)))
    return failure();
  if (getRank(getValue()) != 0 || getDType(getValue()) != getDType(getInput()))
    return refuseOperands(*this);
  return verifyResult(
      *this, getDType(getInput()),
      inferPadShape(getShape(getInput()), getLow(), getHigh(), getInterior()));
}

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
  return verifyResult(*this, getDType(first), shape);
}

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
  return verifyResult(*this, getDType(getInput()),
                      inferGatherShape(input, indices, getAxis(), batchDims));
}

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
  return verifyResult(*this, getDType(getInput()), input);
}
