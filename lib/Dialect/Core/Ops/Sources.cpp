//===- Sources.cpp - Ops without operands ---------------------------------===//

#include "Verification.h"

#include "xlac/Support/Constants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

LogicalResult ConstantOp::verify() {
  if (getNumElements(getResult()) != 0 && failed(verifyStrings(*this)))
    return failure();
  return hasElements(getValue())
             ? success()
             : emitOpError("has no data, or not as much as its type needs");
}

LogicalResult IotaOp::verify() {
  if (!isInteger(getDType(getResult())))
    return emitOpError("gives integers only");
  return verifyAxis(*this, getAxis(), getResult());
}
