//===- Pipeline.cpp - The passes that make up `prune` ---------------------===//

#include "xlac/Passes/Graph/Passes.h"

using namespace mlir;
using namespace xlac;

namespace {
/// The options of `select-tensors`.
struct PruneOptions : PassPipelineOptions<PruneOptions> {
  ListOption<std::string> feeds{*this, "feed",
                                llvm::cl::desc("Inputs, as xlac's --feed")};
  ListOption<std::string> fetches{*this, "fetch",
                                  llvm::cl::desc("Outputs, as xlac's --fetch")};
  ListOption<std::string> constants{
      *this, "const", llvm::cl::desc("Fixed tensors, as xlac's --const")};
  ListOption<std::string> sizes{
      *this, "size", llvm::cl::desc("Named sizes, as xlac's --size")};
  ListOption<std::string> bounds{
      *this, "bound", llvm::cl::desc("Bounds of sizes, as xlac's --bound")};
  Option<bool> partition{*this, "partition",
                         llvm::cl::desc("TensorFlow runs some of the graph")};
};
} // namespace

static void addPasses(OpPassManager &passes, std::unique_ptr<Pass> select,
                      bool hasFeeds, bool isForPartition) {
  passes.addPass(std::move(select));
  if (!isForPartition)
    passes.addPass(createLoadTablesPass());
  passes.addPass(createLoadVariablesPass({.partition = isForPartition}));
  passes.addPass(createRemoveUnneededPass(
      {.addsFeeds = !hasFeeds, .partition = isForPartition}));
}

void xlac::buildPrunePipeline(OpPassManager &passes,
                              const Selection &selection) {
  addPasses(passes, createSelectTensorsPass(selection),
            !selection.feeds.empty(), selection.partition.has_value());
}

void xlac::registerPrunePipeline() {
  PassPipelineRegistration<PruneOptions>(
      "prune",
      "Run select-tensors, load-tables, load-variables and remove-unneeded",
      [](OpPassManager &passes, const PruneOptions &given) {
        SelectTensorsPassOptions options;
        llvm::append_range(options.feeds, given.feeds);
        llvm::append_range(options.fetches, given.fetches);
        llvm::append_range(options.constants, given.constants);
        llvm::append_range(options.sizes, given.sizes);
        llvm::append_range(options.bounds, given.bounds);
        options.partition = given.partition;
        addPasses(passes, createSelectTensorsPass(options),
                  !options.feeds.empty(), options.partition);
      });
}
