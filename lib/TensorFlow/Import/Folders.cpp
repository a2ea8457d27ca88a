//===- Folders.cpp - Finding models and checkpoints in folders ------------===//

#include "Folders.h"

#include "CheckpointState.pb.h"
#include "Proto/Messages.h"
#include "xlac/Support/Error.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace xlac;
namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;
using Paths = std::vector<std::string>;

static constexpr llvm::StringLiteral stateName = "checkpoint";

static std::string inFolder(StringRef folder, const Twine &name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

/// Sorted, and without hidden files, among which are the copies that editors
/// and macOS make.
static Paths listFolder(StringRef folder) {
  Paths paths;
  std::error_code error;
  for (fs::directory_iterator next(folder, error), end; !error && next != end;
       next.increment(error))
    if (!filename(next->path()).starts_with("."))
      paths.push_back(next->path());
  llvm::sort(paths, [](StringRef left, StringRef right) {
    return left.compare_numeric(right) < 0;
  });
  return paths;
}

/// The last few, which by their numbers are the latest.
static std::string formatChoices(ArrayRef<std::string> paths) {
  constexpr size_t maxShown = 10;
  return (paths.size() > maxShown ? "..., '" : "'") +
         llvm::join(paths.take_back(maxShown), "', '") + "'";
}

/// Empty if `folder` is no SavedModel.
static std::string getSavedModelFile(StringRef folder) {
  for (StringRef name : {"saved_model.pb", "saved_model.pbtxt"})
    if (std::string file = inFolder(folder, name); fs::exists(file))
      return file;
  return "";
}

/// The SavedModels' folders in and below `root`, each under one of its names.
static Expected<Paths> findSavedModels(StringRef root) {
  // More than a wrong path should cost.
  constexpr size_t maxEntries = 100000;
  Paths found, queue = {root.str()};
  DenseSet<fs::UniqueID> seen;
  for (size_t next = 0; next < queue.size(); ++next) {
    fs::file_status status;
    if (fs::status(queue[next], status) || !fs::is_directory(status) ||
        !seen.insert(status.getUniqueID()).second)
      continue;
    if (getSavedModelFile(queue[next]).empty())
      llvm::append_range(queue, listFolder(queue[next]));
    else
      found.push_back(queue[next]);
    if (queue.size() > maxEntries)
      return refusal("'" + root +
                     "' holds too many files to search; name the folder of a "
                     "SavedModel itself");
  }
  return found;
}

/// The files directly in `folder` that are named like graphs.
static Paths listGraphs(StringRef folder) {
  Paths paths = listFolder(folder);
  llvm::erase_if(paths, [](StringRef path) {
    return !llvm::is_contained<StringRef>({".meta", ".pb", ".pbtxt"},
                                          llvm::sys::path::extension(path));
  });
  return paths;
}

Expected<std::string> xlac::findModelFile(StringRef path) {
  if (!fs::exists(path) && fs::exists(path + ".meta"))
    return refusal("'" + path +
                   "' is the prefix of a checkpoint; name its graph, '" + path +
                   ".meta'");
  if (!fs::is_directory(path))
    return path.str();
  Expected<Paths> folders = findSavedModels(path);
  if (!folders)
    return folders.takeError();
  if (folders->empty()) {
    Paths graphs = listGraphs(path);
    return refusal("'" + path +
                   "' is a folder with no saved_model.pb in or below it; name "
                   "the model's file, " +
                   (graphs.empty() ? "or a SavedModel's folder"
                                   : "which may be " + formatChoices(graphs)));
  }
  if (folders->size() > 1)
    return refusal("'" + path + "' holds " + Twine(folders->size()) +
                   " SavedModels; name one of " + formatChoices(*folders));
  return getSavedModelFile(folders->front());
}

std::string xlac::getVariablesPrefix(StringRef path) {
  return inFolder(parent_path(path), "variables/variables");
}

Paths xlac::listAssetFiles(StringRef path) {
  Paths files;
  std::error_code error;
  for (fs::recursive_directory_iterator
           next(inFolder(parent_path(path), "assets"), error,
                /*follow_symlinks=*/false),
       end;
       !error && next != end; next.increment(error))
    if (fs::is_regular_file(next->path()))
      files.push_back(next->path());
  llvm::sort(files);
  return files;
}

Paths xlac::listSavedModelParts(StringRef path) {
  if (!filename(path).starts_with("saved_model.pb"))
    return {};
  Paths parts;
  for (StringRef name :
       {"saved_model.pb", "saved_model.pbtxt", "variables", "assets",
        "assets.extra", "fingerprint.pb", "keras_metadata.pb"}) {
    std::string part = inFolder(parent_path(path), name);
    if (fs::is_regular_file(part))
      parts.push_back(part);
    std::error_code error;
    for (fs::recursive_directory_iterator
             next(part, error, /*follow_symlinks=*/false),
         end;
         !error && next != end; next.increment(error))
      parts.push_back(next->path());
  }
  return parts;
}

static bool isCheckpoint(const Twine &prefix) {
  return fs::exists(prefix + ".index");
}

/// The prefixes of the checkpoints that are directly in `folder`.
static Paths listCheckpoints(StringRef folder) {
  Paths prefixes;
  for (StringRef path : listFolder(folder))
    if (path.consume_back(".index"))
      prefixes.emplace_back(path);
  return prefixes;
}

/// The latest checkpoint of a training folder, by its file `checkpoint`.
static Expected<FoundCheckpoint> readState(const std::string &path) {
  auto file = readDecoded(path);
  if (!file)
    return file.takeError();
  proto::CheckpointState state;
  if (Error error = parseMessage(path, (*file)->getBuffer(), state))
    return error;

  // The folder may have been moved or copied, also from Windows, so its own
  // files count for more than an absolute path.
  const std::string &named = state.model_checkpoint_path();
  StringRef folder = parent_path(path);
  std::string beside =
      inFolder(folder, filename(named, llvm::sys::path::Style::windows));
  for (const std::string &prefix : llvm::sys::path::is_absolute(named)
                                       ? Paths{beside, named}
                                       : Paths{inFolder(folder, named), beside})
    if (isCheckpoint(prefix))
      return FoundCheckpoint{prefix, path};
  Paths others = listCheckpoints(folder.empty() ? "." : folder);
  return refusal("'" + path + "' names the checkpoint '" + named +
                 "', whose .index file is missing; " +
                 (others.empty()
                      ? "copy its files into that folder"
                      : "give --checkpoint one of " + formatChoices(others)));
}

static Expected<FoundCheckpoint> findCheckpointIn(StringRef folder) {
  FoundCheckpoint latest;
  if (std::string state = inFolder(folder, stateName);
      fs::is_regular_file(state))
    if (Error error = readState(state).moveInto(latest))
      return error;
  Paths prefixes =
      latest.prefix.empty() ? listCheckpoints(folder) : Paths{latest.prefix};
  // A training folder often has exports below it, which are not meant.
  if (prefixes.empty() || !getSavedModelFile(folder).empty()) {
    Expected<Paths> models = findSavedModels(folder);
    if (!models)
      return models.takeError();
    for (StringRef model : *models)
      if (std::string prefix = getVariablesPrefix(getSavedModelFile(model));
          isCheckpoint(prefix) && !llvm::is_contained(prefixes, prefix))
        prefixes.push_back(prefix);
  }
  if (prefixes.empty())
    return refusal("the folder '" + folder +
                   "' holds no checkpoint; give --checkpoint the PREFIX of the "
                   "files PREFIX.index and PREFIX.data-*, or their folder");
  if (prefixes.size() > 1)
    return refusal(
        "the folder '" + folder + "' holds " + Twine(prefixes.size()) +
        " checkpoints; give --checkpoint one of " + formatChoices(prefixes));
  return FoundCheckpoint{prefixes.front(), latest.stateFile};
}

Expected<FoundCheckpoint> xlac::resolveCheckpoint(StringRef path) {
  if (isCheckpoint(path))
    return FoundCheckpoint{path.str()};
  if (fs::is_directory(path))
    return findCheckpointIn(path);
  if (filename(path) == stateName && fs::exists(path))
    return readState(path.str());
  if (filename(path).starts_with("saved_model.pb"))
    return FoundCheckpoint{getVariablesPrefix(path)};
  if (path.ends_with(".h5") || path.ends_with(".keras"))
    return refusal(
        "'" + path +
        "' is named like a file of Keras, and is no checkpoint; load "
        "it into the model in Keras, and write a SavedModel with "
        "model.export(FOLDER)");
  // A saver appends the step to the prefix that it is given.
  StringRef folder = parent_path(path);
  Paths steps = listCheckpoints(folder.empty() ? "." : folder);
  llvm::erase_if(steps, [&](StringRef prefix) {
    return !filename(prefix).starts_with((filename(path) + "-").str());
  });
  if (!steps.empty() && !fs::exists(path))
    return refusal("there is no '" + path +
                   ".index'; give --checkpoint one of " + formatChoices(steps));
  return FoundCheckpoint{
      llvm::Regex(R"(\.(index|meta|data-[0-9]+-of-[0-9]+)$)").sub("", path)};
}
