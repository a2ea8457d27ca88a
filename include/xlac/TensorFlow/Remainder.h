//===- Remainder.h - The graph around compiled parts ----------------------===//

#ifndef XLAC_TENSORFLOW_REMAINDER_H
#define XLAC_TENSORFLOW_REMAINDER_H

#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/TensorFlow/Checkpoint.h"

#include "llvm/ADT/StringSet.h"

#include <string>
#include <vector>

namespace xlac {

namespace proto {
class GraphDef;
} // namespace proto

/// Nodes of `@main` that are compiled to one entry point.
struct Part {
  struct Port {
    mlir::Value tensor;
    mlir::RankedTensorType type;
  };

  /// In dependency order.
  SmallVector<graph::NodeOp> nodes;
  SmallVector<Port> inputs, outputs;
};

/// How TensorFlow would fill the tables of a model. Pruning drops the nodes
/// that do so.
struct Loading {
  /// These two are empty if there is none.
  std::string checkpoint, initOp;
  /// By the name of its node, the saved keys and values of a table, or the
  /// saved value of a variable.
  llvm::StringMap<SmallVector<SavedTensor, 2>> restores;
  /// Whether a table without saved contents may stay empty.
  bool initializesVariables = false;
};

/// The node of the remaining graph that sets its variables and tables.
inline constexpr llvm::StringLiteral initNodeName = "xlac/init";

/// `node:1`, for the output of a node or for a feed.
std::string getTensorName(mlir::Value tensor);

/// The nodes whose outputs may have a type such as `qint8`, which the graph
/// dialect does not tell from the integer that stores it.
llvm::StringSet<> findQuantizedNodes(const proto::GraphDef &source);

/// Writes the binary GraphDef that computes what `entry` does, with a node of
/// the op `launchOp` in place of each of `parts`. `entry` was imported from
/// `source` and pruned for a partition. Of `constants`, which have no effects,
/// only those stay that another remaining node reads.
Error writeRemainder(const proto::GraphDef &source, graph::FuncOp entry,
                     ArrayRef<Part> parts,
                     const DenseSet<mlir::Operation *> &constants,
                     const Loading &loading, StringRef launchOp,
                     llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_TENSORFLOW_REMAINDER_H
