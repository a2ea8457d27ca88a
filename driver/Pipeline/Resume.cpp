//===- Resume.cpp - Continuing from MLIR that xlac wrote ------------------===//

#include "Resume.h"

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Driver/Pipeline/Entry.h"
#include "xlac/Formats/Input.h"
#include "xlac/Formats/Values.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Support/Error.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

Error xlac::checkVersion(ModuleOp module, StringRef path) {
  auto name = module->getAttrOfType<StringAttr>(phaseAttrName);
  auto version = module->getAttrOfType<StringAttr>(versionAttrName);
  if (!name || parsePhase(name) < Phase::Fuse ||
      (version && version == XLAC_VERSION))
    return Error::success();
  return refusal("'" + path + "' was written after the " + name.getValue() +
                 " phase by another version of xlac; write it again from the "
                 "model, or store the IR of --stop-after simplify, which every "
                 "later version opens");
}

Expected<Phase> xlac::findFinishedPhase(ModuleOp module, StringRef path) {
  if (auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName))
    return entry.getFetches() ? Phase::Graph : Phase::Import;
  func::FuncOp entry = getEntry(module);
  if (!entry || entry.isExternal())
    return refusal("'" + path + "' has no function @main");
  if (!llvm::all_of(entry.getArgumentTypes(), core::isCoreTensor) ||
      !llvm::all_of(entry.getResultTypes(), core::isCoreTensor))
    return refusal("'" + path +
                   "': @main must take and return tensors of static shape");

  auto name = module->getAttrOfType<StringAttr>(phaseAttrName);
  if (!name)
    return Phase::Legalize;
  std::optional<Phase> phase = parsePhase(name);
  if (!phase)
    return refusal("'" + path + "' was written after the unknown phase '" +
                   name.getValue() + "'; write it again");
  return std::max(*phase, Phase::Legalize);
}

Error xlac::checkResumedSelection(ModuleOp module, StringRef path,
                                  const Selection &selection) {
  SmallVector<std::string> feeds, fetches;
  SmallVector<Type> types;
  if (auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName)) {
    if (!entry.getFeeds() || !entry.getFeedTypes() ||
        entry.getFeeds()->size() != entry.getFeedTypes()->size())
      return refusal("'" + path + "': @main lacks its feeds");
    for (StringRef name : entry.getFeeds()->getAsValueRange<StringAttr>())
      feeds.emplace_back(name);
    for (StringRef name : entry.getFetches()->getAsValueRange<StringAttr>())
      fetches.emplace_back(name);
    llvm::append_range(types,
                       entry.getFeedTypes()->getAsValueRange<TypeAttr>());
  } else {
    func::FuncOp function = getEntry(module);
    if (llvm::any_of(function.getResultTypes(),
                     [](Type type) { return isString(getDType(type)); }))
      return refusal("'" + path +
                     "': @main gives strings, which a model can only take");
    feeds = getFeedNames(function);
    fetches = getFetchNames(function);
    llvm::append_range(types, function.getArgumentTypes());
  }

  auto isSame = [](StringRef left, StringRef right) {
    return TensorName::parse(left) == TensorName::parse(right);
  };
  auto fixed = [&](const Twine &what) {
    return refusal("'" + path +
                   "' was written after the graph phase, which fixed " + what);
  };
  if (llvm::any_of(selection.feeds,
                   [](const Feed &feed) { return feed.leastRows > 0; }))
    return fixed("the size of the batch");
  if (!selection.constants.empty())
    return fixed("its constants; drop --const");
  auto results = llvm::make_filter_range(selection.fetches, [](StringRef name) {
    return !TensorName::parse(name).isControl;
  });
  if (!selection.fetches.empty() && !llvm::equal(results, fetches, isSame))
    return fixed("its fetches as: " + llvm::join(fetches, ", "));
  if (!selection.feeds.empty() &&
      !llvm::equal(selection.feeds, feeds,
                   [&](const Feed &feed, StringRef name) {
                     return isSame(feed.name, name);
                   }))
    return fixed("its feeds as: " + llvm::join(feeds, ", "));
  for (auto [feed, type] : llvm::zip(selection.feeds, types)) {
    if (!core::isCoreTensor(type))
      return refusal("'" + path + "': a feed is no static tensor");
    ArrayRef<int64_t> shape = cast<RankedTensorType>(type).getShape();
    bool hasType = feed.value ? isConvertible(*feed.type, getDType(type))
                              : !feed.type || feed.type == getDType(type);
    if (!hasType || (feed.shape && ArrayRef(*feed.shape) != shape))
      return fixed("the feed '" + feed.name + "' as " +
                   formatType(getDType(type), shape));
  }
  return Error::success();
}
