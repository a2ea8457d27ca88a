//===- PartitionedModel.h - A model split into parts ----------------------===//

#ifndef XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H
#define XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H

#include "xlac/Cost/Estimate.h"
#include "xlac/Dialect/Graph/Clusters.h"
#include "xlac/Driver/Pipeline/Compilation.h"
#include "xlac/TensorFlow/Remainder.h"

namespace xlac {

/// Takes `compilation`, which has `--partition` and has been through no phase,
/// through the graph phase. With `assumesShapes`, a node that only lacks the
/// shapes of its inputs stays in its cluster, which then cannot be compiled.
Expected<Loading> runPartitioning(Compilation &compilation,
                                  const Options &options,
                                  bool assumesShapes = false);

/// A model whose clusters have each been compiled as a part.
struct PartitionedModel {
  /// `compilation` has `--partition`, and has been through no phase.
  static Expected<PartitionedModel> of(Compilation &compilation,
                                       const Options &options);

  /// A node that is not compiled is a row of no time, marked inaccurate.
  Expected<cost::Estimate> estimate(const Options &options) const;

  /// The nodes that are not compiled, constants aside, in dependency order.
  SmallVector<graph::NodeOp> getOutside() const;

  /// The graph that is left to TensorFlow, which launches the parts.
  graph::FuncOp entry;
  Loading loading;
  std::vector<graph::Cluster> clusters;
  /// One for each cluster, after every phase.
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
};

} // namespace xlac

#endif // XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H
