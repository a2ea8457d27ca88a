//===- Destinations.cpp - Where a command may write -----------------------===//

#include "xlac/Driver/Support/Destinations.h"

#include "xlac/Driver/Support/Authorship.h"
#include "xlac/Passes/Phases.h"
#include "xlac/Support/Error.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <filesystem>

using namespace xlac;
namespace fs = llvm::sys::fs;

std::string xlac::getDumpPath(const Options &options, Phase phase) {
  return llvm::formatv("{0}/{1}-{2}.mlir", options.dumpFolder,
                       static_cast<int>(phase), getName(phase));
}

/// The extensions of the files that are always written beside `-o`.
static SmallVector<StringRef> getCompanions(const Options &options) {
  StringRef extension = llvm::sys::path::extension(options.output);
  if (options.partition)
    return {"h", "tf.pb", "tf.so"};
  if (extension == ".ptx")
    return {"json"};
  if (extension == ".o" || extension == ".obj" || extension == ".so")
    return {"h"};
  return {};
}

static bool generatesCode(const Options &options) {
  if (options.command == Command::Compile)
    return !options.output.empty() && !options.output.ends_with(".mlir");
  return options.command != Command::Cost &&
         options.command != Command::Inspect &&
         options.backend != Backend::Interpreter;
}

static std::vector<Destination> listDestinations(const Options &options) {
  std::vector<Destination> all = options.tfcompile.destinations;
  auto addNamed = [&](const std::string &path, StringRef option) {
    if (!path.empty())
      all.push_back({path, option.str(), /*isNamed=*/true});
  };
  if (options.command == Command::Compile) {
    addNamed(options.output, "-o");
    for (StringRef extension : getCompanions(options))
      all.push_back({getSibling(options.output, extension), "-o"});
  }
  addNamed(options.depfile, "--depfile");
  addNamed(options.report, "--report");
  addNamed(options.dot, "--dot");
  addNamed(options.costGraph, "--cost-graph");
  if (options.dumpFolder.empty())
    return all;
  all.push_back({getDumpPath(options, Phase::Import), "--dump-ir"});
  for (Phase phase : getPhasesBetween(Phase::Import))
    all.push_back({getDumpPath(options, phase), "--dump-ir"});
  if (generatesCode(options))
    for (const char *name : {"/kernels.mlir", "/kernels.ll"})
      all.push_back({options.dumpFolder + name, "--dump-ir"});
  return all;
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
  Checker(const Options &options, ArrayRef<std::string> modelFiles);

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

Checker::Checker(const Options &options, ArrayRef<std::string> modelFiles) {
  std::vector<std::string> paths = modelFiles;
  // A SavedModel is one thing to its owner, whichever parts xlac reads.
  llvm::append_range(paths, listSavedModelParts(modelFiles.front()));
  llvm::append_values(paths, options.tfcompile.config, options.deviceName);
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

Error xlac::checkDestinations(const Options &options,
                              ArrayRef<std::string> inputs,
                              ArrayRef<Destination> further) {
  Checker checker(options, inputs);
  std::vector<Destination> all = listDestinations(options);
  llvm::append_range(all, further);
  for (const Destination &destination : all)
    if (Error error = checker.check(destination))
      return error;
  return Error::success();
}

Error xlac::commitChecked(OutputFiles &files, const Options &options,
                          ArrayRef<std::string> inputs) {
  Checker checker(options, inputs);
  llvm::StringSet<> foreseen;
  for (const Destination &destination : listDestinations(options)) {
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
