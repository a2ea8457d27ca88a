//===- OutputFiles.cpp - Files that appear whole or not at all ------------===//

#include "OutputFiles.h"

#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace xlac;
namespace fs = llvm::sys::fs;

static Error cannotWrite(const Twine &path, const Twine &reason) {
  return refusal("cannot write '" + path + "': " + reason);
}

OutputFiles::~OutputFiles() {
  // A stream that is destroyed with an error aborts the process.
  for (File &file : files)
    llvm::consumeError(close(file));
}

Expected<llvm::raw_fd_ostream &> OutputFiles::add(const Twine &path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    return cannotWrite(path, "it exists and is not a regular file");
  // fs::TempFile would also replace every % in the name of a folder.
  std::string temporaryPath =
      (path + ".tmp" + llvm::utohexstr(llvm::sys::Process::GetRandomNumber()))
          .str();
  std::error_code error;
  auto temporary =
      std::make_unique<llvm::ToolOutputFile>(temporaryPath, error, fs::OF_None);
  if (error)
    return cannotWrite(path, error.message());
  files.push_back({path.str(), std::move(temporary)});
  return files.back().temporary->os();
}

Error OutputFiles::add(const Twine &path,
                       function_ref<void(llvm::raw_ostream &)> write) {
  return addFallible(path, [&](llvm::raw_ostream &os) {
    write(os);
    return Error::success();
  });
}

Error OutputFiles::addFallible(
    const Twine &path, function_ref<Error(llvm::raw_fd_ostream &)> write) {
  Expected<llvm::raw_fd_ostream &> stream = add(path);
  if (!stream)
    return stream.takeError();
  size_t index = files.size() - 1;
  if (Error error = write(*stream))
    return error;
  return close(files[index]);
}

Expected<std::vector<OutputFiles::Content>> OutputFiles::read() {
  std::vector<Content> contents;
  for (File &file : files) {
    if (Error error = close(file))
      return error;
    auto content = llvm::MemoryBuffer::getFile(
        file.temporary->getFilename(), /*IsText=*/false,
        /*RequiresNullTerminator=*/false);
    if (!content)
      return cannotWrite(file.path, content.getError().message());
    contents.emplace_back(file.path, std::move(*content));
  }
  return contents;
}

Error OutputFiles::close(File &file) {
  if (std::exchange(file.isClosed, true))
    return Error::success();
  llvm::raw_fd_ostream &stream = file.temporary->os();
  stream.close();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? cannotWrite(file.path, error.message()) : Error::success();
}

Error OutputFiles::commit() {
  for (File &file : files)
    if (Error error = close(file))
      return error;
  for (File &file : llvm::reverse(files)) {
    if (std::error_code error =
            fs::rename(file.temporary->getFilename(), file.path))
      return cannotWrite(file.path, error.message());
    file.temporary->keep();
  }
  return Error::success();
}

std::string xlac::getSibling(StringRef path, StringRef extension) {
  llvm::SmallString<128> sibling(path);
  llvm::sys::path::replace_extension(sibling, extension);
  return sibling.str().str();
}

Error xlac::createFolder(StringRef path) {
  if (std::error_code error = fs::create_directories(path))
    return cannotWrite(path, error.message());
  if (!fs::is_directory(path))
    return cannotWrite(path, "it exists and is not a folder");
  return Error::success();
}
