//===- Calls.h - Replacing calls by the nodes of their functions ----------===//

#ifndef XLAC_PASSES_GRAPH_CALLS_H
#define XLAC_PASSES_GRAPH_CALLS_H

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/GraphOps.h"

#include "mlir/IR/Builders.h"

namespace xlac {

/// The function that `name` refers to, if it is well formed and has as many
/// arguments as `inputCount` and at least the outputs of `caller`. Otherwise
/// null, which leaves the fault for a later pass to report.
graph::FuncOp findCallee(graph::NodeOp caller, mlir::Attribute name,
                         size_t inputCount, const mlir::SymbolTable &symbols);

/// The name of the function that `node` calls if it is a call. Otherwise that
/// of its op, since a function can also be called as an op.
mlir::Attribute getCalleeName(graph::NodeOp node);

/// A well-formed call, If, Case or While.
struct Caller {
  graph::NodeOp node;
  /// The functions whose results are the node's outputs.
  SmallVector<graph::FuncOp, 2> bodies;
  /// Null unless it is a loop.
  graph::FuncOp condition;
  /// The inputs before this one choose a branch.
  unsigned firstArgument = 0;
};

std::optional<Caller> matchCaller(graph::NodeOp node,
                                  const mlir::SymbolTable &symbols);

/// What stands for the `graph.return` of a function that has been copied.
struct Returned {
  SmallVector<mlir::Value> values, after;
};

/// Copies the nodes of `callee`, to take `inputs` and to run after `start`.
/// Each copy is passed to `visit`.
Returned copyBody(mlir::OpBuilder &builder, graph::FuncOp callee,
                  mlir::ValueRange inputs, mlir::Value start,
                  function_ref<void(graph::NodeOp)> visit);

/// The attributes for an IdentityN that takes the place of `call`.
mlir::DictionaryAttr describeResults(graph::NodeOp call);

/// Finds the nodes of `@main` by name, and opens its calls on demand. The nodes
/// of an opened call join the graph as `call/node`, and the call itself becomes
/// an IdentityN of their results.
///
/// A call stays closed if it follows TF1 control flow or its function has some,
/// since the copies would not be dead when the call is.
class NodeTable {
public:
  /// Unless `opensCalls`, only the graph's own nodes have names.
  NodeTable(graph::FuncOp entry, bool opensCalls);

  /// Null if there is no such node.
  graph::NodeOp lookup(StringRef name);

  /// Makes `node` the one with its name, in place of one that has been erased.
  void update(graph::NodeOp node);

  /// Opens the calls that `roots` depend on, and the calls in those.
  void openCalls(SmallVector<mlir::Operation *> roots);

private:
  struct Entry {
    graph::NodeOp node;
    /// The name of the call that it was copied for; null for the graph's own.
    mlir::StringAttr caller = {};
    /// Of a call that has been opened.
    graph::FuncOp callee = {};
    bool mayOpen = false;
  };

  bool isTooDeep(const Entry &call, graph::FuncOp callee) const;
  void open(StringRef name);
  void openScopes(StringRef name);
  void addCopy(graph::NodeOp copy, mlir::StringAttr scope);

  mlir::SymbolTable symbols;
  DenseMap<StringRef, Entry> entries;
  DenseSet<mlir::Operation *> copiedFunctions;
  /// The nodes in copies of functions beyond the first of each.
  int64_t repeatedNodes = 0;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_CALLS_H
