//===- Compile.cpp - Compiling a model to a file --------------------------===//

#include "Depfile.h"
#include "xlac/Backends/Common/WeightsFormat.h"
#include "xlac/Backends/Cuda/Cuda.h"
#include "xlac/Driver/Cache/Cache.h"
#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Partition/PartitionOutputs.h"
#include "xlac/Driver/Pipeline/Devices.h"
#include "xlac/Driver/Pipeline/Products.h"
#include "xlac/Driver/Report/Report.h"
#include "xlac/Driver/Support/Authorship.h"
#include "xlac/Driver/Support/Destinations.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Support/Error.h"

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

static bool hasHeader(std::optional<Format> format) {
  return format == Format::Object || format == Format::SharedLibrary;
}

static Error checkPartitionUsage(const CompileOptions &options) {
  StringRef extension = path::extension(options.output);
  if (extension != ".o" && extension != ".so")
    return usageError("--partition writes a .o or a .so, as in: xlac " +
                      options.model + " --partition -o model.o");
  if (options.isForCuda())
    return usageError(
        "--partition compiles for a CPU; leave --target cuda out");
  return Error::success();
}

static Error checkUsage(const CompileOptions &options) {
  if (options.hasExternalWeights && options.partition)
    return usageError("the parts of --partition hold their own weights; leave "
                      "--external-weights out");
  if (options.hasExternalWeights && options.isForCuda())
    return usageError("--external-weights is for a CPU; leave it out, as code "
                      "for a GPU holds its weights or, as .ptx, has them "
                      "beside it anyway");
  if (options.partition)
    if (Error error = checkPartitionUsage(options))
      return error;
  if (makeIdentifier(options.name) != options.name)
    return usageError("--name '" + options.name +
                      "' is not a C identifier; try " +
                      makeIdentifier(options.name));
  if (options.wantsReports() && !options.stopAfter.empty())
    return usageError(
        "--report and --dot show compiled kernels; leave --stop-after out");
  if ((options.batch || !options.chosenSizes.empty()) &&
      (!options.wantsReports() || options.partition))
    return usageError("--at and --batch choose the sizes that --report and "
                      "--dot show of a whole model; to compile for one size, "
                      "give it to --feed or --size");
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

/// What stands in the way of several signatures; empty if nothing does.
static StringRef findObstacleToSignatures(const CompileOptions &options) {
  if (options.partition)
    return "--partition";
  if (options.isForCuda())
    return "code for a GPU";
  if (options.wantsReports())
    return options.report.empty() ? "--dot" : "--report";
  return getCodeFormat(path::extension(options.output)) ? "" : "MLIR";
}

static Purpose getPurpose(const CompileOptions &options) {
  StringRef extension = path::extension(options.output);
  Purpose purpose = {.generatesCode =
                         !options.output.empty() && extension != ".mlir",
                     .gpuFlag = "--target cuda",
                     .takesOneSignature = findObstacleToSignatures(options)};
  Destinations &destinations = purpose.destinations;
  destinations.addNamed(options.output, "-o");
  auto addSibling = [&](StringRef other) {
    destinations.addDerived(getSibling(options.output, other), "-o");
  };
  if (extension == ".ptx")
    addSibling("json");
  if (hasHeader(getCodeFormat(extension)))
    addSibling("h");
  if (options.hasExternalWeights && purpose.generatesCode)
    addSibling("weights");
  if (options.partition) {
    addSibling("tf.pb");
    addSibling("tf.so");
  }
  destinations.addNamed(options.depfile, "--depfile");
  listReports(options, destinations);
  return purpose;
}

static Error addPtx(Compilation &compilation, const CompileOptions &options,
                    llvm::raw_ostream &code, OutputFiles &files) {
  std::string weightsPath = getSibling(options.output, "weights");
  Expected<cuda::Ptx> ptx = cuda::compileToPtx(
      compilation.getModule(), *compilation.getGenerator().getCudaOptions(),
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

static Error addCode(Compilation &compilation, const CompileOptions &options,
                     Format format, llvm::raw_pwrite_stream &code,
                     OutputFiles &files) {
  std::string header;
  llvm::raw_string_ostream headerStream(header);
  llvm::raw_ostream *weights = nullptr;
  if (options.hasExternalWeights) {
    Expected<llvm::raw_fd_ostream &> file =
        files.add(getSibling(options.output, "weights"));
    if (!file)
      return file.takeError();
    weights = &*file;
  }
  if (Error error = writeCode(compilation, options.name, format, code,
                              headerStream, weights))
    return error;
  if (!hasHeader(format))
    return Error::success();
  return files.add(getSibling(options.output, "h"),
                   [&](llvm::raw_ostream &os) { os << header; });
}

/// Runs the phases up to that of `--stop-after`, or else all.
static Error runRequestedPhases(Compilation &compilation,
                                const CompileOptions &options) {
  if (options.stopAfter.empty())
    return compilation.runThrough(lastPhase);
  std::optional<Phase> phase = parsePhase(options.stopAfter);
  if (!phase)
    return usageError("there is no phase '" + options.stopAfter +
                      "'; the phases are " + listPhases());
  if (Error error = compilation.runThrough(*phase))
    return error;
  if (Phase finished = compilation.getFinishedPhase(); finished > *phase)
    return usageError("cannot stop after " + options.stopAfter + ": '" +
                      options.model + "' has been through " +
                      getName(finished));
  return Error::success();
}

/// Writes the main output to `output`, and adds those that go with it.
static Error addOutputs(Compilation &compilation, const CompileOptions &options,
                        llvm::raw_fd_ostream &output, OutputFiles &files) {
  StringRef extension = path::extension(options.output);
  std::optional<Format> format = getCodeFormat(extension);
  if (options.partition)
    return addPartitionOutputs(compilation, options, *format, output, files);
  if (format && !options.wantsReports())
    return addCode(compilation, options, *format, output, files);
  if (Error error = runRequestedPhases(compilation, options))
    return error;
  if (Error error = addReports(files, compilation))
    return error;
  if (extension == ".ptx")
    return addPtx(compilation, options, output, files);
  if (format)
    return addCode(compilation, options, *format, output, files);
  compilation.print(output);
  return Error::success();
}

/// The weights of an earlier launch plan, if the new one has none. Once that
/// plan is gone, nothing would show that they are xlac's to replace.
static std::optional<std::string>
findStaleWeights(const OutputFiles &files, const CompileOptions &options) {
  std::string weights = getSibling(options.output, "weights");
  if (path::extension(options.output) != ".ptx" || files.contains(weights))
    return std::nullopt;
  std::unique_ptr<llvm::MemoryBuffer> file = mapFile(weights);
  if (!file || file->getBuffer().starts_with(XLAC_WEIGHTS_MAGIC) ||
      !isWrittenByXlac(weights, file->getBuffer()))
    return std::nullopt;
  return weights;
}

/// Fills in what the options leave to the name of the output and to the device.
static Error completeOptions(CompileOptions &options) {
  if (options.target.empty() && options.output.ends_with(".ptx"))
    options.target = "cuda";
  if (options.name.empty())
    options.name = makeIdentifier(path::stem(options.output));
  // Only --fast-math lets these two decide without looking at the weights.
  if (options.hasExternalWeights && !options.fastMath)
    llvm::append_values(options.disabledPasses, "fold-into-weights",
                        "use-winograd");
  return selectDevice(options, options.wantsReports() ? DefaultDevice::Shipped
                                                      : DefaultDevice::None);
}

Error xlac::compileCommand(CompileOptions options) {
  if (Error error = completeOptions(options))
    return error;
  if (Error error = checkUsage(options))
    return error;
  Compilation compilation(options, getPurpose(options));
  // Opened first, so that a wrong path costs no compilation.
  OutputFiles files;
  Expected<llvm::raw_fd_ostream &> output =
      options.output.empty() ? llvm::outs() : files.add(options.output);
  if (!output)
    return output.takeError();
  if (Error error = compilation.configure())
    return error;

  std::optional<CacheEntry> entry = CacheEntry::of(compilation, options);
  bool isCached = false;
  if (entry) {
    // A hit never opens the model, which is where this is otherwise checked.
    if (Error error =
            compilation.getDestinations().check(entry->getInputFiles()))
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
  if (Error error = compilation.getDestinations().commit(files, inputs))
    return error;
  if (stale)
    std::ignore = llvm::sys::fs::remove(*stale);
  return Error::success();
}
