//===- Table.h - The sorted table of a checkpoint's index -----------------===//

#ifndef XLAC_LIB_TENSORFLOW_CHECKPOINT_TABLE_H
#define XLAC_LIB_TENSORFLOW_CHECKPOINT_TABLE_H

#include "xlac/Support/LLVM.h"

#include <map>
#include <string>

namespace xlac {

using Table = std::map<std::string, std::string, std::less<>>;

/// Whether `content` ends as a table does.
bool isTable(StringRef content);

/// The entries of a file in LevelDB's table format, with all checksums checked.
Expected<Table> readTable(StringRef content);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_CHECKPOINT_TABLE_H
