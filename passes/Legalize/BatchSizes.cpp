//===- BatchSizes.cpp - Where the size of a batch goes as a number --------===//

#include "BatchSizes.h"

#include "Legalizer/Legalizer.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static bool isSizeType(DType type) {
  return type == DType::I32 || type == DType::I64;
}

bool BatchSizes::holdsSize(const Tensor &tensor) const {
  if (!isSizeType(tensor.getDType()))
    return false;
  Tensor wide = convert(tensor, DType::I64);
  return llvm::any_of(wide.getElements<int64_t>(), [&](int64_t element) {
    return element != 0 && element % size == 0;
  });
}

/// What `tensor` is for a batch of `rows`, if it is proportional.
Tensor BatchSizes::resize(const Tensor &tensor, int64_t rows) const {
  if (!isSizeType(tensor.getDType()))
    return tensor;
  Tensor wide = convert(tensor, DType::I64).clone();
  for (int64_t &element : wide.getMutableElements<int64_t>())
    if (element % size == 0)
      element = element / size * rows;
  return convert(wide, tensor.getDType());
}

bool BatchSizes::isProportional(Operation *op, const Tensor &result) {
  if (core::isView(op) || isa<core::ConcatOp>(op))
    return true;
  for (int64_t rows = 1; rows <= most; ++rows) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      Tensor tensor = *evaluator.evaluate(operand);
      return holders.contains(operand) ? resize(tensor, rows) : tensor;
    });
    if (evaluate(op, operands).getBytes() != resize(result, rows).getBytes())
      return false;
  }
  return true;
}

LogicalResult BatchSizes::visit(Operation *op) {
  auto holder = llvm::find_if(op->getOperands(), [&](Value operand) {
    return holders.contains(operand);
  });
  bool readsSize = holder != op->operand_end();
  if (!readsSize && !isa<core::ConstantOp>(op))
    return success();
  std::optional<Tensor> result;
  if (op->getNumResults() == 1 && op->getNumRegions() == 0 &&
      getNumElements(op->getResult(0)) <= maxRank)
    result = evaluator.evaluate(op->getResult(0));
  auto refuse = [](Location loc) {
    return emitError(loc, "its result depends on how many rows the batch has");
  };
  if (readsSize && (!result || !isProportional(op, *result)))
    return refuse(op->getNumResults() == 0 ? (*holder).getLoc() : op->getLoc());
  if (!result || !holdsSize(*result))
    return success();

  holders.insert(op->getResult(0));
  auto readers = op->getAttrOfType<ArrayAttr>(readersAttrName);
  if (!readers)
    return success();
  for (NameLoc reader : readers.getAsRange<NameLoc>()) {
    if (reader.getName() == "Squeeze")
      return emitError(reader.getChildLoc(), "without an axis, Squeeze would "
                                             "also remove a batch of one row");
    if (!hasTrait(reader.getName().getValue(), Trait::NumbersAreSizes))
      return refuse(reader.getChildLoc());
  }
  return success();
}
