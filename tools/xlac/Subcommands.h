//===- Subcommands.h - The entry points of the subcommands ----------------===//

#ifndef XLAC_TOOLS_XLAC_SUBCOMMANDS_H
#define XLAC_TOOLS_XLAC_SUBCOMMANDS_H

#include "xlac/Driver/Commands.h"

namespace xlac {

// Each of these parses the words after its name, and calls the driver.
Error aotCompileCpuMain(ArrayRef<char *> words);
Error benchMain(ArrayRef<char *> words);
Error compileMain(ArrayRef<char *> words);
Error costMain(ArrayRef<char *> words);
Error inspectMain(ArrayRef<char *> words);
Error runMain(ArrayRef<char *> words);
Error tfcompileMain(ArrayRef<char *> words);
Error verifyMain(ArrayRef<char *> words);

/// The options of a subcommand before its flags are parsed.
template <typename T>
T getDefaultOptions() {
  T options;
  // The process exits after one command.
  options.skipsTeardown = true;
  return options;
}

} // namespace xlac

#endif // XLAC_TOOLS_XLAC_SUBCOMMANDS_H
