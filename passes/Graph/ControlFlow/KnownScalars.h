//===- KnownScalars.h - Predicates that need no run -----------------------===//

#ifndef XLAC_PASSES_GRAPH_CONTROLFLOW_KNOWNSCALARS_H
#define XLAC_PASSES_GRAPH_CONTROLFLOW_KNOWNSCALARS_H

#include "xlac/Passes/Graph/Nodes.h"

namespace xlac {

/// The scalars that follow from constants by copying, logic and comparison,
/// which is how graphs get from a flag to a predicate. Legalization can compute
/// any op, but only once all ops are known to be supported.
class KnownScalars {
public:
  /// Call on each node after those that give its operands.
  void visit(graph::NodeOp node);

  /// What `value` is whenever it is live; false is 0 and true is 1.
  std::optional<double> lookup(mlir::Value value) const;

  /// Whether `value` is known, and a bool.
  bool isFlag(mlir::Value value) const { return known.lookup(value).isBool; }

private:
  struct Scalar {
    double value = 0;
    bool isBool = false;
  };

  static std::optional<Scalar> readConstant(graph::NodeOp node);
  std::optional<bool> computeBool(graph::NodeOp node) const;

  DenseMap<mlir::Value, Scalar> known;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CONTROLFLOW_KNOWNSCALARS_H
