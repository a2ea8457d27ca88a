//===- ExternalWeights.cpp - Weights that retraining may change -----------===//

#include "xlac/Support/ExternalWeights.h"

using namespace mlir;
using namespace xlac;

void xlac::setExternalWeights(ModuleOp module, bool areExternal) {
  if (areExternal)
    module->setAttr(externalWeightsAttrName,
                    UnitAttr::get(module.getContext()));
  else
    module->removeAttr(externalWeightsAttrName);
}

bool xlac::hasExternalWeights(ModuleOp module) {
  return module->hasAttr(externalWeightsAttrName);
}

Location xlac::markAsWeight(Location loc, StringAttr origin) {
  return FusedLoc::get(loc, origin, loc.getContext());
}

StringAttr xlac::getWeightOrigin(Location loc) {
  auto marked = dyn_cast<FusedLocWith<StringAttr>>(loc);
  return marked ? marked.getMetadata() : nullptr;
}
