//===- DefaultFetches.h - Guessing a graph's outputs ----------------------===//

#ifndef XLAC_PASSES_GRAPH_PRUNE_DEFAULTFETCHES_H
#define XLAC_PASSES_GRAPH_PRUNE_DEFAULTFETCHES_H

#include "xlac/Dialect/Graph/GraphOps.h"

#include <string>
#include <vector>

namespace xlac {

/// The names, in file order, of the nodes that nothing consumes, leaving aside
/// savers, summaries, initialisers and optimisers.
std::vector<std::string> findDefaultFetches(graph::FuncOp func);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PRUNE_DEFAULTFETCHES_H
