//===- SelectTensors.cpp - Choose a graph's feeds, fetches and constants --===//

#include "../Utils/NameList.h"
#include "DefaultFetches.h"
#include "Replacer.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Bounds.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"

namespace xlac {
#define GEN_PASS_DEF_SELECTTENSORSPASS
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
        nodes(func, /*opensCalls=*/!selection.partition),
        replacer(func, selection.partition.has_value()) {}

  LogicalResult select(const Selection &selection);

private:
  DictionaryAttr takeKeys(StringRef attrName);
  FailureOr<NamedTensor> find(StringRef option, StringRef text,
                              DictionaryAttr keys);
  FailureOr<std::vector<Feed>> chooseFeeds(const Selection &selection);
  FailureOr<std::vector<std::string>> chooseFetches(const Selection &selection);
  std::string suggestNames(StringRef name, bool hasKeys);
  LogicalResult addFetches(ArrayRef<std::string> fetches);
  LogicalResult addFeeds(MutableArrayRef<Feed> feeds,
                         std::vector<SizeRange> sizes);
  LogicalResult addConstant(const FixedTensor &constant);

  graph::FuncOp func;
  Block &body;
  OpBuilder builder;
  /// The signature, which is empty if the model has none.
  DictionaryAttr inputs;
  DictionaryAttr outputs;
  NodeTable nodes;
  Replacer replacer;
};

class SelectTensorsPass
    : public xlac::impl::SelectTensorsPassBase<SelectTensorsPass> {
public:
  using Base::Base;
  explicit SelectTensorsPass(Selection selection)
      : selection(std::move(selection)) {}

  void runOnOperation() override {
    if (failed(select(getOperation())))
      signalPassFailure();
  }

private:
  LogicalResult select(ModuleOp module);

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
             << "the signature's '" << text << "' names no tensor; " << option
             << " a node in its place";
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

LogicalResult Selector::addFeeds(MutableArrayRef<Feed> feeds,
                                 std::vector<SizeRange> sizes) {
  for (const Feed &feed : feeds)
    if (failed(narrowSizes(*find("--feed", feed.name, inputs), feed, sizes)))
      return failure();
  core::FeedSizes attributes;
  for (const SizeRange &size : sizes)
    attributes.sizes.push_back(
        builder.getAttr<core::SizeAttr>(size.name, size.least, size.most));

  // Every feed is tried, so that one run shows all options to add.
  bool isComplete = true;
  for (Feed &feed : feeds) {
    for (auto [axis, number] : llvm::enumerate(feed.axes))
      if (number != core::fixedAxis)
        (*feed.shape)[axis] = sizes[number].most;
    attributes.axes.push_back(feed.axes);
    isComplete &=
        succeeded(replacer.addFeed(*find("--feed", feed.name, inputs), feed));
  }
  attributes.attachTo(func);
  return success(isComplete);
}

LogicalResult Selector::addConstant(const FixedTensor &constant) {
  FailureOr<NamedTensor> tensor = find("--const", constant.name, inputs);
  if (failed(tensor))
    return failure();
  graph::NodeOp node = tensor->node;
  if (replacer.isReplaced(*tensor))
    return emitError(node.getLoc(), "--const gives it a value, but so does a "
                                    "--feed or another --const; drop one");
  FailureOr<ElementsAttr> value = getFixedValue(*tensor, constant);
  if (failed(value))
    return failure();
  builder.setInsertionPoint(node);
  replacer.replace(*tensor, createConstant(builder, node.getLoc(), *value));
  return success();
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

  for (StringRef name : selection.unusedSizes)
    emitWarning(func.getLoc())
        << "no --feed has the size '" << name
        << "' in its shape, so the model has no such size";
  if (failed(addFeeds(*feeds, selection.sizes)))
    return failure();
  for (const FixedTensor &constant : selection.constants)
    if (failed(addConstant(constant)))
      return failure();
  replacer.finish();
  nodes.openCalls({body.getTerminator()});
  return addBounds(func->getParentOfType<ModuleOp>(), selection.bounds);
}

LogicalResult SelectTensorsPass::select(ModuleOp module) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry || entry.getFetches() || entry.getFeeds() ||
      entry.getFeedTypes() || entry.getRegion().getNumArguments() != 0)
    return emitError(module.getLoc(), "expected a graph.func @main that has "
                                      "not been pruned");
  if (!selection) {
    if (Error error =
            Selection::parse({*feeds, *fetches, *constants, *sizes, *bounds})
                .moveInto(selection))
      return emitError(module.getLoc(), toString(std::move(error)));
    if (partition)
      selection->partition.emplace();
  }
  if (selection->isTentative)
    entry->setAttr(declaredFeedsAttrName, ArrayAttr::get(&getContext(), {}));
  return Selector(entry, *selection).select(*selection);
}

std::unique_ptr<Pass>
xlac::createSelectTensorsPass(const Selection &selection) {
  return std::make_unique<SelectTensorsPass>(selection);
}
