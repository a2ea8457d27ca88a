//===- Graph.h - From a GraphDef to the graph dialect ---------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_GRAPH_H
#define XLAC_LIB_TENSORFLOW_IMPORT_GRAPH_H

#include "TensorFlow.pb.h"
#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace xlac {

/// Converts `graph` and its library, and moves the weights out of it. A fault
/// that is confined to a node or a function is recorded there as its `defect`.
/// `ops` has the definitions that the model comes with, if any.
Expected<mlir::OwningOpRef<mlir::ModuleOp>>
convertGraph(proto::GraphDef &graph, const proto::OpList &ops,
             mlir::MLIRContext *context);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_GRAPH_H
