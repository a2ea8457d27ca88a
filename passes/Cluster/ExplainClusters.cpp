//===- ExplainClusters.cpp - Shows how a graph is clustered ---------------===//

#include "xlac/Passes/Graph/Clustering.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Support/Location.h"

namespace xlac {
#define GEN_PASS_DEF_EXPLAINCLUSTERSPASS
#include "xlac/Passes/Graph/Passes.h.inc"
} // namespace xlac

using namespace mlir;
using namespace xlac;

namespace {
struct ExplainClusters : xlac::impl::ExplainClustersPassBase<ExplainClusters> {
  using Base::Base;
  void runOnOperation() override;
};
} // namespace

void ExplainClusters::runOnOperation() {
  auto entry = getOperation().lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry) {
    emitError(getOperation().getLoc(), "expected a graph.func @main");
    return signalPassFailure();
  }
  ClusterOptions options;
  options.minSize = minSize;
  FailureOr<Clustering> clustering = Clustering::of(entry, options);
  if (failed(clustering))
    return signalPassFailure();

  for (auto [number, cluster] : llvm::enumerate(clustering->clusters)) {
    llvm::outs() << "cluster " << number << ":";
    for (graph::NodeOp node : cluster.nodes)
      llvm::outs() << ' ' << getNodeName(node.getLoc());
    llvm::outs() << '\n';
  }
  for (auto &[node, reason] : clustering->outside)
    llvm::outs() << "outside " << getNodeName(node.getLoc()) << ": " << reason
                 << '\n';
  for (auto &[from, to, reason] : clustering->boundaries)
    llvm::outs() << "between " << getNodeName(from.getLoc()) << " and "
                 << getNodeName(to.getLoc()) << ": " << reason << '\n';
  markAllAnalysesPreserved();
}
