//===- Entry.cpp - The entry function of a legalized model ----------------===//

#include "xlac/Driver/Pipeline/Entry.h"

#include "xlac/Dialect/Core/CoreOps.h"

using namespace mlir;
using namespace xlac;

func::FuncOp xlac::getEntry(ModuleOp module) {
  return module.lookupSymbol<func::FuncOp>(core::CoreDialect::entryName);
}

static std::string getTensorName(Attribute name, StringRef prefix,
                                 unsigned slot) {
  if (auto text = llvm::dyn_cast_if_present<StringAttr>(name))
    return text.str();
  return (prefix + Twine(slot)).str();
}

SmallVector<std::string> xlac::getFeedNames(func::FuncOp entry) {
  return llvm::map_to_vector(
      llvm::seq(entry.getNumArguments()), [&](unsigned slot) {
        return getTensorName(
            entry.getArgAttr(slot, core::CoreDialect::nameAttrName), "in",
            slot);
      });
}

SmallVector<std::string> xlac::getFetchNames(func::FuncOp entry) {
  return llvm::map_to_vector(
      llvm::seq(entry.getNumResults()), [&](unsigned slot) {
        return getTensorName(
            entry.getResultAttr(slot, core::CoreDialect::nameAttrName), "out",
            slot);
      });
}
