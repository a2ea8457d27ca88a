//===- Phase.cpp - The order of the graph phase's passes ------------------===//

#include "xlac/Passes/Cluster/Passes.h"
#include "xlac/Passes/Graph/Passes.h"

using namespace mlir;
using namespace xlac;

/// Messages and control flow stay as they are, for TensorFlow to run.
static void buildPartition(OpPassManager &passes, const Selection &selection,
                           const PartitionOptions &partition) {
  passes.addPass(createBlankUnreadableFunctionsPass());
  buildPrunePipeline(passes, selection);
  passes.addPass(createResolveCallsPass());
  passes.addPass(createPreparePartitionPass());

  ClusterPassOptions options;
  options.mode = ClusterMode::Partition;
  options.minSize = partition.minSize;
  llvm::append_range(options.shapes, partition.shapes);
  llvm::append_range(options.sizes, partition.sizes);
  llvm::append_range(options.quantizedNodes, partition.quantizedNodes);
  options.assumesShapes = partition.assumesShapes;
  passes.addPass(createClusterPass(options));
}

void xlac::buildGraphPhase(OpPassManager &passes, const Selection &selection) {
  passes.addPass(createReadStableHloPass());
  if (selection.partition)
    return buildPartition(passes, selection, *selection.partition);
  buildPrunePipeline(passes, selection);
  passes.addPass(createDropMessagesPass());
  passes.addPass(createFoldBranchesPass());
  passes.addPass(createResolveCallsPass());
  passes.addPass(createCheckVariablesPass());
  passes.addPass(createFunctionalizePass());
  passes.addPass(createClusterPass());
}
