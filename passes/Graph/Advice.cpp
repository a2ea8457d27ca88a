//===- Advice.cpp - The options that avoid an unsupported node ------------===//

#include "Advice.h"

#include "Calls.h"
#include "Feeds.h"
#include "Nodes.h"
#include "Reachability.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

/// The first node of the graph itself that is or runs one of `culprits`. One
/// that depends on a feed is preferred, since something comes before it.
static graph::NodeOp findFirst(ModuleOp module, const Culprits &culprits) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry)
    return nullptr;
  SmallVector<Operation *> readers;
  for (Value feed : entry.getBody()->getArguments())
    llvm::append_range(readers, feed.getUsers());
  DenseSet<Operation *> fed = findDependents(std::move(readers));
  graph::NodeOp first;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    if (culprits.find(node) && fed.contains(node))
      return node;
    if (culprits.find(node) && !first)
      first = node;
  }
  return first;
}

/// The name that options know for `node`, a node of the graph itself: its own,
/// or that of the branching node that it was copied out of.
static StringRef getHolderName(graph::NodeOp node) {
  auto site = dyn_cast<CallSiteLoc>(node.getLoc());
  return getNodeName(site ? site.getCaller() : node.getLoc());
}

/// A `--feed` for `tensor`, with letters for what the graph does not say.
static std::string suggestFeedFor(graph::FuncOp entry, Value tensor) {
  std::string name;
  std::optional<ArrayRef<int64_t>> shape;
  StringRef type;
  if (auto feed = dyn_cast<BlockArgument>(tensor)) {
    name = cast<StringAttr>((*entry.getFeeds())[feed.getArgNumber()]).str();
    if (auto known = dyn_cast<RankedTensorType>(
            cast<TypeAttr>((*entry.getFeedTypes())[feed.getArgNumber()])
                .getValue()))
      shape = known.getShape();
  } else {
    name = graph::getCutName(tensor);
    DictionaryAttr known = describeFeed(
        {getSource(tensor), cast<OpResult>(tensor).getResultNumber(), {}}, {});
    if (auto stated = known.getAs<graph::ShapeAttr>("shape"))
      shape = stated.getDims().asArrayRef();
    if (!known.contains("dtype"))
      type = "xTYPE";
  }
  SmallVector<std::string> sizes;
  for (int64_t size : shape.value_or(ArrayRef<int64_t>()))
    sizes.push_back(size < 0 ? "N" : std::to_string(size));
  if (sizes.empty())
    sizes.push_back(shape ? "scalar" : "SHAPE");
  return "--feed " + graph::quoteForShell(
                         (name + "=" + llvm::join(sizes, "x") + type).str());
}

/// The `--feed` options that compile the part of `entry` after `culprits`. They
/// include those of its own feeds that are still needed. Empty if one of
/// `culprits` would run all the same, or if there are too many to show.
static std::string suggestFeeds(graph::FuncOp entry, const Culprits &culprits) {
  if (!entry.getFeeds() || !entry.getFeedTypes())
    return "";
  // The culprits, and the nodes after them up to a tensor that can be fed.
  DenseSet<Operation *> tainted;
  auto isCut = [&](Value tensor) {
    return tainted.contains(getSource(tensor)) && graph::isCuttable(tensor);
  };
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (culprits.find(node) || llvm::any_of(node.getInputs(), [&](Value input) {
          return tainted.contains(getSource(input)) && !isCut(input);
        }))
      tainted.insert(node);

  SmallVector<std::string> options;
  DenseSet<Operation *> fed;
  SmallVector<graph::NodeOp> awaited;
  llvm::SetVector<Value> edges(llvm::from_range,
                               getReturn(entry)->getOperands());
  for (size_t i = 0; i < edges.size(); ++i) {
    graph::NodeOp source = getSource(edges[i]);
    if (!source || (!isControl(edges[i]) && isCut(edges[i]))) {
      options.push_back(suggestFeedFor(entry, edges[i]));
      fed.insert(source);
    } else if (culprits.find(source)) {
      awaited.push_back(source);
    } else {
      edges.insert_range(source->getOperands());
    }
  }
  constexpr size_t maxOptions = 16;
  if (options.size() > maxOptions ||
      llvm::any_of(awaited, [&](graph::NodeOp node) {
        return !fed.contains(node) || !node->hasAttr(addedAttrName);
      }))
    return "";
  return llvm::join(options, " ");
}

void xlac::explainDataDependentShape(ModuleOp module,
                                     const Culprits &unsupported) {
  Culprits culprits(module, [&](graph::NodeOp node) {
    return unsupported.find(node) == node && hasDataDependentShape(node);
  });
  graph::NodeOp first = findFirst(module, culprits);
  if (!first)
    return;

  graph::NodeOp culprit = culprits.find(first);
  InFlightDiagnostic error = emitError(culprit.getLoc());
  error << "the shape of the output of " << culprit.getOp()
        << " depends on data, but every shape must be known at compile time; ";
  if (!graph::isNameable(culprit))
    error << "it runs within '" << getHolderName(first) << "'; ";
  std::string fetches = graph::suggestFetches(
      first, [&](graph::NodeOp node) { return unsupported.find(node); });
  if (fetches.empty())
    error << "nothing is computed from the feeds before it, so --feed a "
             "tensor after it instead";
  else
    error << "to compile the part before it, use " << fetches;
}

void xlac::advise(InFlightDiagnostic &error, ModuleOp module,
                  const Culprits &unsupported) {
  graph::NodeOp first = findFirst(module, unsupported);
  error << "; ";
  if (first && !graph::isNameable(unsupported.find(first)))
    error << "no option can name '"
          << getNodeName(unsupported.find(first).getLoc())
          << "', which runs within '" << getHolderName(first)
          << "'; to leave that out";
  else
    error << "to leave a node out";
  error << ", --feed its output or --fetch its inputs, or compile all around "
           "it with --partition";
  if (!first)
    return;
  Location loc = module.getLoc();
  if (std::string fetches = graph::suggestFetches(
          first, [&](graph::NodeOp node) { return unsupported.find(node); });
      !fetches.empty())
    error.attachNote(loc) << "to compile the part before '"
                          << getHolderName(first) << "', use " << fetches;
  if (std::string feeds = suggestFeeds(first.getParentOp(), unsupported);
      !feeds.empty())
    error.attachNote(loc) << "to compile the part after it, use " << feeds;
}
