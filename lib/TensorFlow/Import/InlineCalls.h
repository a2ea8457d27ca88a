//===- InlineCalls.h - Opening the calls of a GraphDef --------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_INLINECALLS_H
#define XLAC_LIB_TENSORFLOW_IMPORT_INLINECALLS_H

#include "SavedModel.pb.h"
#include "xlac/Support/LLVM.h"

namespace xlac {

/// Replaces each call in the graph by the nodes of its function, named
/// `call/node`, and an IdentityN with the call's name. A call stays if it has
/// an attribute for XLA, saves or restores, or meets TF1 control flow.
///
/// A function refers to outputs by name and a graph by number. So a call also
/// stays if it has an op whose outputs neither the model describes nor
/// `isKnownOp` vouches for.
void inlineCalls(proto::MetaGraphDef &meta,
                 function_ref<bool(StringRef)> isKnownOp);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_INLINECALLS_H
