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

/// The nodes whose outputs may have a type such as `qint8`, which the graph
/// dialect does not tell from the integer that stores it.
std::vector<std::string> findQuantizedNodes(const proto::GraphDef &source);

/// Writes the binary GraphDef that computes what `entry` does, with a node of
/// the op `launchOp` for each launch. `entry` was imported from `source`, and
/// has been through the graph phase for a partition.
Error writeRemainder(const proto::GraphDef &source, graph::FuncOp entry,
                     const Loading &loading, StringRef launchOp,
                     llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_TENSORFLOW_REMAINDER_H
