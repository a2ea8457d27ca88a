//===- OutputFiles.cpp - Files that appear whole or not at all ------------===//

#include "xlac/Driver/Support/OutputFiles.h"

#include "xlac/Support/Error.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace xlac;
namespace fs = llvm::sys::fs;

static Error cannotWrite(const Twine &path, const Twine &reason) {
  return refusal("cannot write '" + path + "': " + reason);
}

static Error check(const TemporaryFile &file, std::error_code error) {
  return error ? cannotWrite(file.getPath(), error.message())
               : Error::success();
}

Expected<llvm::raw_fd_ostream &> OutputFiles::add(const Twine &path) {
  constexpr size_t maxOpenFiles = 64;
  if (Error error = checkIsRegular(path))
    return error;
  auto file = TemporaryFile::create(path.str(), files.size() < maxOpenFiles);
  if (!file)
    return cannotWrite(path, file.getError().message());
  return files.emplace_back(std::move(*file))->getStream();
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
  TemporaryFile &file = *files.back();
  if (Error error = write(*stream))
    return error;
  return check(file, file.finish());
}

Expected<std::vector<OutputFiles::Content>> OutputFiles::read() {
  std::vector<Content> contents;
  for (TemporaryFile &file : llvm::make_pointee_range(files)) {
    if (Error error = check(file, file.finish()))
      return error;
    auto content = file.read();
    if (!content)
      return check(file, content.getError());
    contents.emplace_back(file.getPath(), std::move(*content));
  }
  return contents;
}

bool OutputFiles::contains(StringRef path) const {
  return llvm::any_of(files, [&](const std::unique_ptr<TemporaryFile> &file) {
    return file->getPath() == path;
  });
}

Error OutputFiles::commit() {
  for (auto step :
       {&TemporaryFile::finish, &TemporaryFile::link, &TemporaryFile::rename})
    for (std::unique_ptr<TemporaryFile> &file : llvm::reverse(files))
      if (Error error = check(*file, std::invoke(step, *file)))
        return error;
  return Error::success();
}

std::string xlac::getSibling(StringRef path, StringRef extension) {
  llvm::SmallString<128> sibling(path);
  llvm::sys::path::replace_extension(sibling, extension);
  return sibling.str().str();
}

Error xlac::checkIsRegular(const Twine &path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    return cannotWrite(path, "it exists and is not a regular file");
  return Error::success();
}

std::unique_ptr<llvm::MemoryBuffer> xlac::mapFile(const Twine &path) {
  if (!fs::is_regular_file(path))
    return nullptr;
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  return file ? std::move(*file) : nullptr;
}

Error xlac::createFolder(StringRef path) {
  if (std::error_code error = fs::create_directories(path))
    return cannotWrite(path, error.message());
  if (!fs::is_directory(path))
    return cannotWrite(path, "it exists and is not a folder");
  return Error::success();
}

bool xlac::isStream(StringRef path) {
  return !fs::is_regular_file(path) && !fs::is_directory(path);
}
