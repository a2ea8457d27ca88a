//===- RemoveUnneeded.cpp - Cut the graph down to what fetches need -------===//

#include "../ControlFlow/FoldBranches.h"
#include "../Utils/Demand.h"
#include "../Variables/FirstValues.h"
#include "Replacer.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SetVector.h"

namespace xlac {
#define GEN_PASS_DEF_REMOVEUNNEEDEDPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct RemoveUnneededPass
    : xlac::impl::RemoveUnneededPassBase<RemoveUnneededPass> {
  using Base::Base;
  void runOnOperation() override;

  LogicalResult keepLiveNodes(graph::FuncOp entry);
  LogicalResult feedPlaceholders(graph::FuncOp entry,
                                 ArrayRef<StringRef> names);
  LogicalResult removeNodes(graph::FuncOp entry);
};
} // namespace

/// A placeholder that only a dead branch or an unused result reads needs no
/// feed. A partition keeps calls and branches whole, as TensorFlow may run
/// them.
LogicalResult RemoveUnneededPass::keepLiveNodes(graph::FuncOp entry) {
  if (partition)
    return keepNeededNodes(entry);
  cutUndemanded(entry);
  if (failed(keepNeededNodes(entry)))
    return failure();
  FailureOr<bool> hasFolded = foldBranches(entry, SymbolTable(getOperation()));
  if (failed(hasFolded) || !*hasFolded)
    return hasFolded;
  cutUndemanded(entry);
  return keepNeededNodes(entry);
}

/// Feeds the placeholders that are left, in the order of `names`, or else
/// reports them.
LogicalResult RemoveUnneededPass::feedPlaceholders(graph::FuncOp entry,
                                                   ArrayRef<StringRef> names) {
  DenseMap<StringRef, graph::NodeOp> needed;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (isPlaceholder(node))
      needed.try_emplace(getNodeName(node.getLoc()), node);
  if (needed.empty())
    return success();

  // Every placeholder is tried, so that one run shows all options to add.
  Replacer replacer(entry, partition);
  bool isTentative = entry->hasAttr(declaredFeedsAttrName);
  bool isComplete = true;
  for (StringRef name : names) {
    graph::NodeOp node = needed.lookup(name);
    if (!node)
      continue;
    Feed feed;
    feed.name = name;
    unsigned lastOutput = std::max<size_t>(node.getOutputs().size(), 1) - 1;
    if (!addsFeeds)
      emitError(node.getLoc())
          << "the fetches need this placeholder; add " << suggestFeed(node)
          << ", or fix it with --const " << name << "=VALUE";
    isComplete &= (addsFeeds || isTentative) &&
                  succeeded(replacer.addFeed({node, lastOutput, {}}, feed));
  }
  if (!isComplete)
    return failure();
  replacer.finish();
  return keepNeededNodes(entry);
}

/// Drops the control edges from NoOps that wait for nothing, which makes more
/// of them such. The nodes are in dependency order. Returns whether there was
/// one.
static bool skipIdleNodes(graph::FuncOp entry) {
  DenseSet<Value> idle;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (node.getOp() == "NoOp" &&
        llvm::all_of(node->getOperands(),
                     [&](Value edge) { return idle.contains(edge); }))
      idle.insert(node.getControl());
  if (idle.empty())
    return false;
  dropControlEdges(entry, idle);
  return true;
}

LogicalResult RemoveUnneededPass::removeNodes(graph::FuncOp entry) {
  // Feeds follow the order of the file, which is lost once nodes are sorted.
  llvm::SetVector<StringRef> placeholders;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (isPlaceholder(node))
      placeholders.insert(getNodeName(node.getLoc()));
  if (failed(keepLiveNodes(entry)) ||
      failed(feedPlaceholders(entry, placeholders.getArrayRef())))
    return failure();
  bool hasSkipped = !partition && !entry->hasAttr(declaredFeedsAttrName) &&
                    skipIdleNodes(entry);
  if (bypassFedResources(entry) || hasSkipped)
    return keepNeededNodes(entry);
  return success();
}

static DenseSet<DenseResourceElementsAttr> findBlobs(ModuleOp module) {
  DenseSet<DenseResourceElementsAttr> blobs;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr blob) { blobs.insert(blob); });
  module.walk([&](graph::NodeOp node) { walker.walk(node.getAttrs()); });
  return blobs;
}

void RemoveUnneededPass::runOnOperation() {
  ModuleOp module = getOperation();
  FailureOr<graph::FuncOp> entry = getSelectedEntry(module);
  if (failed(entry))
    return signalPassFailure();
  DenseSet<DenseResourceElementsAttr> before = findBlobs(module);
  if (failed(removeNodes(*entry)) ||
      failed(keepNeededFunctions(module, *entry)))
    return signalPassFailure();
  DenseSet<DenseResourceElementsAttr> after = findBlobs(module);
  for (DenseResourceElementsAttr blob : before)
    if (!after.contains(blob))
      releaseBlob(blob);
}
