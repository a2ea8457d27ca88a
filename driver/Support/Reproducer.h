//===- Reproducer.h - A script that repeats a run which met a bug ---------===//

#ifndef XLAC_DRIVER_SUPPORT_REPRODUCER_H
#define XLAC_DRIVER_SUPPORT_REPRODUCER_H

#include "xlac/Support/LLVM.h"

namespace xlac::reproducer {

/// Prepares the script, while that is still safe.
void prepare(ArrayRef<char *> arguments);

/// Writes it to the folder for temporary files, and prints its path. It
/// allocates nothing, so a signal handler may call it.
void write();

} // namespace xlac::reproducer

#endif // XLAC_DRIVER_SUPPORT_REPRODUCER_H
