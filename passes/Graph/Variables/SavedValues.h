//===- SavedValues.h - The variables' values in a checkpoint --------------===//

#ifndef XLAC_PASSES_GRAPH_VARIABLES_SAVEDVALUES_H
#define XLAC_PASSES_GRAPH_VARIABLES_SAVEDVALUES_H

#include "RestoreOps.h"

#include "mlir/IR/Builders.h"

namespace xlac {

/// Matches the variables and tables of a graph with the tensors of its
/// checkpoint.
class SavedValues {
public:
  explicit SavedValues(graph::FuncOp entry);

  /// Builds the value of `variable`; null if there is no checkpoint, or if it
  /// is not meant to hold the variable.
  FailureOr<mlir::Value> read(graph::NodeOp variable, mlir::OpBuilder &builder);

  /// The keys and the values of `table`; nothing in the same cases.
  Expected<std::optional<std::array<mlir::ElementsAttr, 2>>>
  readTable(graph::NodeOp table);

  /// Why it looks like a mistake that `variable` has no saved value; empty if
  /// it does not.
  std::string explainLack(graph::NodeOp variable) const;

private:
  Error open();
  Expected<Restore> chooseRestore(graph::NodeOp variable,
                                  ArrayRef<Restore> choices);
  Expected<std::optional<Restore>> find(graph::NodeOp variable);

  mlir::StringAttr prefix;
  Restores restores;
  /// The keys that are restored whole to any variable.
  DenseSet<StringRef> takenKeys;
  /// Opened for the first variable that is needed.
  std::optional<Checkpoint> checkpoint;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_VARIABLES_SAVEDVALUES_H
