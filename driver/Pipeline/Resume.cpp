//===- Resume.cpp - Continuing from MLIR that xlac wrote ------------------===//

#include "Resume.h"

#include "xlac/Dialect/Core/Ports.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Driver/Pipeline/Entry.h"
#include "xlac/Formats/GivenShape.h"
#include "xlac/Formats/Input.h"
#include "xlac/Formats/Values.h"
#include "xlac/Passes/Graph/Bounds.h"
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

/// The feeds of a graph, and the names of its fetches.
static Expected<Ports> readPorts(graph::FuncOp entry, StringRef path) {
  if (!entry.getFeeds() || !entry.getFeedTypes() ||
      entry.getFeeds()->size() != entry.getFeedTypes()->size())
    return refusal("'" + path + "': @main lacks its feeds");
  Ports ports;
  core::FeedSizes sizes = core::FeedSizes::of(entry);
  for (core::SizeAttr size : sizes.sizes)
    ports.sizes.push_back(
        {size.getName().str(), size.getLeast(), size.getMost()});
  ports.givenCount = ports.sizes.size();
  for (auto [slot, name, type] :
       llvm::enumerate(entry.getFeeds()->getAsValueRange<StringAttr>(),
                       entry.getFeedTypes()->getAsValueRange<TypeAttr>())) {
    if (!core::isCoreTensor(type))
      return refusal("'" + path + "': a feed is no static tensor");
    Port &port = ports.inputs.emplace_back(
        name.str(), getDType(type), Shape(cast<ShapedType>(type).getShape()));
    for (auto [axis, length] : llvm::enumerate(port.shape)) {
      int64_t number = port.axes.emplace_back(sizes.lookup(slot, axis));
      if (number != core::fixedAxis &&
          (number < 0 || number >= std::ssize(ports.sizes) ||
           ports.sizes[number].most != length))
        return refusal("'" + path + "': the feed '" + name +
                       "' does not fit the sizes of @main");
    }
  }
  for (StringRef name : entry.getFetches()->getAsValueRange<StringAttr>())
    ports.outputs.emplace_back().name = name;
  return ports;
}

/// Whether the shape that an option gives `feed` is that of `port`. A file only
/// needs its rank and its fixed sizes; the run checks the others.
static bool hasSameShape(const Feed &feed, const Selection &selection,
                         const Port &port, const Ports &ports) {
  if (feed.shape->size() != port.shape.size())
    return false;
  for (auto [axis, length] : llvm::enumerate(*feed.shape)) {
    int64_t given = feed.axes.empty() ? core::fixedAxis : feed.axes[axis],
            stored = port.axes.empty() ? core::fixedAxis : port.axes[axis];
    if (stored == core::fixedAxis) {
      if (given != stored || length != port.shape[axis])
        return false;
    } else if (given != stored) {
      if (given != core::fixedAxis || !feed.value)
        return false;
    } else {
      // A placeholder may have narrowed the range to one size.
      const SizeRange &asked = selection.sizes[given],
                      &kept = ports.sizes[stored];
      if (asked.name != kept.name ||
          (kept.least == kept.most
               ? kept.most < asked.least || kept.most > asked.most
               : asked.least != kept.least || asked.most != kept.most))
        return false;
    }
  }
  return true;
}

/// Whether legalization has already had each of `given`, or no use for it.
static bool hasHadBounds(ModuleOp module, ArrayRef<GivenBound> given) {
  core::SizeBounds stored = core::SizeBounds::of(module);
  return llvm::all_of(given, [&](const GivenBound &bound) {
    if (bound.node.empty())
      return stored.all.value_or(bound.most) == bound.most;
    auto *found = stored.byNode.find(StringAttr::get(
        module.getContext(), TensorName::parse(bound.node).node));
    return found != stored.byNode.end() && found->second == bound.most;
  });
}

Error xlac::resumeSelection(ModuleOp module, StringRef path,
                            const Selection &selection) {
  auto graph = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  Expected<Ports> ports =
      graph ? readPorts(graph, path) : getPorts(getEntry(module));
  if (!ports)
    return ports.takeError();

  auto isNamed = [](StringRef name, const Port &port) {
    return TensorName::parse(name) == TensorName::parse(port.name);
  };
  auto listNames = [](ArrayRef<Port> list) {
    return llvm::join(llvm::map_range(list, std::mem_fn(&Port::name)), ", ");
  };
  auto fixed = [&](const Twine &what) {
    return refusal("'" + path +
                   "' was written after the graph phase, which fixed " + what);
  };
  if (!selection.constants.empty())
    return fixed("its constants; drop --const");
  auto results = llvm::make_filter_range(selection.fetches, [](StringRef name) {
    return !TensorName::parse(name).isControl;
  });
  if (!selection.fetches.empty() &&
      !llvm::equal(results, ports->outputs, isNamed))
    return fixed("its fetches as: " + listNames(ports->outputs));
  if (!selection.feeds.empty() &&
      !llvm::equal(selection.feeds, ports->inputs,
                   [&](const Feed &feed, const Port &port) {
                     return isNamed(feed.name, port);
                   }))
    return fixed("its feeds as: " + listNames(ports->inputs));
  if (!selection.unusedSizes.empty())
    return fixed("its sizes; drop --size");
  for (auto [feed, port] : llvm::zip(selection.feeds, ports->inputs)) {
    bool hasType = feed.value ? isConvertible(*feed.type, port.type)
                              : !feed.type || feed.type == port.type;
    if (!hasType ||
        (feed.shape && !hasSameShape(feed, selection, port, *ports)))
      return fixed("the feed '" + feed.name + "' as " +
                   formatType(port, *ports));
  }

  if (graph)
    return succeeded(addBounds(module, selection.bounds)) ? Error::success()
                                                          : refusal("");
  if (!hasHadBounds(module, selection.bounds))
    return refusal("'" + path +
                   "' was written after the legalize phase, which fixed its "
                   "bounds; drop --bound");
  return Error::success();
}
