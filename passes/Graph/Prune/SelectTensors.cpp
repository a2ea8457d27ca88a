//===- Prune.cpp - Cut the graph down to what the fetches need ------------===//

#include "../ControlFlow/FoldBranches.h"
#include "../Utils/Demand.h"
#include "../Utils/NameList.h"
#include "../Variables/FirstValues.h"
#include "DefaultFetches.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/Builders.h"

namespace xlac {
#define GEN_PASS_DEF_PRUNEPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
/// Gives the graph's function its arguments and results.
class Selector {
public:
  Selector(graph::FuncOp func, const Selection &selection)
      : func(func), body(func.getRegion().front()), builder(func.getContext()),
        inputs(takeKeys(inputsAttrName)), outputs(takeKeys(outputsAttrName)),
        nodes(func, /*opensCalls=*/!selection.isForPartition),
        isTentative(selection.isTentative),
        isForPartition(selection.isForPartition) {}

  LogicalResult select(const Selection &selection);

private:
  DictionaryAttr takeKeys(StringRef attrName);
  FailureOr<NamedTensor> find(StringRef option, StringRef text,
                              DictionaryAttr keys);
  FailureOr<std::vector<Feed>> chooseFeeds(const Selection &selection);
  FailureOr<std::vector<std::string>> chooseFetches(const Selection &selection);
  std::string suggestNames(StringRef name, bool hasKeys);
  LogicalResult addFetches(ArrayRef<std::string> fetches);
  LogicalResult addFeed(const NamedTensor &tensor, const Feed &feed);
  LogicalResult addConstant(const FixedTensor &constant);
  LogicalResult feedPlaceholders(ArrayRef<StringAttr> names, bool mayFeed);
  void replace(graph::NodeOp node, unsigned output, Value value);
  void dropControlEdges();
  LogicalResult keepLiveNodes();
  bool skipIdleNodes();

  graph::FuncOp func;
  Block &body;
  OpBuilder builder;
  /// The signature, which is empty if the model has none.
  DictionaryAttr inputs;
  DictionaryAttr outputs;
  NodeTable nodes;
  /// The tensors that a feed or a constant stands in for.
  llvm::DenseSet<std::pair<Operation *, unsigned>> replaced;
  /// The control results of replaced placeholders, which have nothing to run.
  llvm::DenseSet<Value> satisfied;
  SmallVector<Attribute> feedNames;
  SmallVector<Type> feedTypes;
  bool isTentative;
  bool isForPartition;
  SmallVector<Attribute> declaredFeeds;
};

class PrunePass : public xlac::impl::PrunePassBase<PrunePass> {
public:
  using Base::Base;
  explicit PrunePass(Selection selection) : selection(std::move(selection)) {}

  void runOnOperation() override {
    if (failed(prune(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult prune(ModuleOp module);

  /// Takes the place of the pass's options.
  std::optional<Selection> selection;
};
} // namespace

/// The names nearest to `name`: misspelt, or lacking their scope.
std::string Selector::suggestNames(StringRef name, bool hasKeys) {
  std::vector<std::string> ends = findDefaultFetches(func);
  SmallVector<Operation *> roots;
  for (StringRef end : ends)
    roots.push_back(nodes.lookup(end));
  nodes.openCalls(std::move(roots));

  // One edit in three letters is near; swapping two letters takes two edits.
  // Distances are counted from 1, because a limit of 0 would mean none.
  unsigned best = std::max<unsigned>((name.size() + 1) / 3, 1) + 1;
  SmallVector<StringRef> nearest, placeholders;
  for (graph::NodeOp node : body.getOps<graph::NodeOp>()) {
    StringRef other = getNodeName(node.getLoc());
    if (isPlaceholder(node))
      placeholders.push_back(other);
    if (nodes.lookup(other) != node)
      continue;
    unsigned distance =
        (other.ends_with_insensitive(name) &&
         other.drop_back(name.size()).ends_with("/")) ||
                other.rsplit('/').first.equals_insensitive(name)
            ? 1
            : name.edit_distance_insensitive(other, true, best) + 1;
    if (distance <= best) {
      if (distance < best)
        nearest.clear();
      best = distance;
      nearest.push_back(other);
    }
  }
  if (!nearest.empty())
    return "; did you mean " + listNames(nearest) + "?";
  std::string hint;
  if (hasKeys)
    return hint;
  if (!placeholders.empty())
    hint += "; its placeholders are " + listNames(placeholders);
  if (!ends.empty())
    hint += "; its outputs seem to be " + listNames(ends);
  return hint;
}

DictionaryAttr Selector::takeKeys(StringRef attrName) {
  auto keys =
      llvm::dyn_cast_if_present<DictionaryAttr>(func->removeAttr(attrName));
  return keys ? keys : builder.getDictionaryAttr({});
}

/// The keys in sorted order.
static std::vector<std::string> getKeys(DictionaryAttr keys) {
  std::vector<std::string> names;
  for (NamedAttribute key : keys)
    names.push_back(key.getName().str());
  return names;
}

/// The tensor `text`, which was given to `option`: one of `keys`, or else the
/// output of a node.
FailureOr<NamedTensor> Selector::find(StringRef option, StringRef text,
                                      DictionaryAttr keys) {
  auto info = keys.getAs<DictionaryAttr>(text);
  if (info) {
    auto target = info.getAs<StringAttr>("name");
    if (!target || target.empty())
      return emitError(func.getLoc())
             << "the signature's '" << text
             << "' is a sparse or ragged tensor; " << option
             << " the tensors that it consists of";
    text = target;
  }
  TensorName name = TensorName::parse(text);
  if (graph::NodeOp node = nodes.lookup(name.node))
    return NamedTensor{node, name.output, info};
  InFlightDiagnostic error = emitError(func.getLoc());
  error << option << ": the graph has no node named '" << name.node << "'";
  bool hasKeys = !keys.empty() && !info;
  if (hasKeys)
    error << ", and the signature's keys are " << listNames(getKeys(keys));
  return error << suggestNames(name.node, hasKeys);
}

LogicalResult Selector::addFetches(ArrayRef<std::string> fetches) {
  // Adding outputs replaces a node, so no value is taken until that is done.
  auto isControl = [&](StringRef fetch) {
    return !outputs.contains(fetch) && TensorName::parse(fetch).isControl;
  };
  for (StringRef fetch : fetches) {
    FailureOr<NamedTensor> tensor = find("--fetch", fetch, outputs);
    if (failed(tensor))
      return failure();
    if (isControl(fetch) || tensor->output < tensor->node.getOutputs().size())
      continue;
    nodes.update(setOutputCount(tensor->node, tensor->output + 1));
  }
  SmallVector<Value> values, after;
  SmallVector<StringRef> names;
  for (StringRef fetch : fetches) {
    NamedTensor tensor = *find("--fetch", fetch, outputs);
    if (isControl(fetch)) {
      after.push_back(tensor.node.getControl());
      continue;
    }
    values.push_back(tensor.node.getOutputs()[tensor.output]);
    names.push_back(fetch);
  }
  body.getTerminator()->erase();
  builder.setInsertionPointToEnd(&body);
  graph::ReturnOp::create(builder, func.getLoc(), values, after);
  func.setFetchesAttr(builder.getStrArrayAttr(names));
  return success();
}

void Selector::replace(graph::NodeOp node, unsigned output, Value value) {
  if (!replaced.insert({node, output}).second)
    return;
  if (hasTrait(node, Trait::ResourceVariable))
    node.getInputsMutable().assign(value);
  else if (output < node.getOutputs().size())
    node.getOutputs()[output].replaceAllUsesWith(value);
  if (hasTrait(node, Trait::DeclaresFeed))
    satisfied.insert(node.getControl());
  else if (node->hasAttr(addedAttrName))
    node->setAttr(replacedAttrName, builder.getUnitAttr());
}

LogicalResult Selector::addFeed(const NamedTensor &tensor, const Feed &feed) {
  graph::NodeOp node = tensor.node;
  Type type = isForPartition ? Type(getPartialFeedType(tensor, feed))
                             : getFeedType(tensor, feed).value_or(nullptr);
  if (isTentative)
    declaredFeeds.push_back(describeFeed(
        tensor,
        feed.shape ? cast_if_present<RankedTensorType>(type) : nullptr));
  else if (!type)
    return failure();
  replace(
      node, tensor.output,
      body.addArgument(builder.getType<graph::TensorType>(), node.getLoc()));
  feedNames.push_back(builder.getStringAttr(feed.name));
  feedTypes.push_back(type ? type : builder.getNoneType());
  return success();
}

LogicalResult Selector::addConstant(const FixedTensor &constant) {
  FailureOr<NamedTensor> tensor = find("--const", constant.name, inputs);
  if (failed(tensor))
    return failure();
  auto [node, output, info] = *tensor;
  if (replaced.contains({node, output}))
    return emitError(node.getLoc(), "--const gives it a value, but so does a "
                                    "--feed or another --const; drop one");
  FailureOr<ElementsAttr> value = getFixedValue(*tensor, constant);
  if (failed(value))
    return failure();
  builder.setInsertionPoint(node);
  replace(node, output, createConstant(builder, node.getLoc(), *value));
  return success();
}

void Selector::dropControlEdges() {
  auto dropFrom = [&](auto op) {
    auto isSatisfied = [&](Value edge) { return satisfied.contains(edge); };
    if (llvm::any_of(op.getAfter(), isSatisfied))
      op.getAfterMutable().assign(llvm::to_vector(
          llvm::make_filter_range(op.getAfter(), std::not_fn(isSatisfied))));
  };
  llvm::for_each(body.getOps<graph::NodeOp>(), dropFrom);
  dropFrom(cast<graph::ReturnOp>(body.getTerminator()));
}

/// Feeds the placeholders that are left, in the order of `names`, or else
/// reports them.
LogicalResult Selector::feedPlaceholders(ArrayRef<StringAttr> names,
                                         bool mayFeed) {
  llvm::DenseMap<StringRef, graph::NodeOp> needed;
  for (graph::NodeOp node : body.getOps<graph::NodeOp>())
    if (isPlaceholder(node))
      needed.try_emplace(getNodeName(node.getLoc()), node);

  // Every placeholder is tried, so that one run shows all options to add.
  bool isComplete = true;
  for (StringAttr name : names) {
    graph::NodeOp node = needed.lookup(name);
    if (!node)
      continue;
    Feed feed;
    feed.name = name.str();
    unsigned lastOutput = std::max<size_t>(node.getOutputs().size(), 1) - 1;
    if (!mayFeed)
      emitError(node.getLoc())
          << "the fetches need this placeholder; add " << suggestFeed(node)
          << ", or fix it with --const " << feed.name << "=VALUE";
    isComplete &= (mayFeed || isTentative) &&
                  succeeded(addFeed({node, lastOutput, {}}, feed));
  }
  if (!isComplete)
    return failure();
  if (needed.empty())
    return success();
  dropControlEdges();
  return keepNeededNodes(func);
}

/// The feeds that were given, or else the signature's inputs that are not
/// fixed.
FailureOr<std::vector<Feed>> Selector::chooseFeeds(const Selection &selection) {
  if (!selection.feeds.empty())
    return selection.feeds;
  DenseSet<std::pair<Operation *, unsigned>> fixed;
  for (const FixedTensor &constant : selection.constants) {
    FailureOr<NamedTensor> tensor = find("--const", constant.name, inputs);
    if (failed(tensor))
      return failure();
    fixed.insert({tensor->node, tensor->output});
  }
  std::vector<Feed> feeds;
  for (const std::string &key : getKeys(inputs)) {
    FailureOr<NamedTensor> tensor = find("--feed", key, inputs);
    if (failed(tensor))
      return failure();
    if (!fixed.contains({tensor->node, tensor->output}))
      feeds.emplace_back().name = key;
  }
  return feeds;
}

FailureOr<std::vector<std::string>>
Selector::chooseFetches(const Selection &selection) {
  if (!selection.fetches.empty())
    return selection.fetches;
  if (!outputs.empty())
    return getKeys(outputs);
  std::vector<std::string> fetches = findDefaultFetches(func);
  if (fetches.empty())
    return emitError(func.getLoc(), "no node of the graph looks like an "
                                    "output; name one with --fetch");
  emitRemark(func.getLoc()) << "fetching " << listNames(fetches)
                            << "; choose other outputs with --fetch";
  return fetches;
}

/// Drops the control edges from NoOps that wait for nothing, which makes more
/// of them such. The nodes are in dependency order. Returns whether there was
/// one.
bool Selector::skipIdleNodes() {
  for (graph::NodeOp node : body.getOps<graph::NodeOp>())
    if (node.getOp() == "NoOp" &&
        llvm::all_of(node->getOperands(),
                     [&](Value edge) { return satisfied.contains(edge); }))
      satisfied.insert(node.getControl());
  if (satisfied.empty())
    return false;
  dropControlEdges();
  satisfied.clear();
  return true;
}

/// A placeholder that only a dead branch or an unused result reads needs no
/// feed. A partition keeps calls and branches whole, as TensorFlow may run
/// them.
LogicalResult Selector::keepLiveNodes() {
  if (isForPartition)
    return keepNeededNodes(func);
  cutUndemanded(func);
  if (failed(keepNeededNodes(func)))
    return failure();
  FailureOr<bool> hasFolded =
      foldBranches(func, SymbolTable(func->getParentOp()));
  if (failed(hasFolded) || !*hasFolded)
    return hasFolded;
  cutUndemanded(func);
  return keepNeededNodes(func);
}

LogicalResult Selector::select(const Selection &selection) {
  FailureOr<std::vector<Feed>> feeds = chooseFeeds(selection);
  if (failed(feeds))
    return failure();
  // Checked now, while the graph is whole enough to suggest other names.
  for (const Feed &feed : *feeds)
    if (failed(find("--feed", feed.name, inputs)))
      return failure();
  FailureOr<std::vector<std::string>> fetches = chooseFetches(selection);
  if (failed(fetches) || failed(addFetches(*fetches)))
    return failure();

  for (const Feed &feed : *feeds)
    if (failed(addFeed(*find("--feed", feed.name, inputs), feed)))
      return failure();
  for (const FixedTensor &constant : selection.constants)
    if (failed(addConstant(constant)))
      return failure();
  dropControlEdges();
  satisfied.clear();
  nodes.openCalls({body.getTerminator()});
  SmallVector<StringAttr> placeholders;
  for (graph::NodeOp node : body.getOps<graph::NodeOp>())
    if (isPlaceholder(node))
      placeholders.push_back(builder.getStringAttr(getNodeName(node.getLoc())));
  if (failed(addFirstValues(func, /*keepsCallsWhole=*/isForPartition)) ||
      failed(keepLiveNodes()) ||
      failed(feedPlaceholders(placeholders, selection.feeds.empty())))
    return failure();
  bool hasSkipped = !isForPartition && !isTentative && skipIdleNodes();
  if ((bypassFedResources(func) || hasSkipped) && failed(keepNeededNodes(func)))
    return failure();
  func->removeAttr(checkpointAttrName);
  func->removeAttr(restoreAttrName);
  func.setFeedsAttr(builder.getArrayAttr(feedNames));
  func.setFeedTypesAttr(builder.getTypeArrayAttr(feedTypes));
  if (isTentative)
    func->setAttr(declaredFeedsAttrName, builder.getArrayAttr(declaredFeeds));
  return success();
}

static llvm::DenseSet<DenseResourceElementsAttr> findBlobs(ModuleOp module) {
  llvm::DenseSet<DenseResourceElementsAttr> blobs;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr blob) { blobs.insert(blob); });
  module.walk([&](graph::NodeOp node) { walker.walk(node.getAttrs()); });
  return blobs;
}

LogicalResult PrunePass::prune(ModuleOp module) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry || entry.getFetches() || entry.getRegion().getNumArguments() != 0)
    return emitError(module.getLoc(), "expected a graph.func @main that has "
                                      "not been pruned");
  if (!selection)
    if (Error error =
            Selection::parse(*feeds, *fetches, *constants).moveInto(selection))
      return emitError(module.getLoc(), toString(std::move(error)));

  llvm::DenseSet<DenseResourceElementsAttr> before = findBlobs(module);
  if (failed(Selector(entry, *selection).select(*selection)) ||
      failed(keepNeededFunctions(module, entry)))
    return failure();
  llvm::DenseSet<DenseResourceElementsAttr> after = findBlobs(module);
  for (DenseResourceElementsAttr blob : before)
    if (!after.contains(blob))
      releaseBlob(blob);
  return success();
}

std::unique_ptr<Pass> xlac::createPrunePass(const Selection &selection) {
  return std::make_unique<PrunePass>(selection);
}
