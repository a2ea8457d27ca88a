//===- FastMath.cpp - Permission to trade accuracy for speed --------------===//

#include "xlac/Support/FastMath.h"

using namespace mlir;

void xlac::allowFastMath(ModuleOp module) {
  module->setAttr(fastMathAttrName, UnitAttr::get(module.getContext()));
}

bool xlac::allowsFastMath(Operation *op) {
  return op->getParentOfType<ModuleOp>()->hasAttr(fastMathAttrName);
}
