//===- Control.cpp - Checks, control flow and state -----------------------===//

#include "Verification.h"

#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult CheckOp::verify() {
  return verifyCondition(*this, getCondition());
}

LogicalResult IfOp::verify() {
  if (getRank(getCondition()) != 0)
    return emitOpError("needs a scalar condition");
  return verifyCondition(*this, getCondition());
}

LogicalResult WhileOp::verify() {
  if (!llvm::equal(getInputs().getTypes(), getResultTypes()) ||
      !llvm::equal(getBody()->getArgumentTypes(), getResultTypes()))
    return emitOpError("needs inputs, arguments and results of the same types");
  if (getInputs().empty() || getRank(getInputs().front()) != 0)
    return emitOpError("needs a scalar condition as its first value");
  return verifyCondition(*this, getInputs().front());
}

LogicalResult VariableOp::verify() {
  if (!hasElements(getInitial()) || !isa<func::FuncOp>((*this)->getParentOp()))
    return emitOpError(
        "needs its first value, and to be directly in a function");
  auto isAssigned = [](OpOperand &use) {
    return isa<AssignOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  if (llvm::count_if(getResult().getUses(), isAssigned) > 1)
    return emitOpError("is assigned twice");
  if (!getSeed())
    return getFixed() ? emitOpError("is fixed, but is no seed") : success();
  if (getDType(getResult()) != DType::U64 || getRank(getResult()) != 0)
    return emitOpError("is a seed, and so must be a scalar ui64");
  if (llvm::count_if((*this)->getBlock()->getOps<VariableOp>(),
                     std::mem_fn(&VariableOp::getSeed)) > 1)
    return emitOpError("is one of several seeds");
  return success();
}

void VariableOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getSlot() << (getFixed() ? " fixed" : "")
          << (getSeed() ? " seed" : "");
  printer.printOptionalAttrDict(
      (*this)->getDiscardableAttrDictionary().getValue());
  printer << ' ' << getInitial();
}

ParseResult VariableOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  if (parser.parseInteger(properties.slot))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("fixed")))
    properties.fixed = parser.getBuilder().getUnitAttr();
  if (succeeded(parser.parseOptionalKeyword("seed")))
    properties.seed = parser.getBuilder().getUnitAttr();
  if (parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseAttribute(properties.initial))
    return failure();
  state.addTypes(properties.initial.getType());
  return success();
}

LogicalResult AssignOp::verify() {
  if (!getVariable().getDefiningOp<VariableOp>() ||
      !isa<func::FuncOp>((*this)->getParentOp()))
    return emitOpError("needs a variable, and to be directly in a function");
  return getVariable().getType() == getValue().getType()
             ? success()
             : refuseOperands(*this);
}

LogicalResult YieldOp::verify() {
  if (!llvm::equal(getValues().getTypes(),
                   (*this)->getParentOp()->getResultTypes()))
    return emitOpError("does not give the result types of the op around it");
  return success();
}
