//===- Cuts.h - The tensors at which options can cut a graph --------------===//

#ifndef XLAC_DIALECT_GRAPH_CUTS_H
#define XLAC_DIALECT_GRAPH_CUTS_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac::graph {

/// Whether `--feed` and `--fetch` can name `node`: it lies in no loop, branch
/// or closed call, and was not copied out of one.
bool isNameable(NodeOp node);

/// Whether they can name `tensor`, and it is no handle or list as far as is
/// known.
bool isCuttable(mlir::Value tensor);

/// The name of a node's output as those options take it.
std::string getCutName(mlir::Value tensor);

/// The names of the last tensors before `end` that depend on a feed and on no
/// node that `isBlocked`; only the first few if there are many. The nodes must
/// be in dependency order.
std::vector<std::string>
findCutBefore(NodeOp end, function_ref<bool(NodeOp)> isBlocked = {});

/// The options that fetch those, ready for a shell. Empty if there are none.
std::string suggestFetches(NodeOp end,
                           function_ref<bool(NodeOp)> isBlocked = {});

/// `word` for a POSIX shell, in quotes if it needs them.
std::string quoteForShell(StringRef word);

} // namespace xlac::graph

#endif // XLAC_DIALECT_GRAPH_CUTS_H
