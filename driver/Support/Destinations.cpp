//===- Destinations.cpp - Where a command may write -----------------------===//

#include "xlac/Driver/Support/Destinations.h"

#include "xlac/Driver/Support/Authorship.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Support/Error.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>

using namespace xlac;
namespace fs = llvm::sys::fs;

void Destinations::addNamed(StringRef path, StringRef option) {
  if (!path.empty())
    destinations.push_back({path.str(), option.str(), /*isNamed=*/true});
}

void Destinations::addDerived(const Twine &path, StringRef option) {
  destinations.push_back({path.str(), option.str()});
}

/// The same for all spellings of a path, which need not exist.
static std::string normalize(const std::string &path) {
  std::error_code error;
  std::filesystem::path normal = std::filesystem::weakly_canonical(
      std::filesystem::absolute(path, error), error);
  return error ? path : normal.string();
}

namespace {
/// Checks the destinations of a command one by one.
class Checker {
public:
  Checker(ArrayRef<std::string> modelFiles, ArrayRef<std::string> otherInputs);

  /// `content` is what is to be written, if that is known yet.
  Error check(const Destination &destination,
              std::optional<StringRef> content = std::nullopt);

private:
  /// By identity, which sees through links of both kinds.
  DenseMap<fs::UniqueID, std::string> inputs;
  /// The option behind each path that has been checked.
  llvm::StringMap<std::string> writers;
};
} // namespace

Checker::Checker(ArrayRef<std::string> modelFiles,
                 ArrayRef<std::string> otherInputs) {
  std::vector<std::string> paths = modelFiles;
  // A SavedModel is one thing to its owner, whichever parts xlac reads.
  llvm::append_range(paths, listSavedModelParts(modelFiles.front()));
  llvm::append_range(paths, otherInputs);
  for (std::string &path : paths)
    if (fs::UniqueID identity{}; !fs::getUniqueID(path, identity))
      inputs.try_emplace(identity, std::move(path));
}

/// Whether nobody's work is lost with the file at `path`.
static bool isReplaceable(StringRef path, std::optional<StringRef> content) {
  if (!fs::exists(path))
    return !fs::is_symlink_file(path);
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(path);
  // Build tools leave empty files in place of outputs.
  return file && (file->getBufferSize() == 0 || file->getBuffer() == content ||
                  isWrittenByXlac(path, file->getBuffer()));
}

Error Checker::check(const Destination &destination,
                     std::optional<StringRef> content) {
  const auto &[path, option, isNamed] = destination;
  if (fs::UniqueID identity{}; !fs::getUniqueID(path, identity))
    if (auto input = inputs.find(identity); input != inputs.end())
      return refusal("cannot write '" + path + "': it is " +
                     (input->second == path
                          ? "an input"
                          : "the input '" + input->second + "'") +
                     "; give " + option + " another name");
  if (auto [other, isNew] = writers.try_emplace(normalize(path), option);
      !isNew)
    return usageError("both " + other->second + " and " + option +
                      " would write '" + path +
                      "'; give one of them another name");
  if (Error error = checkIsRegular(path))
    return error;
  if (!isNamed && !isReplaceable(path, content))
    return refusal("cannot write '" + path +
                   "': it exists, and xlac does not recognise it as its own; "
                   "move it away, or give " +
                   option + " another name");
  return Error::success();
}

Error Destinations::check(ArrayRef<std::string> modelFiles) const {
  Checker checker(modelFiles, otherInputs);
  for (const Destination &destination : destinations)
    if (Error error = checker.check(destination))
      return error;
  return Error::success();
}

Error Destinations::commit(OutputFiles &files,
                           ArrayRef<std::string> modelFiles) const {
  Checker checker(modelFiles, otherInputs);
  llvm::StringSet<> foreseen;
  for (const Destination &destination : destinations) {
    if (Error error = checker.check(destination))
      return error;
    foreseen.insert(destination.path);
  }
  Expected<std::vector<OutputFiles::Content>> contents = files.read();
  if (!contents)
    return contents.takeError();
  for (const auto &[path, content] : *contents)
    if (!foreseen.erase(path))
      if (Error error = checker.check({path, "-o"}, content->getBuffer()))
        return error;
  return files.commit();
}
