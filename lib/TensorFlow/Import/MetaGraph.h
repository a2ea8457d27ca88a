//===- MetaGraph.h - Tags and signatures ----------------------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_METAGRAPH_H
#define XLAC_LIB_TENSORFLOW_IMPORT_METAGRAPH_H

#include "SavedModel.pb.h"
#include "xlac/TensorFlow/Import.h"

namespace xlac {

/// The graph of `model` that has `tags`, which are separated by commas. With
/// none, the only graph or the one for serving.
Expected<proto::MetaGraphDef *> chooseMetaGraph(proto::SavedModel &model,
                                                StringRef tags);

/// Converts the graph, and records the chosen signature and the restore op.
Expected<ImportedModel> convertMetaGraph(proto::MetaGraphDef &meta,
                                         const ImportOptions &options,
                                         mlir::MLIRContext *context);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_METAGRAPH_H
