//===- Authorship.h - Recognising the files that xlac wrote ---------------===//

#ifndef XLAC_DRIVER_SUPPORT_AUTHORSHIP_H
#define XLAC_DRIVER_SUPPORT_AUTHORSHIP_H

#include "xlac/Support/LLVM.h"

namespace xlac {

/// Whether `content` is what some version of xlac writes to a file with a name
/// like `path`. This covers the files whose names xlac chooses itself.
bool isWrittenByXlac(StringRef path, StringRef content);

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_AUTHORSHIP_H
