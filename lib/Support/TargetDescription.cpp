//===- TargetDescription.cpp - What the passes know of a machine ----------===//

#include "xlac/Support/TargetDescription.h"

#include "mlir/IR/Builders.h"

#include <array>

using namespace mlir;
using namespace xlac;

static constexpr llvm::StringLiteral attributeName = "core.target";

namespace {
struct Field {
  llvm::StringLiteral name;
  int64_t TargetDescription::*member;
  int64_t least;
};
} // namespace

static constexpr std::array fields = {
    Field{"vector_bytes", &TargetDescription::vectorBytes, 8},
    Field{"vector_registers", &TargetDescription::vectorRegisters, 8},
    Field{"fma", &TargetDescription::hasFma, 0},
    Field{"l1_bytes", &TargetDescription::l1Bytes, 1024},
    Field{"l2_bytes", &TargetDescription::l2Bytes, 1024},
    Field{"l3_bytes", &TargetDescription::l3Bytes, 1024},
    Field{"gpu", &TargetDescription::isGpu, 0},
};

TargetDescription TargetDescription::forGpu() {
  TargetDescription target;
  target.vectorBytes = 16;
  target.isGpu = 1;
  return target;
}

void TargetDescription::attachTo(ModuleOp module) const {
  Builder builder(module.getContext());
  NamedAttrList values;
  for (const Field &field : fields)
    values.append(field.name, builder.getI64IntegerAttr(this->*field.member));
  module->setAttr(attributeName, values.getDictionary(module.getContext()));
}

TargetDescription TargetDescription::of(Operation *op) {
  auto module =
      isa<ModuleOp>(op) ? cast<ModuleOp>(op) : op->getParentOfType<ModuleOp>();
  TargetDescription target;
  if (auto values = module->getAttrOfType<DictionaryAttr>(attributeName))
    for (const Field &field : fields)
      if (auto value = values.getAs<IntegerAttr>(field.name))
        target.*field.member =
            std::max(field.least, value.getValue().getSExtValue());
  return target;
}
