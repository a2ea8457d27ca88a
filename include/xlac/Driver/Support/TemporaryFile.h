//===- TemporaryFile.h - A file that has no name until it is whole --------===//

#ifndef XLAC_DRIVER_SUPPORT_TEMPORARYFILE_H
#define XLAC_DRIVER_SUPPORT_TEMPORARYFILE_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace xlac {

/// Where the file system allows, not even a killed process leaves it behind.
/// Elsewhere it has a name beside `path`, which a failure or a signal removes.
class TemporaryFile {
public:
  /// An anonymous file stays open, so `mayBeAnonymous` must not hold for many.
  static llvm::ErrorOr<std::unique_ptr<TemporaryFile>>
  create(StringRef path, bool mayBeAnonymous);

  TemporaryFile(const TemporaryFile &) = delete;
  TemporaryFile &operator=(const TemporaryFile &) = delete;
  ~TemporaryFile();

  StringRef getPath() const { return path; }
  llvm::raw_fd_ostream &getStream() { return *stream; }

  /// Ends the writing, and tells whether all of it succeeded.
  std::error_code finish();

  /// These three come after finish(). The last two put the file at its path:
  /// the first does what can fail for want of space.
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> read() const;
  std::error_code link();
  std::error_code rename();

private:
  explicit TemporaryFile(StringRef path);

  std::string getSource() const;

  std::string path, ownName;
  /// While the file has no name.
  int descriptor = -1;
  bool hasOwnName = false;
  std::optional<llvm::raw_fd_ostream> stream;
};

} // namespace xlac

#endif // XLAC_DRIVER_SUPPORT_TEMPORARYFILE_H
