//===- Branches.h - The branch in which each value is live ----------------===//

#ifndef XLAC_PASSES_GRAPH_CONTROLFLOW_BRANCHES_H
#define XLAC_PASSES_GRAPH_CONTROLFLOW_BRANCHES_H

#include "xlac/Passes/Graph/Nodes.h"

#include <deque>

namespace xlac {

/// One side of the Switches that share a predicate and an enclosing branch.
struct Branch {
  /// Null in an outermost conditional.
  const Branch *parent;
  /// The tensor of which the Switches' predicates are copies.
  mlir::Value predicate;
  /// The Switches' output, and how many they have.
  unsigned index, width;
  unsigned depth;
  /// The first of the Switches.
  graph::NodeOp source;
};

/// Finds the innermost branch of each value in a function without TF1 loops.
/// Branches form a tree, and a node lies in the deepest one of its operands.
class Branches {
public:
  /// Fails on a node that is live on no single path of the tree, on a Merge
  /// that does not close one conditional, and on a result within a branch.
  LogicalResult analyze(graph::FuncOp func);

  /// Null for a value that is always live, or newer than the analysis.
  const Branch *lookup(mlir::Value value) const {
    return valueBranches.lookup(value);
  }

private:
  FailureOr<const Branch *> joinOperands(graph::NodeOp node);
  FailureOr<const Branch *> closeConditional(graph::NodeOp merge);
  LogicalResult openConditional(graph::NodeOp node, const Branch *parent);
  mlir::Value getOriginal(mlir::Value value) const {
    return originals.lookup_or(value, value);
  }

  std::deque<Branch> branches;
  DenseMap<std::tuple<const Branch *, mlir::Value, unsigned, unsigned>,
           const Branch *>
      branchesByKey;
  DenseMap<mlir::Value, const Branch *> valueBranches;
  /// For the output of an Identity or a Switch, the tensor that it passes on.
  DenseMap<mlir::Value, mlir::Value> originals;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CONTROLFLOW_BRANCHES_H
