//===- OutputFiles.h - Files that appear whole or not at all --------------===//

#ifndef XLAC_DRIVER_SUPPORT_OUTPUTFILES_H
#define XLAC_DRIVER_SUPPORT_OUTPUTFILES_H

#include "xlac/Driver/Support/TemporaryFile.h"

#include <memory>
#include <string>
#include <vector>

namespace xlac {

/// Files that are written under temporary names, and renamed once all are
/// complete. Until then a failure or a signal removes them. Destinations.h says
/// which paths a command may write.
class OutputFiles {
public:
  using Content = std::pair<std::string, std::unique_ptr<llvm::MemoryBuffer>>;

  /// The stream lives as long as this object.
  Expected<llvm::raw_fd_ostream &> add(const Twine &path);

  /// Writes a whole file and closes it, so that there can be any number.
  Error add(const Twine &path, function_ref<void(llvm::raw_ostream &)> write);

  /// The same, for writing that can fail.
  Error addFallible(const Twine &path,
                    function_ref<Error(llvm::raw_fd_ostream &)> write);

  bool contains(StringRef path) const;

  /// Closes all files, and gives the final path and the content of each.
  Expected<std::vector<Content>> read();

  /// Renames the first file last, so that a build tool that finds it also finds
  /// the others.
  Error commit();

private:
  std::vector<std::unique_ptr<TemporaryFile>> files;
};

/// The path of a file beside `path`, with another extension.
std::string getSibling(StringRef path, StringRef extension);

/// Refuses to write in place of a folder, a device or a pipe.
Error checkIsRegular(const Twine &path);

/// The content of a regular file; null if it cannot be read.
std::unique_ptr<llvm::MemoryBuffer> mapFile(const Twine &path);

Error createFolder(StringRef path);

/// Whether `path` can be read only once, as a pipe.
bool isStream(StringRef path);

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_OUTPUTFILES_H
