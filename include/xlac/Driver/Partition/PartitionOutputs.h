//===- PartitionOutputs.h - Compiling the parts of a model ----------------===//

#ifndef XLAC_DRIVER_PARTITION_PARTITIONOUTPUTS_H
#define XLAC_DRIVER_PARTITION_PARTITIONOUTPUTS_H

#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Pipeline/Compilation.h"
#include "xlac/Driver/Support/OutputFiles.h"

namespace xlac {

/// Writes the code of every part to `code`, and adds the header, the remaining
/// graph and the kernel library to `files`.
Error addPartitionOutputs(Compilation &compilation,
                          const CompileOptions &options, Format format,
                          llvm::raw_ostream &code, OutputFiles &files);

} // namespace xlac

#endif // XLAC_DRIVER_PARTITION_PARTITIONOUTPUTS_H
