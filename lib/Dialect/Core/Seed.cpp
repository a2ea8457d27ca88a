//===- Seed.cpp - The variable that seeds a model's random ops ------------===//

#include "xlac/Dialect/Core/Seed.h"

#include "xlac/Support/Constants.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

static constexpr StringLiteral seedAttrName = "core.seed";
static constexpr StringLiteral fixedAttrName = "core.fixed";

void core::markAsSeed(VariableOp variable) {
  variable->setDiscardableAttr(seedAttrName,
                               UnitAttr::get(variable.getContext()));
}

bool core::isSeed(VariableOp variable) {
  return variable->getDiscardableAttr(seedAttrName) != nullptr;
}

VariableOp core::findSeed(ModuleOp module) {
  if (auto entry = module.lookupSymbol<func::FuncOp>(CoreDialect::entryName))
    for (VariableOp variable : entry.getOps<VariableOp>())
      if (isSeed(variable))
        return variable;
  return {};
}

void core::fixSeed(VariableOp seed, uint64_t value) {
  MLIRContext *context = seed.getContext();
  seed.setInitialAttr(
      toAttribute(context, Tensor::copyOf<uint64_t>(DType::U64, {}, value)));
  seed->setDiscardableAttr(fixedAttrName, UnitAttr::get(context));
}

std::optional<uint64_t> core::getFixedSeed(VariableOp seed) {
  if (!seed->getDiscardableAttr(fixedAttrName))
    return std::nullopt;
  return toTensor(seed.getInitial()).getElements<uint64_t>().front();
}
