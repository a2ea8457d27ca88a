//===- Protos.h - Reading and building NodeDefs ---------------------------===//

#ifndef XLAC_LIB_TENSORFLOW_PROTO_PROTOS_H
#define XLAC_LIB_TENSORFLOW_PROTO_PROTOS_H

#include "SavedModel.pb.h"
#include "xlac/Support/LLVM.h"

namespace xlac {

using Functions = DenseMap<StringRef, const proto::FunctionDef *>;

/// The functions of the library, by name.
Functions getFunctions(const proto::GraphDef &graph);

/// Null if `node` has no such attribute.
const proto::AttrValue *findAttr(const proto::NodeDef &node, StringRef key);

proto::AttrValue &addAttr(proto::NodeDef &node, StringRef key);

proto::NodeDef &addNode(proto::GraphDef &graph, const Twine &name,
                        StringRef op);

/// Adds a copy of `original`, which may come from a graph with other nodes.
proto::NodeDef &copyNode(proto::GraphDef &graph,
                         const proto::NodeDef &original);

/// The function that `node` is a plain call of, or null.
const proto::FunctionDef *findCallee(const proto::NodeDef &node,
                                     const Functions &functions);

/// Whether each argument and each result is one tensor of a fixed type.
bool hasFixedTypes(const proto::FunctionDef &function);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_PROTO_PROTOS_H
