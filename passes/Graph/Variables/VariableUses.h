//===- VariableUses.h - Which variables are read and written --------------===//

#ifndef XLAC_PASSES_GRAPH_VARIABLES_VARIABLEUSES_H
#define XLAC_PASSES_GRAPH_VARIABLES_VARIABLEUSES_H

#include "xlac/Dialect/Graph/GraphOps.h"

namespace xlac {

struct Caller;

/// Follows handles and references through calls, branches and loops to the ops
/// that use them. It knows ops by their names, so they need not be supported.
class VariableUses {
public:
  /// Considers `ops`, which are in `entry`, and the functions that they run.
  VariableUses(graph::FuncOp entry, const DenseSet<mlir::Operation *> &ops);

  /// Whether any op does more with `handle` than pass it on or ask for its
  /// shape.
  bool isUsed(mlir::Value handle) const { return used.contains(handle); }
  bool isWritten(mlir::Value handle) const { return written.contains(handle); }

  /// Whether the owner of `use` writes that input, or passes it on to an op
  /// that does.
  bool leadsToWrite(mlir::OpOperand &use) const {
    return writingUses.contains(&use);
  }

private:
  void addOrigins(MutableArrayRef<mlir::OpOperand> inputs,
                  mlir::ValueRange values);
  void addCaller(const Caller &caller, SmallVectorImpl<graph::FuncOp> &callees);
  bool addForwarding(graph::NodeOp node);
  void propagate(DenseSet<mlir::Value> &handles) const;

  /// For a value, the inputs that are passed on as it.
  DenseMap<mlir::Value, SmallVector<mlir::OpOperand *, 1>> origins;
  DenseSet<mlir::Value> used, written;
  DenseSet<mlir::OpOperand *> writingUses;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_VARIABLES_VARIABLEUSES_H
