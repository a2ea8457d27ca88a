//===- CoreInterfaces.cpp - What passes ask of a core op ------------------===//

#include "xlac/Dialect/Core/CoreInterfaces.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

#include "xlac/Dialect/Core/CoreInterfaces.cpp.inc"

bool core::isGenerator(Operation *op) {
  auto source = dyn_cast<SourceOpInterface>(op);
  return source && source.isGenerator();
}

bool core::isArithmetic(Operation *op) {
  auto tensorOp = dyn_cast<TensorOpInterface>(op);
  return tensorOp &&
         llvm::any_of(llvm::seq(op->getNumOperands()), [&](unsigned operand) {
           return tensorOp.getRole(operand) == OperandRole::Computed;
         });
}

FusionKind core::getFusionKind(Operation *op) {
  auto hero = dyn_cast<HeroOpInterface>(op);
  return hero ? hero.getFusionKind() : FusionKind::Loop;
}

bool core::takesEpilogue(Operation *op) {
  auto hero = dyn_cast<HeroOpInterface>(op);
  return hero && hero.getEpilogue() != Epilogue::None;
}
