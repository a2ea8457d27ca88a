//===- FastMath.cpp - Permission to trade accuracy for speed --------------===//

#include "xlac/Support/FastMath.h"

using namespace mlir;

static constexpr llvm::StringLiteral attributeName = "core.fast_math";

void xlac::allowFastMath(ModuleOp module) {
  module->setAttr(attributeName, UnitAttr::get(module.getContext()));
}

bool xlac::allowsFastMath(Operation *op) {
  return op->getParentOfType<ModuleOp>()->hasAttr(attributeName);
}
