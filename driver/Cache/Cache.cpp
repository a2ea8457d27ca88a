//===- Cache.cpp - The results of earlier compilations --------------------===//
//
// An entry is one file, which appears by renaming: a line for the format, and
// then for each output a line with its name, size and hash, and its bytes.
//
//===----------------------------------------------------------------------===//

#include "xlac/Driver/Cache/Cache.h"

#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Support/Format.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace xlac;

/// It is part of the key, so versions of the format never meet.
static constexpr llvm::StringLiteral magic = "xlac cache entry 1\n";
/// The names of the two records that are no extension of a further file.
static constexpr llvm::StringLiteral mainName = "-", notesName = "!";

static std::string hash(StringRef bytes) {
  llvm::XXH128_hash_t value =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return fmt::format("{:016x}{:016x}", value.high64, value.low64);
}

/// A file counts by its content wherever it is, so this leaves out its path.
static CodeOptions removePaths(CodeOptions options,
                               ArrayRef<std::string> valueFiles) {
  if (!options.checkpoint.empty())
    options.checkpoint = "/";
  for (std::string &option :
       llvm::concat<std::string>(options.feeds, options.constants))
    if (auto [name, value] = StringRef(option).split('=');
        llvm::is_contained(valueFiles, value))
      option = name.str() + "=/";
  return options;
}

/// What the passes are told about the machine, which a device file can change.
static std::string describeTarget(Compilation &compilation) {
  mlir::OwningOpRef<mlir::ModuleOp> module =
      mlir::ModuleOp::create(mlir::UnknownLoc::get(compilation.getContext()));
  compilation.getGenerator().attachTarget(*module);
  std::string text;
  llvm::raw_string_ostream(text) << module->getOperation()->getAttrDictionary();
  return text;
}

static std::string describeSettings(Compilation &compilation,
                                    const CompileOptions &options) {
  // A launch plan names the file of the weights.
  StringRef output = llvm::sys::path::extension(options.output);
  if (output == ".ptx")
    output = llvm::sys::path::filename(options.output);
  return hash(magic) + hash(XLAC_VERSION " " LLVM_VERSION_STRING) +
         hash(removePaths(options, compilation.getSelection().files).getKey()) +
         hash(compilation.getGenerator().describeMachine()) +
         hash(describeTarget(compilation)) + hash(output);
}

/// The graph that remains of a SavedModel names its assets by their absolute
/// paths. Empty if `modelFile` has none.
static std::string locateAssets(StringRef modelFile) {
  llvm::SmallString<128> folder = llvm::sys::path::parent_path(modelFile);
  llvm::sys::path::append(folder, "assets");
  if (!llvm::sys::fs::is_directory(folder) ||
      llvm::sys::fs::make_absolute(folder))
    return "";
  return folder.str().str();
}

std::string CacheEntry::findPath() const {
  // Builds of one version differ, so the program itself is an input.
  std::string program = llvm::sys::fs::getMainExecutable(nullptr, nullptr);
  std::string key = settings;
  for (const std::string &input :
       llvm::concat<const std::string>(ArrayRef(program), inputFiles)) {
    std::unique_ptr<llvm::MemoryBuffer> file = mapFile(input);
    if (!file)
      return "";
    key += hash(file->getBuffer());
  }
  return options->cacheFolder + "/" + hash(key) + ".xlac";
}

std::optional<CacheEntry> CacheEntry::of(Compilation &compilation,
                                         const CompileOptions &options) {
  // MLIR, reports and dumps are for looking at a compilation, and name paths.
  if (options.cacheFolder.empty() || options.wantsReports() ||
      !options.dumpFolder.empty() || options.output.empty() ||
      StringRef(options.output).ends_with(".mlir"))
    return std::nullopt;
  if (isStream(options.model))
    return std::nullopt;
  CacheEntry entry(compilation, options);
  if (llvm::errorToBool(findModelFiles(options.model, options.checkpoint)
                            .moveInto(entry.inputFiles)))
    return std::nullopt;
  llvm::append_range(entry.inputFiles, compilation.getSelection().files);
  entry.settings = describeSettings(compilation, options);
  if (options.partition)
    entry.settings += locateAssets(entry.inputFiles.front());
  entry.path = entry.findPath();
  if (entry.path.empty())
    return std::nullopt;
  return entry;
}

namespace {
struct Record {
  StringRef name, bytes;

  /// The path and the count tie a record to its entry.
  std::string getLine(StringRef entry, size_t count) const {
    return fmt::format("{} {} {} {} {}", name, bytes.size(), count,
                       llvm::sys::path::stem(entry),
                       hash(name.str() + hash(bytes)));
  }
};
} // namespace

static StringRef toRecordName(StringRef path, StringRef output) {
  return path == output ? StringRef(mainName)
                        : path.substr(getSibling(output, "").size() + 1);
}

/// None if the entry is damaged.
static SmallVector<Record> parseEntry(StringRef rest, StringRef path) {
  if (!rest.consume_front(magic))
    return {};
  SmallVector<Record> records;
  SmallVector<StringRef> lines;
  while (!rest.empty()) {
    std::tie(lines.emplace_back(), rest) = rest.split('\n');
    auto [name, numbers] = lines.back().split(' ');
    size_t size = 0;
    if (numbers.consumeInteger(10, size) || size > rest.size() ||
        name.contains('/'))
      return {};
    records.push_back({name, rest.take_front(size)});
    rest = rest.drop_front(size);
  }
  for (auto [record, line] : llvm::zip_equal(records, lines))
    if (record.getLine(path, records.size()) != line)
      return {};
  return records;
}

Expected<bool> CacheEntry::restore(llvm::raw_ostream &output,
                                   OutputFiles &files) const {
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(path);
  SmallVector<Record> records = parseEntry(file ? file->getBuffer() : "", path);
  for (auto [name, bytes] : records) {
    if (name == mainName)
      output << bytes;
    else if (name == notesName)
      progress::print(bytes);
    else if (Error error =
                 files.add(getSibling(options->output, name),
                           [&](llvm::raw_ostream &os) { os << bytes; }))
      return error;
  }
  return !records.empty();
}

Error CacheEntry::store(OutputFiles &files) const {
  Expected<std::vector<OutputFiles::Content>> contents = files.read();
  if (!contents)
    return contents.takeError();
  // The key must be that of what was compiled.
  if (compilation->getInputFiles() != getInputFiles() || findPath() != path)
    return Error::success();

  SmallVector<Record> records = {{notesName, getTranscript()}};
  for (const auto &[name, content] : *contents)
    records.push_back(
        {toRecordName(name, options->output), content->getBuffer()});
  auto write = [&]() -> Error {
    OutputFiles entry;
    if (Error error = createFolder(options->cacheFolder))
      return error;
    if (Error error = entry.add(path, [&](llvm::raw_ostream &os) {
          os << magic;
          for (const Record &record : records)
            os << record.getLine(path, records.size()) << '\n' << record.bytes;
        }))
      return error;
    return entry.commit();
  };
  if (Error error = write())
    printMessage("warning",
                 "the result is not cached: " + toString(std::move(error)));
  return Error::success();
}
