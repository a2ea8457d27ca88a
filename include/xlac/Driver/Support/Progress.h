//===- Progress.h - A line that shows what a long compilation does --------===//

#ifndef XLAC_DRIVER_SUPPORT_PROGRESS_H
#define XLAC_DRIVER_SUPPORT_PROGRESS_H

#include "xlac/Support/LLVM.h"

namespace xlac::progress {

/// If standard error is a terminal, keeps a line there up to date, once two
/// seconds have passed.
void start();
void stop();

/// Any thread may call this.
void set(const Twine &activity);

/// Prints `text` to standard error, clear of that line.
void print(StringRef text);

} // namespace xlac::progress

#endif // XLAC_DRIVER_SUPPORT_PROGRESS_H
