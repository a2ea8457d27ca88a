//===- InitNode.h - What the remaining graph runs once --------------------===//

#ifndef XLAC_LIB_TENSORFLOW_EXPORT_INITNODE_H
#define XLAC_LIB_TENSORFLOW_EXPORT_INITNODE_H

#include "TensorFlow.pb.h"
#include "xlac/TensorFlow/Remainder.h"

namespace xlac {

/// The scope of every node that a partition adds.
inline constexpr llvm::StringLiteral addedScope = "xlac/";

/// A node of a graph that is a variable, and the tensor that it starts with.
struct FirstValue {
  std::string variable, tensor;
};

/// Adds the node `initNodeName` to `remainder`, which is complete otherwise,
/// and all that it needs from `source`. Like TensorFlow's loader, that node
/// first sets the variables and the saved tables, and then fills the others.
Error addInitNode(proto::GraphDef &remainder, const proto::GraphDef &source,
                  ArrayRef<FirstValue> firstValues, const Loading &loading,
                  mlir::MLIRContext *context);

/// Adds a Const node. If `stated` is a quantized type, the constant has it.
proto::NodeDef &addConstant(proto::GraphDef &graph, const Twine &name,
                            const Tensor &value, proto::DataType stated);

bool isQuantized(int type);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_EXPORT_INITNODE_H
