//===- Clusters.h - Reading the clusters of a graph -----------------------===//

#ifndef XLAC_DIALECT_GRAPH_CLUSTERS_H
#define XLAC_DIALECT_GRAPH_CLUSTERS_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include <string>
#include <vector>

namespace xlac::graph {

/// A launch in `@main`, together with the function that it runs.
struct Cluster {
  /// A tensor that enters or leaves the cluster.
  struct Port {
    /// The operand or the result of the launch.
    mlir::Value tensor;
    /// Its name in the model, as getTensorName() gives it.
    StringRef name;
    /// Null if it has not been worked out.
    mlir::RankedTensorType type;
  };

  SmallVector<Port> getInputs() const;
  SmallVector<Port> getOutputs() const;

  /// Its own nodes in dependency order, without its copies of constants.
  SmallVector<NodeOp> getNodes() const;

  /// The value in the function that `result` of the launch stands for.
  mlir::Value getReturned(mlir::Value result) const;

  LaunchOp launch;
  FuncOp function;
};

/// The clusters that `entry` launches, in dependency order.
std::vector<Cluster> getClusters(FuncOp entry);

/// Why `node`, which is in `@main`, is in no cluster. Null for a constant.
mlir::StringAttr getReasonOutside(NodeOp node);

/// `node:1`, for the output of a node or for a feed.
std::string getTensorName(mlir::Value tensor);

} // namespace xlac::graph

#endif // XLAC_DIALECT_GRAPH_CLUSTERS_H
