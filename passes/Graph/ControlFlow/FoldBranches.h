//===- FoldBranches.h - Remove branches that are never taken --------------===//

#ifndef XLAC_PASSES_GRAPH_CONTROLFLOW_FOLDBRANCHES_H
#define XLAC_PASSES_GRAPH_CONTROLFLOW_FOLDBRANCHES_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

/// Does to one function what the `fold-branches` pass does to all. Expects and
/// leaves only needed nodes, in dependency order. Returns whether it has
/// changed anything.
FailureOr<bool> foldBranches(graph::FuncOp func,
                             const mlir::SymbolTable &symbols);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CONTROLFLOW_FOLDBRANCHES_H
