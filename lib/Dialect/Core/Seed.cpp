//===- Seed.cpp - The variable that seeds a model's random ops ------------===//

#include "xlac/Dialect/Core/Seed.h"

#include "xlac/Support/Constants.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

VariableOp core::findSeed(ModuleOp module) {
  if (auto entry = module.lookupSymbol<func::FuncOp>(CoreDialect::entryName))
    for (VariableOp variable : entry.getOps<VariableOp>())
      if (variable.getSeed())
        return variable;
  return {};
}

void core::fixSeed(VariableOp seed, uint64_t value) {
  seed.setInitialAttr(toAttribute(
      seed.getContext(), Tensor::copyOf<uint64_t>(DType::U64, {}, value)));
  seed.setFixed(true);
}

std::optional<uint64_t> core::getFixedSeed(VariableOp seed) {
  if (!seed.getFixed())
    return std::nullopt;
  return toTensor(seed.getInitial()).getElements<uint64_t>().front();
}
