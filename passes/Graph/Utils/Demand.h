//===- Demand.h - What results need of calls, branches and loops ----------===//
//
// Following every edge back from the results finds too much. A call, a branch
// or a loop has one node for all its results. And TensorFlow 2 makes the
// results of a function wait for every read of a variable or a table in it.
//
// So demand is followed through functions one tensor at a time, and a control
// edge in a function only orders a node that has no effect: it does not make
// that node run. The control edges of the graph itself always do.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_GRAPH_UTILS_DEMAND_H
#define XLAC_PASSES_GRAPH_UTILS_DEMAND_H

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

/// The nodes, in any function, that must run for the results of `entry`.
DenseSet<mlir::Operation *> findDemanded(graph::FuncOp entry);

/// Cuts the edges that lead from those to any other node, and keeps the order
/// of their effects. Arguments and results keep their numbers, so a constant of
/// no type takes the place of each that is not needed.
void cutUndemanded(graph::FuncOp entry);

/// Does that to `@main`, and erases the nodes and functions that are cut off.
LogicalResult keepDemanded(mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_UTILS_DEMAND_H
