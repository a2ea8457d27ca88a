//===- TableUses.h - Which nodes use which lookup table -------------------===//

#ifndef XLAC_PASSES_GRAPH_TABLEUSES_H
#define XLAC_PASSES_GRAPH_TABLEUSES_H

#include "xlac/Passes/Graph/Calls.h"

#include <map>

namespace xlac {

/// Whether the op of `node` declares a lookup table, or takes one.
bool isTableOp(graph::NodeOp node);

/// One way in which a function comes to run. A null frame stands for `@main`.
struct CallFrame {
  const CallFrame *outer = nullptr;
  Caller caller;
  graph::FuncOp function;
  unsigned depth = 0;

  /// Whether the function runs exactly when its caller does.
  bool isCall() const { return !caller.condition && caller.firstArgument == 0; }
};

struct FramedValue {
  mlir::Value value;
  const CallFrame *frame = nullptr;
};

struct TableUse {
  graph::NodeOp node;
  const CallFrame *frame = nullptr;
  /// The node that declares the table, which may be `node` itself.
  graph::NodeOp table;
};

/// Follows the handles of tables through calls, branches and loops.
class TableUses {
public:
  explicit TableUses(graph::FuncOp entry);

  /// The uses among `roots`, which are in `@main`, and among all that those
  /// need. Each comes after the uses that it waits for.
  std::vector<TableUse> find(ArrayRef<mlir::Operation *> roots);

  /// Where `tensor` comes from, looking through identities and calls.
  FramedValue trace(FramedValue tensor);

private:
  const CallFrame *enter(const CallFrame *outer, const Caller &caller,
                         graph::FuncOp function);
  graph::NodeOp findTable(FramedValue handle);
  void visit(graph::NodeOp node, const CallFrame *frame,
             std::vector<TableUse> &uses);
  void collect(ArrayRef<mlir::Operation *> roots, const CallFrame *frame,
               std::vector<TableUse> &uses);

  mlir::SymbolTable symbols;
  /// The functions that have a table's op, or run one that has.
  DenseSet<mlir::Operation *> relevant;
  std::map<std::tuple<const CallFrame *, mlir::Operation *, mlir::Operation *>,
           CallFrame>
      frames;
};

/// Reports each table that the results of a pruned `entry` insert into or
/// remove from.
void reportWrittenTables(graph::FuncOp entry);

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_TABLEUSES_H
