//===- Run.cpp - Running a model once -------------------------------------===//

#include "Elements.h"
#include "Inputs.h"
#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Support/Destinations.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Formats/Npy.h"

using namespace xlac;

static constexpr int64_t maxPrintedElements = 64;

static void printOutput(StringRef name, const Tensor &tensor) {
  llvm::outs() << escape(name) << ": "
               << formatType(tensor.getDType(), tensor.getShape()) << " =";
  int64_t count = std::min(tensor.getNumElements(), maxPrintedElements);
  for (int64_t index = 0; index < count; ++index)
    llvm::outs() << ' ' << formatElement(tensor, index);
  llvm::outs() << (count < tensor.getNumElements() ? " ...\n" : "\n");
}

/// The files of `--out-dir`: those of `count` outputs, then of their bounds.
static std::vector<Destination> listOutputFiles(const Options &options,
                                                size_t count) {
  std::vector<Destination> files;
  auto addAll = [&](const char *stem) {
    for (size_t slot : llvm::seq(count))
      files.push_back(
          {(options.outputFolder + stem + Twine(slot) + ".npy").str(),
           "--out-dir"});
  };
  if (options.outputFolder.empty())
    return files;
  addAll("/out");
  if (options.bounds)
    addAll("/bound");
  return files;
}

static Error writeOutputs(const Options &options, ArrayRef<Tensor> outputs,
                          ArrayRef<Tensor> bounds) {
  if (Error error = createFolder(options.outputFolder))
    return error;
  OutputFiles files;
  for (auto [file, tensor] :
       llvm::zip(listOutputFiles(options, outputs.size()),
                 llvm::concat<const Tensor>(outputs, bounds)))
    if (Error error = files.add(
            file.path, [&](llvm::raw_ostream &os) { writeNpy(tensor, os); }))
      return error;
  return files.commit();
}

/// Runs the model, and with `--bounds` fills `bounds`.
static Expected<SmallVector<Tensor>> runOnce(Compilation &compilation,
                                             const Options &options,
                                             ArrayRef<Tensor> inputs,
                                             SmallVectorImpl<Tensor> &bounds) {
  auto executable = compilation.load(options.backend);
  if (!executable)
    return executable.takeError();
  if (!options.bounds)
    return (*executable)->run(inputs);
  assert(options.backend == Backend::Interpreter);
  auto results = static_cast<Interpreter &>(**executable).runWithBounds(inputs);
  if (!results)
    return results.takeError();
  SmallVector<Tensor> outputs;
  for (const BoundedTensor &result : *results) {
    outputs.push_back(result.value);
    bounds.push_back(result.getBounds());
  }
  return outputs;
}

Error xlac::runCommand(Compilation &compilation, const Options &options) {
  if (options.bounds && options.backend != Backend::Interpreter)
    return usageError("--bounds needs --backend interpreter");
  if (Error error = compilation.runThrough(Phase::Legalize))
    return error;
  if (Error error = checkDestinations(
          options, compilation.getInputFiles(),
          listOutputFiles(options, compilation.getEntry().getNumResults())))
    return error;
  Expected<SmallVector<Tensor>> inputs = getGivenInputs(compilation);
  if (!inputs)
    return inputs.takeError();
  SmallVector<Tensor> bounds;
  Expected<SmallVector<Tensor>> outputs =
      runOnce(compilation, options, *inputs, bounds);
  if (!outputs)
    return outputs.takeError();

  if (!options.outputFolder.empty())
    return writeOutputs(options, *outputs, bounds);
  for (auto [slot, name] : llvm::enumerate(compilation.getFetchNames())) {
    printOutput(name, (*outputs)[slot]);
    if (options.bounds)
      printOutput("bounds of " + name, bounds[slot]);
  }
  return Error::success();
}
