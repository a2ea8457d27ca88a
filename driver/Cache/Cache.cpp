//===- Cache.cpp - The results of earlier compilations --------------------===//
//
// An entry is one file, which appears by renaming: a line for the format, and
// then for each output a line with its name, size and hash, and its bytes.
//
//===----------------------------------------------------------------------===//

#include "xlac/Driver/Cache/Cache.h"

#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Version.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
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
  return llvm::formatv("{0:x-16}{1:x-16}", value.high64, value.low64);
}

static std::string describeSettings(Compilation &compilation,
                                    const Options &options, StringRef name) {
  std::string text;
  auto add = [&](const Twine &value) {
    std::string word = value.str();
    text += std::to_string(word.size()) + ":" + word;
  };
  for (const std::vector<std::string> *list :
       {&options.feeds, &options.fetches, &options.constants,
        &options.disabledPasses, &options.shapes}) {
    add(Twine(list->size()));
    // A file counts by its content, wherever it is.
    for (StringRef option : *list)
      add(llvm::is_contained(compilation.getSelection().files,
                             option.split('=').second)
              ? option.split('=').first + "=/"
              : Twine(option));
  }
  StringRef extension = llvm::sys::path::extension(options.output);
  // A launch plan names the file of the weights.
  add(extension == ".ptx" ? llvm::sys::path::filename(options.output)
                          : extension);
  for (StringRef value : std::initializer_list<StringRef>{
           magic, XLAC_VERSION, LLVM_VERSION_STRING, name, options.tags,
           options.signature, options.function})
    add(value);
  add(llvm::formatv("{0} {1} {2}", options.partition, options.minClusterSize,
                    options.checkpoint.empty()));
  add(Twine(options.fastMath));
  add(Twine(options.initializesVariables));
  add(options.modelSeed ? std::to_string(*options.modelSeed) : "");
  if (options.isForCuda()) {
    const cuda::Machine &machine = compilation.getCudaOptions().machine;
    add(llvm::formatv("{0} {1} {2}", machine.host.str(), machine.getGpuName(),
                      static_cast<int>(options.precision)));
    return text;
  }
  const cpu::Machine &machine = compilation.getCpuOptions().machine;
  add(llvm::formatv("{0} {1} {2} {3} {4} {5}", machine.triple, machine.cpu,
                    machine.features, machine.description.l1Bytes,
                    machine.description.l2Bytes, machine.description.l3Bytes));
  return text;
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
                                         const Options &options,
                                         StringRef name) {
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
  entry.settings = describeSettings(compilation, options, name);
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
    return llvm::formatv("{0} {1} {2} {3} {4}", name, bytes.size(), count,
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
