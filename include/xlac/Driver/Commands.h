//===- Commands.h - What xlac can be asked to do --------------------------===//

#ifndef XLAC_DRIVER_COMMANDS_H
#define XLAC_DRIVER_COMMANDS_H

#include "xlac/Driver/Options.h"
#include "xlac/Driver/Pipeline/Compilation.h"

namespace xlac {

Error compileCommand(Compilation &compilation, const Options &options);
Error costCommand(Compilation &compilation, const Options &options);
Error runCommand(Compilation &compilation, const Options &options);
Error verifyCommand(Compilation &compilation, const Options &options);
Error benchCommand(Compilation &compilation, const Options &options);
Error inspectCommand(Compilation &compilation, const Options &options);
Error tfcompileCommand(Compilation &compilation, const Options &options);

/// `text` with what C does not allow in a name replaced.
std::string makeIdentifier(StringRef text);

} // namespace xlac

#endif // XLAC_DRIVER_COMMANDS_H
