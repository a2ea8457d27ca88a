//===- PartitionedModel.h - A model split into parts ----------------------===//

#ifndef XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H
#define XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H

#include "xlac/Cost/Estimate.h"
#include "xlac/Driver/Pipeline/Compilation.h"
#include "xlac/Passes/Graph/Partition.h"

namespace xlac {

struct PartitionedModel {
  /// `compilation` has `--partition`, and has been through no phase.
  static Expected<PartitionedModel> of(Compilation &compilation,
                                       const Options &options);

  /// A node that is not compiled is a row of no time, marked inaccurate.
  Expected<cost::Estimate> estimate(const Options &options) const;

  Partition partition;
  /// One for each part, after every phase.
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
};

} // namespace xlac

#endif // XLAC_DRIVER_PARTITION_PARTITIONEDMODEL_H
