//===- Clustering.h - The parts of a graph that compile together ----------===//

#ifndef XLAC_PASSES_GRAPH_CLUSTERING_H
#define XLAC_PASSES_GRAPH_CLUSTERING_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include "llvm/ADT/MapVector.h"

#include <string>
#include <vector>

namespace xlac {

/// Nodes that can run as one: no path leaves them and comes back, and they are
/// all live or all dead.
struct Cluster {
  /// In dependency order.
  SmallVector<graph::NodeOp> nodes;
  /// The tensors that it reads from elsewhere, constants aside, and its tensors
  /// that are read elsewhere or fetched.
  SmallVector<mlir::Value> inputs, outputs;
};

/// An edge between two clusters, and why they are not one.
struct Boundary {
  graph::NodeOp from, to;
  std::string reason;
};

struct ClusterOptions {
  /// A cluster of fewer nodes, Identity aside, is left out, unless one of them
  /// asks to be compiled or holds control flow.
  int64_t minSize = 1;
  /// More nodes to leave out, each with its reason.
  DenseMap<mlir::Operation *, std::string> excluded;
};

/// Splits the nodes of a pruned function, with or without TF1 control flow,
/// into clusters of which no two could be merged.
struct Clustering {
  /// Fails, with a diagnostic, if a node with `_XlaMustCompile` is left out.
  static FailureOr<Clustering> of(graph::FuncOp func,
                                  const ClusterOptions &options);

  /// In dependency order.
  std::vector<Cluster> clusters;
  /// The nodes of no cluster, each with its reason.
  llvm::MapVector<graph::NodeOp, std::string> outside;
  /// One for each pair of clusters that an edge joins.
  std::vector<Boundary> boundaries;
  /// The nodes that are the same in every run and wait for nothing else: a
  /// Const, a variable that is only read, and an Identity or a read of one.
  /// They are in no cluster and not outside; each reader takes a copy.
  DenseSet<mlir::Operation *> constants;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CLUSTERING_H
