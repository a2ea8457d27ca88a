//===- Parts.h - A model split into what compiles and what does not -------===//

#ifndef XLAC_TOOLS_XLAC_PARTS_H
#define XLAC_TOOLS_XLAC_PARTS_H

#include "Compilation.h"
#include "xlac/Backends/Cost/Estimate.h"
#include "xlac/Passes/Graph/Partition.h"

namespace xlac {

struct Parts {
  /// `compilation` has `--partition`, and has been through no phase.
  static Expected<Parts> of(Compilation &compilation, const Options &options);

  /// A node that is not compiled is a row of no time, marked inaccurate.
  Expected<cost::Estimate> estimate(const Options &options) const;

  Partition partition;
  /// One for each part, after every phase.
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> modules;
};

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_PARTS_H
