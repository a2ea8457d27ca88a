//===- Depfile.h - The inputs of a compilation as a Make rule -------------===//

#ifndef XLAC_DRIVER_COMPILE_DEPFILE_H
#define XLAC_DRIVER_COMPILE_DEPFILE_H

#include "xlac/Driver/Commands.h"

namespace xlac {

/// Adds the file of `--depfile`. The first of `inputs` is the model's file.
Error addDepfile(OutputFiles &files, const CompileOptions &options,
                 ArrayRef<std::string> inputs);

} // namespace xlac

#endif // XLAC_DRIVER_COMPILE_DEPFILE_H
