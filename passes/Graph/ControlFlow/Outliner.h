//===- Outliner.h - Copying nodes into new functions ----------------------===//

#ifndef XLAC_PASSES_GRAPH_CONTROLFLOW_OUTLINER_H
#define XLAC_PASSES_GRAPH_CONTROLFLOW_OUTLINER_H

#include "xlac/Passes/Graph/Nodes.h"

#include "llvm/ADT/SetVector.h"

namespace xlac {

/// What outlining has done to one function so far.
struct Outlined {
  mlir::SymbolTable &symbols;
  SmallVector<graph::FuncOp> functions;
  /// The nodes that have been copied and must not run a second time.
  DenseSet<mlir::Operation *> statefulNodes;
};

/// Builds the functions of one If, Case or While node, which all take the same
/// arguments. Nodes are copied, so that several functions can each have one;
/// the originals are left for pruning.
class Outliner {
public:
  /// The value that stands for an operand of a copied node, or null for a
  /// control edge that has no more use.
  using Resolver = function_ref<FailureOr<mlir::Value>(mlir::Value)>;
  /// Whether a resolved value's node is to be copied. Other tensors become
  /// arguments, and other control edges go to the new node.
  using Filter = function_ref<bool(mlir::Value)>;

  explicit Outliner(Outlined &outlined) : outlined(outlined) {}

  /// Makes `value` an argument, unless it is one, and passes `input` for it.
  unsigned addArgument(mlir::Value value, mlir::Value input);

  /// Makes the new node wait for `edges`.
  void addAfter(mlir::ValueRange edges) { after.insert_range(edges); }

  /// A function, named after the node at `loc` and `role`, that returns the
  /// tensors among `results` after the control edges among them.
  FailureOr<graph::FuncOp> outline(mlir::Location loc, StringRef role,
                                   ArrayRef<mlir::Value> results,
                                   Resolver resolve, Filter isInside);

  /// Gives every function all arguments, and returns what to pass for them.
  ArrayRef<mlir::Value> finishArguments();

  ArrayRef<mlir::Value> getAfter() const { return after.getArrayRef(); }

private:
  Outlined &outlined;
  SmallVector<graph::FuncOp> functions;
  DenseMap<mlir::Value, unsigned> argumentNumbers;
  SmallVector<mlir::Value> inputs;
  llvm::SetVector<mlir::Value> after;
};

/// Replaces each outermost TF1 loop of `func` with a While node. Expects and
/// leaves only needed nodes, in dependency order.
LogicalResult outlineLoops(graph::FuncOp func, Outlined &outlined);

/// Likewise replaces each outermost TF1 conditional of a function without TF1
/// loops with If or Case nodes.
LogicalResult outlineConditionals(graph::FuncOp func, Outlined &outlined);

/// Each level of nesting costs one more pass over the nodes within it, and
/// legalization takes no deeper calls.
inline constexpr unsigned maxNesting = 64;

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CONTROLFLOW_OUTLINER_H
