//===- ContentCopier.h - Copying what computes a table's contents ---------===//

#ifndef XLAC_PASSES_GRAPH_TABLES_CONTENTCOPIER_H
#define XLAC_PASSES_GRAPH_TABLES_CONTENTCOPIER_H

#include "xlac/Passes/Graph/TableUses.h"

namespace xlac {

class VariableUses;

/// Copies the nodes that compute an input of a node that fills a table, so that
/// the table can take it. The copies have no control edges, since those would
/// lead back to the table, and would make the model run the init op.
class ContentCopier {
public:
  /// The copies go before `table`. `writes` covers the nodes that run when the
  /// model is loaded.
  ContentCopier(graph::NodeOp table, TableUses &uses,
                const VariableUses &writes)
      : builder(table), uses(uses), writes(writes),
        isInMain(table.getParentOp().isTopLevel()) {}

  /// An error completes "cannot be filled at compile time: ".
  Expected<mlir::Value> copy(FramedValue tensor, unsigned depth = 0);

private:
  mlir::Value findAssigned(graph::NodeOp read, const CallFrame *frame);
  Expected<mlir::Value> keep(mlir::Value tensor, const CallFrame *frame);

  mlir::OpBuilder builder;
  TableUses &uses;
  const VariableUses &writes;
  bool isInMain;
  DenseMap<std::pair<mlir::Operation *, const CallFrame *>, graph::NodeOp>
      copies;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_TABLES_CONTENTCOPIER_H
