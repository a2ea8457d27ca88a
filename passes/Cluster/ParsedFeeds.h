//===- ParsedFeeds.h - The options that start a model after its parsers ---===//

#ifndef XLAC_PASSES_CLUSTER_PARSEDFEEDS_H
#define XLAC_PASSES_CLUSTER_PARSEDFEEDS_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

struct ParsedFeeds {
  /// Ready for a shell, in place of all `--feed` and `--size` options.
  std::string options;
  /// Which feature each feed holds; empty if none holds one.
  std::string legend;
};

/// Feeds `tensors`, which are feeds of `entry` or outputs of its nodes. Each
/// size that the data decides gets a name and a range that suits most uses.
ParsedFeeds suggestParsedFeeds(graph::FuncOp entry,
                               ArrayRef<mlir::Value> tensors);

} // namespace xlac

#endif // XLAC_PASSES_CLUSTER_PARSEDFEEDS_H
