//===- Folders.h - Finding models and checkpoints in folders --------------===//

#ifndef XLAC_LIB_TENSORFLOW_IMPORT_FOLDERS_H
#define XLAC_LIB_TENSORFLOW_IMPORT_FOLDERS_H

#include "xlac/Support/LLVM.h"

#include <string>

namespace xlac {

/// `path`, or if it is a folder, the file of the one SavedModel in or below it.
Expected<std::string> findModelFile(StringRef path);

/// The prefix of the checkpoint of the SavedModel whose file is at `path`.
std::string getVariablesPrefix(StringRef path);

/// The files in and below the folder `assets` of the same SavedModel, sorted.
std::vector<std::string> listAssetFiles(StringRef path);

struct FoundCheckpoint {
  std::string prefix;
  /// The file `checkpoint` of a training folder, if that gave the prefix.
  std::string stateFile = {};
};

/// The checkpoint that a user means by `path`: a prefix, one of its files, or a
/// folder. A path that is none of these is taken for a prefix.
Expected<FoundCheckpoint> resolveCheckpoint(StringRef path);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_IMPORT_FOLDERS_H
