//===- Elementwise.cpp - Element-wise ops ---------------------------------===//

#include "Verification.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult UnaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getInput()));
  return type ? verifyResult(*this, *type, getShape(getInput()))
              : refuseType(*this, stringifyEnum(getKind()), getInput());
}

LogicalResult BinaryOp::verify() {
  std::optional<DType> type = inferType(getKind(), getDType(getLhs()));
  return type ? verifyResult(*this, *type, getShape(getLhs()))
              : refuseType(*this, stringifyEnum(getKind()), getLhs());
}

LogicalResult CompareOp::verify() {
  if (isComplex(getDType(getLhs())) && getPredicate() != Predicate::Eq &&
      getPredicate() != Predicate::Ne)
    return refuseType(*this, stringifyEnum(getPredicate()), getLhs());
  return verifyResult(*this, DType::Bool, getShape(getLhs()));
}

LogicalResult SelectOp::verify() {
  return verifyCondition(*this, getCondition());
}

LogicalResult ConvertOp::verify() { return verifyStrings(*this); }

LogicalResult BitcastOp::verify() {
  DType from = getDType(getInput()), to = getDType(getResult());
  if (from == DType::Bool || to == DType::Bool ||
      getByteWidth(from) != getByteWidth(to))
    return emitOpError("needs two types of one width, neither of them bool");
  return verifyStrings(*this);
}
