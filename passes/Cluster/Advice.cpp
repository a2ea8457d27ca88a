//===- Advice.cpp - The options that avoid an unsupported node ------------===//

#include "Advice.h"

#include "ParsedFeeds.h"
#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Parsers.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/DType.h"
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

/// What the graph says of `output`, which is that of a node.
static DictionaryAttr describeOutput(Value output) {
  return describeFeed(
      {getSource(output), cast<OpResult>(output).getResultNumber(), {}}, {});
}

/// Whether `tensor` is known to be a handle or the like, which compiled code
/// neither takes nor gives.
static bool isOpaque(Value tensor) {
  if (!getSource(tensor))
    return false;
  auto stated = describeOutput(tensor).getAs<TypeAttr>("dtype");
  return stated && !toDType(stated.getValue());
}

/// The `--fetch` options for the results of `entry` that need no culprit.
static std::string suggestOtherResults(graph::FuncOp entry,
                                       const Culprits &culprits) {
  if (!entry.getFetches())
    return "";
  DenseSet<Value> blocked;
  auto isBlocked = [&](Value edge) { return blocked.contains(edge); };
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    // An opened call leaves an IdentityN whose outputs are independent.
    if (node.getOp() == "IdentityN" && node->hasAttr(addedAttrName) &&
        llvm::none_of(node.getAfter(), isBlocked)) {
      for (auto [input, output] :
           llvm::zip(node.getInputs(), node.getOutputs()))
        if (isBlocked(input))
          blocked.insert_range(ValueRange{output, node.getControl()});
    } else if (culprits.find(node) ||
               llvm::any_of(node->getOperands(), isBlocked)) {
      blocked.insert_range(node->getResults());
    }
  }
  SmallVector<std::string> options;
  for (auto [name, result] :
       llvm::zip(entry.getFetches()->getAsValueRange<StringAttr>(),
                 getReturn(entry).getValues()))
    if (!isBlocked(result) && !isOpaque(result))
      options.push_back("--fetch " + graph::quoteForShell(name));
  return llvm::join(options, " ");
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
    DictionaryAttr known = describeOutput(tensor);
    if (auto stated = known.getAs<graph::ShapeAttr>("shape"))
      shape = stated.getDims().asArrayRef();
    if (!known.contains("dtype"))
      type = "xTYPE";
  }
  SmallVector<std::string> sizes;
  for (int64_t size : shape.value_or(ArrayRef<int64_t>()))
    sizes.push_back(size < 0 ? "N" : std::to_string(size));
  // A feed keeps its ranges.
  if (auto feed = dyn_cast<BlockArgument>(tensor)) {
    core::FeedSizes given = core::FeedSizes::of(entry);
    for (auto [axis, word] : llvm::enumerate(sizes)) {
      int64_t number = given.lookup(feed.getArgNumber(), axis);
      if (number < 0 || number >= std::ssize(given.sizes))
        continue;
      core::SizeAttr size = given.sizes[number];
      word = size.getName().empty()
                 ? (Twine(size.getLeast()) + ".." + word).str()
                 : size.getName().str();
    }
  }
  if (sizes.empty())
    sizes.push_back(shape ? "scalar" : "SHAPE");
  return "--feed " + graph::quoteForShell(
                         (name + "=" + llvm::join(sizes, "x") + type).str());
}

/// Whether `tensor` is what a loop has left of a list. The flow of a
/// TensorArray looks like a number.
static bool isListOfLoop(Value tensor) {
  graph::NodeOp source = getSource(tensor);
  while (hasTrait(source, Trait::Identity) && source.getInputs().size() == 1)
    source = getSource(source.getInputs().front());
  if (!hasTrait(source, Trait::While))
    return false;
  SmallVector<Operation *> users(tensor.getUsers());
  while (!users.empty()) {
    auto user = dyn_cast<graph::NodeOp>(users.pop_back_val());
    if (hasTrait(user, Trait::List))
      return true;
    if (hasTrait(user, Trait::Identity))
      llvm::append_range(users, user.getOutputs().getUsers());
  }
  return false;
}

/// The tensors to feed for the part of `entry` after `culprits`. They include
/// those of its own feeds that are still needed. Empty if one of `culprits`
/// would run all the same, or if a result cannot be given.
static SmallVector<Value> findCutAfter(graph::FuncOp entry,
                                       const Culprits &culprits) {
  if (!entry.getFeeds() || !entry.getFeedTypes() ||
      llvm::any_of(getReturn(entry).getValues(), isOpaque))
    return {};
  // The culprits, and the nodes after them up to a tensor that can be fed.
  DenseSet<Operation *> tainted;
  DenseSet<Value> cuts;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    if (!culprits.find(node) &&
        llvm::none_of(node.getInputs(), [&](Value input) {
          return tainted.contains(getSource(input)) && !cuts.contains(input);
        }))
      continue;
    tainted.insert(node);
    for (Value output : node.getOutputs())
      if (graph::isCuttable(output) && !isOpaque(output) &&
          !isListOfLoop(output))
        cuts.insert(output);
  }

  SmallVector<Value> tensors;
  DenseSet<Operation *> fed;
  SmallVector<graph::NodeOp> awaited;
  llvm::SetVector<Value> edges(llvm::from_range,
                               getReturn(entry)->getOperands());
  for (size_t i = 0; i < edges.size(); ++i) {
    graph::NodeOp source = getSource(edges[i]);
    if (!source || cuts.contains(edges[i])) {
      tensors.push_back(edges[i]);
      fed.insert(source);
    } else if (culprits.find(source)) {
      awaited.push_back(source);
    } else {
      edges.insert_range(source->getOperands());
    }
  }
  if (llvm::any_of(awaited, [&](graph::NodeOp node) {
        return !fed.contains(node) || !node->hasAttr(addedAttrName);
      }))
    return {};
  return tensors;
}

/// Adds the notes on the part of `entry` after `culprits`.
static void suggestFeeds(InFlightDiagnostic &error, graph::FuncOp entry,
                         const Culprits &culprits) {
  SmallVector<Value> tensors = findCutAfter(entry, culprits);
  if (tensors.empty())
    return;
  auto module = entry->getParentOfType<ModuleOp>();
  Location loc = module.getLoc();
  Culprits parsers(module, isParser);
  if (llvm::all_of(entry.getOps<graph::NodeOp>(), [&](graph::NodeOp node) {
        return !culprits.find(node) || parsers.find(node);
      })) {
    ParsedFeeds feeds = suggestParsedFeeds(entry, tensors);
    error.attachNote(loc) << "to compile the part after it, use "
                          << feeds.options;
    if (!feeds.legend.empty())
      error.attachNote(loc) << "those feeds are " << feeds.legend;
    if (StringRef(feeds.options).contains(".."))
      error.attachNote(loc) << "those options replace your --feed and --size; "
                               "fit their ranges to your data";
    return;
  }
  constexpr size_t maxOptions = 16;
  if (tensors.size() > maxOptions)
    return;
  auto options = llvm::map_to_vector(
      tensors, [&](Value tensor) { return suggestFeedFor(entry, tensor); });
  error.attachNote(loc) << "to compile the part after it, use "
                        << llvm::join(options, " ");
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
  error << ", --feed its output or --fetch its inputs";
  // A partition has all of a StableHLO program or nothing.
  if (!first || !isStableHloOp(unsupported.find(first).getOp()))
    error << ", or compile all around it with --partition";
  if (!first)
    return;
  Location loc = module.getLoc();
  if (auto platform =
          unsupported.find(first).getAttrs().getAs<StringAttr>(platformKey))
    error.attachNote(loc)
        << "the program is for the platform " << platform.getValue()
        << ", whose libraries it calls; in JAX, export it with "
           "platforms=[\"cpu\"]";
  if (std::string others =
          suggestOtherResults(first.getParentOp(), unsupported);
      !others.empty())
    error.attachNote(loc)
        << "to compile the outputs that need no unsupported op, use " << others;
  if (std::string fetches = graph::suggestFetches(
          first, [&](graph::NodeOp node) { return unsupported.find(node); });
      !fetches.empty())
    error.attachNote(loc) << "to compile the part before '"
                          << getHolderName(first) << "', use " << fetches;
  suggestFeeds(error, first.getParentOp(), unsupported);
}
