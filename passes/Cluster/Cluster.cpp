//===- Cluster.cpp - Outline the parts of a graph that compile ------------===//

#include "Advice.h"
#include "FindClusters.h"
#include "OutlineClusters.h"
#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Passes/Cluster/Passes.h"
#include "xlac/Passes/Cluster/Unsupported.h"
#include "xlac/Passes/Graph/TableUses.h"
#include "xlac/Support/Location.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace xlac {
#define GEN_PASS_DEF_CLUSTERPASS
#include "xlac/Passes/Cluster/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct ClusterPass : xlac::impl::ClusterPassBase<ClusterPass> {
  using Base::Base;
  void runOnOperation() override;

  FailureOr<ClusterPlan> makePlan(graph::FuncOp entry);
};

struct Occurrences {
  graph::NodeOp first;
  int64_t count = 0;
};
} // namespace

static void describe(InFlightDiagnostic &error, Occurrences found) {
  error << found.first.getOp() << " (";
  if (found.count == 1)
    error << "1 node, '";
  else
    error << found.count << " nodes, such as '";
  error << getNodeName(found.first.getLoc()) << "'";
  StringRef function = found.first.getParentOp().getSymName();
  if (auto source = found.first.getAttrs().getAs<StringAttr>(sourceKey))
    error << " at " << source.getValue();
  else if (function != graph::entryName)
    error << " in function '" << function << "'";
  error << ")";
}

/// Reports the unsupported nodes of all functions in one error.
static LogicalResult checkSupported(ModuleOp module) {
  llvm::MapVector<StringAttr, Occurrences> unsupported;
  module.walk([&](graph::NodeOp node) {
    if (isUnsupported(node))
      ++unsupported.insert({node.getOpAttr(), {node}}).first->second.count;
  });
  if (unsupported.empty())
    return success();

  Culprits culprits(module, isUnsupported);
  (void)checkMustCompile(module, culprits);
  if (auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName))
    reportWrittenTables(entry);
  InFlightDiagnostic error = emitError(module.getLoc());
  error << (unsupported.size() == 1 ? "unsupported op: " : "unsupported ops: ");
  llvm::interleave(
      unsupported, [&](const auto &entry) { describe(error, entry.second); },
      [&] { error << ", "; });
  advise(error, module, culprits);
  return error;
}

FailureOr<ClusterPlan> ClusterPass::makePlan(graph::FuncOp entry) {
  if (mode == ClusterMode::Split)
    return findClusters(entry, minSize);
  return findCompilableClusters(
      entry, {.minSize = minSize,
              .shapes = {shapes.begin(), shapes.end()},
              .sizes = {sizes.begin(), sizes.end()},
              .quantizedNodes = {quantizedNodes.begin(), quantizedNodes.end()},
              .assumesShapes = assumesShapes});
}

void ClusterPass::runOnOperation() {
  if (mode == ClusterMode::Whole && failed(checkSupported(getOperation())))
    return signalPassFailure();
  FailureOr<graph::FuncOp> entry = getSelectedEntry(getOperation());
  if (failed(entry))
    return signalPassFailure();
  if (mode == ClusterMode::Whole) {
    ++numClusters;
    return outlineWholeGraph(*entry);
  }

  FailureOr<ClusterPlan> plan = makePlan(*entry);
  if (failed(plan))
    return signalPassFailure();
  numClusters += plan->groups.size();
  numOutside += plan->outside.size();
  outlineClusters(*entry, *plan);
}
