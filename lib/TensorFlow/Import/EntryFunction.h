//===- EntryFunction.h - A function as the model --------------------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_ENTRYFUNCTION_H
#define XLAC_LIB_TENSORFLOW_IMPORT_ENTRYFUNCTION_H

#include "SavedModel.pb.h"
#include "xlac/TensorFlow/Import.h"

namespace xlac {

/// Adds a call of the function `name` to the graph, and makes its arguments and
/// results the only signature.
Expected<FunctionKeys> callFunction(proto::MetaGraphDef &meta, StringRef name);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_ENTRYFUNCTION_H
