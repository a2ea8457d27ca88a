//===- Partition.h - What compiles of a model -----------------------------===//

#ifndef XLAC_PASSES_GRAPH_PARTITION_H
#define XLAC_PASSES_GRAPH_PARTITION_H

#include "xlac/Passes/Graph/Selection.h"
#include "xlac/TensorFlow/Remainder.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/MapVector.h"

namespace xlac {

struct PartitionOptions {
  int64_t minSize = 1;
  /// The shapes, and perhaps the types, of tensors that nothing else tells.
  std::vector<Feed> shapes;
  /// The nodes whose outputs may be quantized.
  llvm::StringSet<> quantizedNodes;
};

/// Clusters that each legalize, keep no state, and exchange only numeric
/// tensors of static shape with the rest of the graph.
struct Partition {
  /// Prunes `module`, which is as it was imported, and splits its `@main`.
  /// Failures are reported as diagnostics.
  static FailureOr<Partition> of(mlir::ModuleOp module, Selection selection,
                                 const PartitionOptions &options);

  /// A module for `part` alone, as the graph phase would leave it. It has its
  /// own copy of the weights, since later phases free them. `symbols` is that
  /// of the whole module.
  mlir::OwningOpRef<mlir::ModuleOp>
  extract(const Part &part, const mlir::SymbolTable &symbols) const;

  graph::FuncOp entry;
  Loading loading;
  /// In dependency order.
  std::vector<Part> parts;
  /// These two are as in Clustering.
  llvm::MapVector<graph::NodeOp, std::string> outside;
  DenseSet<mlir::Operation *> constants;
  /// The tensors between parts that are known at compile time, such as shapes.
  DenseMap<mlir::Value, mlir::ElementsAttr> knownValues;
};

} // namespace xlac

#endif // XLAC_PASSES_GRAPH_PARTITION_H
