//===- PreparePartition.cpp - Make a graph fit for a GraphDef again -------===//

#include "FoldFirstValues.h"
#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/SetVector.h"

namespace xlac {
#define GEN_PASS_DEF_PREPAREPARTITIONPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct PreparePartitionPass
    : xlac::impl::PreparePartitionPassBase<PreparePartitionPass> {
  void runOnOperation() override;
};
} // namespace

/// The remaining graph cannot have both a node and a placeholder of one name.
static LogicalResult checkFeeds(graph::FuncOp entry) {
  DenseSet<Location> fed;
  for (Value feed : entry.getBody()->getArguments())
    fed.insert(feed.getLoc());
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (fed.contains(node.getLoc()))
      return emitError(node.getLoc(),
                       "it is fed, but the fetches also need it to run, which "
                       "--partition does not allow; feed its inputs instead");
  return success();
}

/// `node:2` keeps its name in the remaining graph only if `node:0` and `node:1`
/// are there too.
static void fetchEarlierOutputs(graph::FuncOp entry) {
  auto terminator = cast<graph::ReturnOp>(entry.getBody()->getTerminator());
  llvm::SetVector<Value> earlier;
  for (Value fetch : terminator.getValues())
    if (auto output = dyn_cast<OpResult>(fetch))
      earlier.insert_range(
          output.getOwner()->getResults().take_front(output.getResultNumber()));
  terminator.getValuesMutable().append(earlier.getArrayRef());
}

void PreparePartitionPass::runOnOperation() {
  FailureOr<graph::FuncOp> entry = getSelectedEntry(getOperation());
  if (failed(entry) || failed(checkFeeds(*entry)) ||
      failed(settleVariables(*entry)))
    return signalPassFailure();
  fetchEarlierOutputs(*entry);
}
