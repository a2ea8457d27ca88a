//===- Loader.h - What TensorFlow does on loading a SavedModel ------------===//

#ifndef XLAC_LIB_TENSORFLOW_PROTO_LOADER_H
#define XLAC_LIB_TENSORFLOW_PROTO_LOADER_H

#include "SavedModel.pb.h"
#include "xlac/Support/LLVM.h"

namespace xlac {

/// The name of the node that runs once the variables are restored; empty if
/// there is none.
Expected<std::string> findInitOp(const proto::MetaGraphDef &meta);

/// The names of the nodes that `tables_initializer()` would run.
SmallVector<StringRef> listTableFillers(const proto::MetaGraphDef &meta);

/// On a Const node that `bindAssets` has made.
inline constexpr llvm::StringLiteral assetAttrKey = "_xlac_asset";

/// Makes each node that stands for a file of the SavedModel `modelFile` a
/// constant with the absolute path of that file.
Error bindAssets(proto::MetaGraphDef &meta, StringRef modelFile);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_PROTO_LOADER_H
