//===- JaxExport.h - A StableHLO program by itself as the model -----------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_JAXEXPORT_H
#define XLAC_LIB_TENSORFLOW_IMPORT_JAXEXPORT_H

#include "SavedModel.pb.h"
#include "xlac/TensorFlow/Import.h"

namespace xlac {

/// Fills `meta` with the graph that jax2tf would make of `content`, a file of
/// jax.export or a bare artifact: one XlaCallModule node, a node for each of
/// its arguments and results, and a signature.
Expected<FunctionKeys> wrapJaxExport(StringRef content,
                                     proto::MetaGraphDef &meta,
                                     mlir::MLIRContext *context);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_JAXEXPORT_H
