//===- Elementwise.cpp - Element-wise ops ---------------------------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

//===----------------------------------------------------------------------===//
// UnaryOp
//===----------------------------------------------------------------------===//

LogicalResult UnaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getInput()));
  if (!type)
    return refuseType(*this, stringifyEnum(getKind()), getInput());
  return getKind() == UnaryKind::Fingerprint
             ? verifyResultType(*this, *type, getShape(getInput()))
             : verifyResult(*this, *type, getShape(getInput()));
}

OperandRole UnaryOp::getRole(unsigned) { return OperandRole::Computed; }

int64_t UnaryOp::getFlops() { return getNumElements(getResult()); }

//===----------------------------------------------------------------------===//
// BinaryOp
//===----------------------------------------------------------------------===//

LogicalResult BinaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getLhs()));
  return type ? verifyResult(*this, *type, getShape(getLhs()))
              : refuseType(*this, stringifyEnum(getKind()), getLhs());
}

OperandRole BinaryOp::getRole(unsigned) { return OperandRole::Computed; }

int64_t BinaryOp::getFlops() { return getNumElements(getResult()); }

//===----------------------------------------------------------------------===//
// CompareOp
//===----------------------------------------------------------------------===//

LogicalResult CompareOp::verify() {
  if (isComplex(getDType(getLhs())) && getPredicate() != Predicate::Eq &&
      getPredicate() != Predicate::Ne)
    return refuseType(*this, stringifyEnum(getPredicate()), getLhs());
  return verifyResult(*this, DType::Bool, getShape(getLhs()));
}

OperandRole CompareOp::getRole(unsigned) { return OperandRole::Computed; }

int64_t CompareOp::getFlops() { return getNumElements(getResult()); }

//===----------------------------------------------------------------------===//
// SelectOp
//===----------------------------------------------------------------------===//

LogicalResult SelectOp::verify() {
  return verifyCondition(*this, getCondition());
}

OperandRole SelectOp::getRole(unsigned operand) {
  return operand == 0 ? OperandRole::Selecting : OperandRole::Copied;
}

int64_t SelectOp::getFlops() { return getNumElements(getResult()); }

//===----------------------------------------------------------------------===//
// ConvertOp
//===----------------------------------------------------------------------===//

LogicalResult ConvertOp::verify() { return verifyNoStrings(*this); }

OperandRole ConvertOp::getRole(unsigned) { return OperandRole::Computed; }

int64_t ConvertOp::getFlops() { return 0; }

//===----------------------------------------------------------------------===//
// BitcastOp
//===----------------------------------------------------------------------===//

LogicalResult BitcastOp::verify() {
  DType from = getDType(getInput()), to = getDType(getResult());
  if (from == DType::Bool || to == DType::Bool ||
      getByteWidth(from) != getByteWidth(to))
    return emitOpError("needs two types of one width, neither of them bool");
  return verifyNoStrings(*this);
}

OperandRole BitcastOp::getRole(unsigned) { return OperandRole::Reinterpreted; }

int64_t BitcastOp::getFlops() { return 0; }
