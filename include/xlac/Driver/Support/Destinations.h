//===- Destinations.h - Where a command may write -------------------------===//
//
// A command never writes over one of its inputs, nor twice to one path. It
// replaces a file that the command line does not name only if that is empty or
// xlac wrote it.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_DRIVER_SUPPORT_DESTINATIONS_H
#define XLAC_DRIVER_SUPPORT_DESTINATIONS_H

#include "xlac/Driver/Options.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Passes/Phases.h"

namespace xlac {

// In these, `inputs` are the files of the model and of its values, and the
// error names the first file that may not be written.

/// Checks the files that follow from `options`, and `further` ones.
Error checkDestinations(const Options &options, ArrayRef<std::string> inputs,
                        ArrayRef<Destination> further = {});

/// Also checks those of `files` that only the compilation has shown to be
/// needed, and commits them all.
Error commitChecked(OutputFiles &files, const Options &options,
                    ArrayRef<std::string> inputs);

/// Where `--dump-ir` puts the module after `phase`.
std::string getDumpPath(const Options &options, Phase phase);

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_DESTINATIONS_H
