//===- Compile.cpp - Compiling a model to a file --------------------------===//

#include "xlac/Driver/Cache/Cache.h"
#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Partition/PartitionOutputs.h"
#include "xlac/Driver/Report/Report.h"
#include "xlac/Driver/Support/Authorship.h"
#include "xlac/Driver/Support/Destinations.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace xlac;
namespace path = llvm::sys::path;

static std::optional<Format> getCodeFormat(StringRef extension) {
  return llvm::StringSwitch<std::optional<Format>>(extension)
      .Cases({".o", ".obj"}, Format::Object)
      .Case(".so", Format::SharedLibrary)
      .Case(".s", Format::Assembly)
      .Case(".ll", Format::LlvmIr)
      .Default(std::nullopt);
}

std::string xlac::makeIdentifier(StringRef text) {
  std::string identifier = text.str();
  std::ranges::replace_if(identifier, std::not_fn(llvm::isAlnum), '_');
  if (identifier.empty() || llvm::isDigit(identifier.front()))
    return "model_" + identifier;
  return identifier;
}

static std::string getModelName(const Options &options) {
  return options.name.empty() ? makeIdentifier(path::stem(options.output))
                              : options.name;
}

static Error checkPartitionUsage(const Options &options) {
  StringRef extension = path::extension(options.output);
  if (extension != ".o" && extension != ".so")
    return usageError("--partition writes a .o or a .so, as in: xlac " +
                      options.model + " --partition -o model.o");
  if (options.isForCuda())
    return usageError(
        "--partition compiles for a CPU; leave --target cuda out");
  if (!options.dumpFolder.empty())
    return usageError(
        "--dump-ir follows one entry point; to see a part, give its tensors to "
        "--feed and --fetch instead of using --partition");
  return Error::success();
}

static Error checkUsage(const Options &options) {
  if (options.partition)
    if (Error error = checkPartitionUsage(options))
      return error;
  if (!options.name.empty() && makeIdentifier(options.name) != options.name)
    return usageError("--name '" + options.name +
                      "' is not a C identifier; try " +
                      makeIdentifier(options.name));
  if (options.wantsReports() && !options.stopAfter.empty())
    return usageError(
        "--report and --dot show compiled kernels; leave --stop-after out");
  if (options.output.empty()) {
    if (options.stopAfter.empty() || !options.depfile.empty())
      return usageError("name the file to write, as in: xlac " + options.model +
                        " -o model.o");
    return Error::success();
  }
  StringRef extension = path::extension(options.output);
  if (extension == ".mlir")
    return Error::success();
  if (!options.stopAfter.empty())
    return usageError("--stop-after writes MLIR, so '" + options.output +
                      "' must end in .mlir");
  if (extension == ".ptx" && options.target == "cpu")
    return usageError("'" + options.output +
                      "' is code for a GPU; leave --target cpu out");
  if (extension != ".ptx" && !getCodeFormat(extension))
    return usageError("'" + options.output +
                      "' must end in .o, .so, .s, .ll, .ptx or .mlir");
  return Error::success();
}

static void printMakePath(llvm::raw_ostream &os, StringRef file) {
  for (char c : file) {
    if (c == '$')
      os << '$';
    else if (c == ' ' || c == '#' || c == ':')
      os << '\\';
    os << c;
  }
}

/// Whether xlac has chosen the checkpoint, or `modelFile`, within a folder.
static bool isSearched(const Options &options, StringRef modelFile) {
  return llvm::sys::fs::is_directory(options.checkpoint) ||
         (modelFile.consume_front(options.model) &&
          path::has_parent_path(modelFile.ltrim('/')));
}

static Error addDepfile(OutputFiles &files, const Options &options,
                        ArrayRef<std::string> inputs) {
  SmallVector<StringRef> paths = {options.output};
  llvm::append_range(paths, inputs);
  for (StringRef file : paths)
    if (file.find_first_of("\n\r\t") != StringRef::npos)
      return refusal("a Make rule cannot name '" + file + "'; rename the file");
  return files.add(options.depfile, [&](llvm::raw_ostream &os) {
    printMakePath(os, paths.front());
    os << ':';
    for (StringRef file : llvm::drop_begin(paths))
      printMakePath(os << ' ', file);
    os << '\n';
    // Training deletes old checkpoints and exports. A rule for each file keeps
    // Make from stopping when it is gone.
    if (isSearched(options, inputs.front()))
      for (StringRef file : inputs) {
        printMakePath(os, file);
        os << ":\n";
      }
  });
}

static Error addPtx(Compilation &compilation, const Options &options,
                    llvm::raw_ostream &code, OutputFiles &files) {
  std::string weightsPath = getSibling(options.output, "weights");
  Expected<cuda::Ptx> ptx =
      cuda::compileToPtx(compilation.getModule(), compilation.getCudaOptions(),
                         path::filename(weightsPath));
  if (!ptx)
    return ptx.takeError();
  code << ptx->code;
  if (ptx->program.constantBytes > 0)
    if (Error error = files.add(weightsPath, [&](llvm::raw_ostream &os) {
          writeConstants(ptx->program, os);
        }))
      return error;
  return files.add(getSibling(options.output, "json"),
                   [&](llvm::raw_ostream &os) { os << ptx->plan; });
}

static Error addCode(Compilation &compilation, const Options &options,
                     Format format, llvm::raw_pwrite_stream &code,
                     OutputFiles &files) {
  std::string header;
  llvm::raw_string_ostream headerStream(header);
  auto compileWith = [&](auto compile, const auto &model, auto backendOptions) {
    progress::set("compiling the kernels");
    backendOptions.name = getModelName(options);
    return compile(model, backendOptions, format, code, headerStream);
  };
  if (options.isForCuda()) {
    if (Error error = compileWith(cuda::compile, compilation.getModule(),
                                  compilation.getCudaOptions()))
      return error;
  } else {
    Expected<Program> program = compilation.buildProgram();
    if (!program)
      return program.takeError();
    if (Error error =
            compileWith(cpu::compile, *program, compilation.getCpuOptions()))
      return error;
  }
  if (format != Format::Object && format != Format::SharedLibrary)
    return Error::success();
  return files.add(getSibling(options.output, "h"),
                   [&](llvm::raw_ostream &os) { os << header; });
}

/// Writes the main output to `output`, and adds those that go with it.
static Error addOutputs(Compilation &compilation, const Options &options,
                        llvm::raw_fd_ostream &output, OutputFiles &files) {
  StringRef extension = path::extension(options.output);
  std::optional<Format> format = getCodeFormat(extension);
  if (options.partition)
    return addPartitionOutputs(compilation, options, getModelName(options),
                               *format, output, files);
  if (!compilation.getBatch()) {
    std::optional<Phase> phase =
        options.stopAfter.empty() ? lastPhase : parsePhase(options.stopAfter);
    if (!phase)
      return usageError("there is no phase '" + options.stopAfter +
                        "'; the phases are " + listPhases());
    if (Error error = compilation.runThrough(*phase))
      return error;
    if (Error error = addReports(files, options, compilation.getModule()))
      return error;
  }
  if (extension == ".ptx")
    return addPtx(compilation, options, output, files);
  if (format)
    return addCode(compilation, options, *format, output, files);
  compilation.print(output);
  return Error::success();
}

/// The weights of an earlier launch plan, if the new one has none. Once that
/// plan is gone, nothing would show that they are xlac's to replace.
static std::optional<std::string> findStaleWeights(const OutputFiles &files,
                                                   const Options &options) {
  std::string weights = getSibling(options.output, "weights");
  if (path::extension(options.output) != ".ptx" || files.contains(weights))
    return std::nullopt;
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(weights);
  if (!file || !isWrittenByXlac(weights, file->getBuffer()))
    return std::nullopt;
  return weights;
}

Error xlac::compileCommand(Compilation &compilation, const Options &options) {
  if (Error error = checkUsage(options))
    return error;
  // Opened first, so that a wrong path costs no compilation.
  OutputFiles files;
  Expected<llvm::raw_fd_ostream &> output =
      options.output.empty() ? llvm::outs() : files.add(options.output);
  if (!output)
    return output.takeError();
  if (Error error = compilation.configure())
    return error;
  if (compilation.getBatch() && !getCodeFormat(path::extension(options.output)))
    return usageError("MLIR is for one size; give each --feed one");

  std::optional<CacheEntry> entry =
      CacheEntry::of(compilation, options, getModelName(options));
  bool isCached = false;
  if (entry) {
    // A hit never opens the model, which is where this is otherwise checked.
    if (Error error = checkDestinations(options, entry->getInputFiles()))
      return error;
    if (Error error = entry->restore(*output, files).moveInto(isCached))
      return error;
  }
  if (!isCached) {
    if (Error error = addOutputs(compilation, options, *output, files))
      return error;
    if (entry)
      if (Error error = entry->store(files))
        return error;
  }
  ArrayRef<std::string> inputs =
      isCached ? entry->getInputFiles() : compilation.getInputFiles();
  if (!options.depfile.empty())
    if (Error error = addDepfile(files, options, inputs))
      return error;
  std::optional<std::string> stale = findStaleWeights(files, options);
  if (Error error = commitChecked(files, options, inputs))
    return error;
  if (stale)
    std::ignore = llvm::sys::fs::remove(*stale);
  return Error::success();
}
