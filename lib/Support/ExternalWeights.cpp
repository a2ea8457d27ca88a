//===- ExternalWeights.cpp - Weights that retraining may change -----------===//

#include "xlac/Support/ExternalWeights.h"

#include "llvm/Support/xxhash.h"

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

void xlac::markAsDerivedWeight(Operation *op, ArrayRef<StringAttr> origins) {
  std::string recipe;
  llvm::raw_string_ostream os(recipe);
  os << op->getName() << op->getPropertiesAsAttribute();
  for (StringAttr origin : origins)
    os << origin;
  // Written out, the recipes of a chain of ops would grow without bound.
  op->setLoc(markAsWeight(
      op->getLoc(),
      StringAttr::get(op->getContext(), Twine(llvm::xxh3_64bits(recipe)))));
}

StringAttr xlac::getWeightOrigin(Location loc) {
  auto marked = dyn_cast<FusedLocWith<StringAttr>>(loc);
  return marked ? marked.getMetadata() : nullptr;
}
