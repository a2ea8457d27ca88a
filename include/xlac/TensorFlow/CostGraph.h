//===- CostGraph.h - Writes TensorFlow's CostGraphDef ---------------------===//

#ifndef XLAC_TENSORFLOW_COSTGRAPH_H
#define XLAC_TENSORFLOW_COSTGRAPH_H

#include "xlac/Support/Shape.h"

#include <string>

namespace xlac {

/// Its position among the nodes is its id.
struct CostGraphNode {
  /// In UTF-8. A suffix is added to one that an earlier node has.
  std::string name;
  /// Each is a node and one of its outputs.
  SmallVector<std::pair<unsigned, unsigned>> inputs;
  SmallVector<unsigned> controlInputs;
  /// Only their types matter.
  SmallVector<mlir::Value> outputs;
  int64_t temporaryBytes = 0;
  double seconds = 0, computeSeconds = 0, memorySeconds = 0;
  bool isInaccurate = false;
};

/// In binary form. `device` is as TensorFlow names it: `/device:CPU:0`.
void writeCostGraph(ArrayRef<CostGraphNode> nodes, StringRef device,
                    llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_TENSORFLOW_COSTGRAPH_H
