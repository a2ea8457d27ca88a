//===- Verification.cpp - Checks that several verifiers share -------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

bool core::isCoreTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && toDType(tensor.getElementType());
}

LogicalResult core::verifyNoStrings(Operation *op) {
  auto holdsStrings = [](Type type) { return isString(getDType(type)); };
  if (llvm::none_of(op->getOperandTypes(), holdsStrings) &&
      llvm::none_of(op->getResultTypes(), holdsStrings))
    return success();
  return op->emitOpError("does not take or give strings");
}

LogicalResult core::verifyResultType(Operation *op, DType type,
                                     ArrayRef<int64_t> shape) {
  Value result = op->getResult(0);
  if (getDType(result) == type && getShape(result) == shape)
    return success();
  return op->emitOpError() << "gives " << formatType(type, shape) << ", not "
                           << formatType(result);
}

LogicalResult core::verifyResult(Operation *op, DType type,
                                 ArrayRef<int64_t> shape) {
  return success(succeeded(verifyResultType(op, type, shape)) &&
                 succeeded(verifyNoStrings(op)));
}

LogicalResult core::verifyAxis(Operation *op, int64_t axis, Value tensor) {
  if (axis >= 0 && axis < getRank(tensor))
    return success();
  return op->emitOpError() << "has axis " << axis << ", which "
                           << formatType(tensor) << " lacks";
}

LogicalResult core::verifyAscendingDims(Operation *op, ArrayRef<int64_t> dims,
                                        Value tensor) {
  int64_t previous = -1;
  for (int64_t dim : dims) {
    if (failed(verifyAxis(op, dim, tensor)))
      return failure();
    if (dim <= previous)
      return op->emitOpError("needs ascending dimensions");
    previous = dim;
  }
  return success();
}

LogicalResult core::verifyList(Operation *op, StringRef name,
                               ArrayRef<int64_t> values, int64_t count,
                               int64_t least) {
  if (std::ssize(values) == count &&
      llvm::all_of(values, [&](int64_t value) { return value >= least; }))
    return success();
  return op->emitOpError() << "needs " << count << " values of at least "
                           << least << " for '" << name << "'";
}

LogicalResult core::refuseType(Operation *op, StringRef what, Value tensor) {
  return op->emitOpError() << what << " does not take " << formatType(tensor);
}

bool core::isIndexType(DType type) {
  return type == DType::I32 || type == DType::I64;
}

LogicalResult core::verifyCombiner(Operation *op, Combiner combiner,
                                   Value input, ArrayRef<Combiner> allowed) {
  if (!llvm::is_contained(allowed, combiner))
    return op->emitOpError() << "cannot combine by " << stringifyEnum(combiner);
  DType type = getDType(input);
  bool suits = !isComplex(type) && !isString(type);
  if (combiner == Combiner::Sum || combiner == Combiner::Product)
    suits = type != DType::Bool && !isString(type);
  else if (combiner == Combiner::LogSumExp)
    suits = isFloat(type);
  else if (combiner == Combiner::Replace)
    suits = true;
  return suits ? success() : refuseType(op, stringifyEnum(combiner), input);
}

LogicalResult core::verifySliding(Operation *op, Value input,
                                  ArrayRef<int64_t> window,
                                  const Sliding &sliding) {
  int64_t rank = getRank(input) - 2;
  if (rank < 1 || rank > 3)
    return op->emitOpError("needs one to three spatial dimensions");
  return success(
      succeeded(verifyList(op, "window", window, rank, 1)) &&
      succeeded(verifyList(op, "strides", sliding.strides, rank, 1)) &&
      succeeded(verifyList(op, "dilations", sliding.dilations, rank, 1)) &&
      succeeded(verifyList(op, "low", sliding.low, rank, 0)) &&
      succeeded(verifyList(op, "high", sliding.high, rank, 0)));
}

LogicalResult core::refuseOperands(Operation *op) {
  InFlightDiagnostic error =
      op->emitOpError("has operands that do not fit together: ");
  llvm::interleaveComma(op->getOperands(), error,
                        [&](Value operand) { error << formatType(operand); });
  return error;
}

LogicalResult core::verifyCondition(Operation *op, Value condition) {
  if (getDType(condition) == DType::Bool)
    return success();
  return op->emitOpError() << "needs a bool condition, not "
                           << formatType(condition);
}
