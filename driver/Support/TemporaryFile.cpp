//===- TemporaryFile.cpp - A file that has no name until it is whole ------===//

#include "xlac/Driver/Support/TemporaryFile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

#include <fcntl.h>
#include <unistd.h>

using namespace xlac;
namespace fs = llvm::sys::fs;

// fs::TempFile would also replace every % in the name of a folder.
TemporaryFile::TemporaryFile(StringRef path)
    : path(path),
      ownName((path + ".tmp" +
               llvm::utohexstr(llvm::sys::Process::GetRandomNumber()))
                  .str()) {}

TemporaryFile::~TemporaryFile() {
  // A stream that is destroyed with an error aborts the process.
  std::ignore = finish();
  if (descriptor >= 0)
    close(descriptor);
  if (hasOwnName) {
    std::ignore = fs::remove(ownName);
    llvm::sys::DontRemoveFileOnSignal(ownName);
  }
}

std::string TemporaryFile::getSource() const {
  return descriptor < 0 ? ownName
                        : "/proc/self/fd/" + std::to_string(descriptor);
}

llvm::ErrorOr<std::unique_ptr<TemporaryFile>>
TemporaryFile::create(StringRef path, bool mayBeAnonymous) {
  std::unique_ptr<TemporaryFile> file(new TemporaryFile(path));
  if (mayBeAnonymous && fs::exists("/proc/self/fd")) {
    std::string folder = llvm::sys::path::parent_path(path).str();
    file->descriptor =
        open(folder.empty() ? "." : folder.c_str(),
             O_TMPFILE | O_RDWR | O_CLOEXEC, fs::all_read | fs::all_write);
  }
  if (file->descriptor >= 0) {
    file->stream.emplace(file->descriptor, /*shouldClose=*/false);
    return file;
  }
  int named = -1;
  if (std::error_code error =
          fs::openFileForWrite(file->ownName, named, fs::CD_CreateNew))
    return error;
  file->hasOwnName = true;
  llvm::sys::RemoveFileOnSignal(file->ownName);
  file->stream.emplace(named, /*shouldClose=*/true);
  return file;
}

std::error_code TemporaryFile::finish() {
  if (!stream)
    return {};
  descriptor < 0 ? stream->close() : stream->flush();
  std::error_code error = stream->error();
  stream->clear_error();
  stream.reset();
  return error;
}

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> TemporaryFile::read() const {
  return llvm::MemoryBuffer::getFile(getSource(), /*IsText=*/false,
                                     /*RequiresNullTerminator=*/false);
}

std::error_code TemporaryFile::link() {
  if (hasOwnName)
    return {};
  if (linkat(AT_FDCWD, getSource().c_str(), AT_FDCWD, ownName.c_str(),
             AT_SYMLINK_FOLLOW) != 0)
    return llvm::errnoAsErrorCode();
  hasOwnName = true;
  llvm::sys::RemoveFileOnSignal(ownName);
  // A network's file system may report a failed write only now.
  return close(std::exchange(descriptor, -1)) == 0 ? std::error_code()
                                                   : llvm::errnoAsErrorCode();
}

std::error_code TemporaryFile::rename() {
  std::error_code error = fs::rename(ownName, path);
  hasOwnName = static_cast<bool>(error);
  return error;
}
