//===- Indexing.cpp - Which elements an op reads --------------------------===//

#include "xlac/Analysis/Indexing.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

ValueRange xlac::getAlignedOperands(Operation *op) {
  if (isElementwise(op))
    return op->getOperands();
  return op->getOperands().take_front(isa<ReshapeOp, MaskOp, TrimOp>(op));
}

bool xlac::keepsOffsets(Operation *op) {
  return !getAlignedOperands(op).empty();
}

bool xlac::keepsOffsets(OpOperand &use) {
  return use.getOperandNumber() < getAlignedOperands(use.getOwner()).size();
}

Index xlac::getOperandOffset(IndexSpace &space, Operation *op,
                             const Index &offset) {
  if (keepsOffsets(op))
    return offset;

  ArrayRef<int64_t> shape = getShape(op->getOperand(0));
  Coordinates result = space.delinearize(offset, getShape(op->getResult(0)));
  Coordinates operand;
  for (int64_t dim : llvm::seq(std::ssize(shape))) {
    std::optional<DimMap> map = cast<TensorOpInterface>(op).mapDim(0, dim);
    assert(map && "a view maps every dimension");
    operand.push_back(result[map->resultDim] * map->stride + map->start);
  }
  return space.linearize(operand, shape);
}

Value xlac::skipReshapes(Value tensor) {
  while (isa_and_present<ReshapeOp, TrimOp>(tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

bool xlac::isReadOnly(Value tensor) {
  if (auto argument = dyn_cast<BlockArgument>(tensor))
    return isa<func::FuncOp>(argument.getOwner()->getParentOp());
  return tensor.getDefiningOp<ConstantOp>();
}

ReductionForm::ReductionForm(ReduceOp op) {
  for (auto [dim, size] : llvm::enumerate(getShape(op.getInput()))) {
    if (size == 1)
      continue;
    bool reduced = llvm::is_contained(op.getDims(), static_cast<int64_t>(dim));
    if (sizes.empty() || reduced != endsReduced)
      sizes.push_back(1);
    sizes.back() *= size;
    endsReduced = reduced;
  }
}

Shape ReductionForm::getSizes(bool reduced) const {
  Shape selected;
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (isReduced(dim) == reduced)
      selected.push_back(size);
  return selected;
}

Index ReductionForm::getInputOffset(IndexSpace &space, const Index &kept,
                                    const Index &reduced) const {
  Coordinates keptPart = space.delinearize(kept, getSizes(false));
  Coordinates reducedPart = space.delinearize(reduced, getSizes(true));
  Coordinates coordinates;
  for (size_t dim = 0; dim < sizes.size(); ++dim)
    coordinates.push_back((isReduced(dim) ? reducedPart : keptPart)[dim / 2]);
  return space.linearize(coordinates, sizes);
}
