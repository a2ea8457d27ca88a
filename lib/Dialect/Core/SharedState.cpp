//===- SharedState.cpp - Variables that several modules share -------------===//

#include "xlac/Dialect/Core/SharedState.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;

void core::shareState(ModuleOp module, const VariableNames &written) {
  module->setAttr(sharedStateAttrName,
                  ArrayAttr::get(module.getContext(),
                                 llvm::to_vector_of<Attribute>(written)));
}

std::optional<VariableNames> core::getSharedState(ModuleOp module) {
  auto list = module->getAttrOfType<ArrayAttr>(sharedStateAttrName);
  if (!list)
    return std::nullopt;
  VariableNames names;
  for (Attribute element : list)
    if (auto name = dyn_cast<StringAttr>(element))
      names.insert(name);
  return names;
}

StringAttr core::getSharedName(VariableOp variable) {
  return variable->getAttrOfType<StringAttr>(sharedNameAttrName);
}

void core::setSharedName(VariableOp variable, StringAttr name) {
  variable->setDiscardableAttr(sharedNameAttrName, name);
}
