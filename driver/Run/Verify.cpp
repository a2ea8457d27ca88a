//===- Verify.cpp - Comparing a back end with the interpreter -------------===//

#include "Bisect.h"
#include "Elements.h"
#include "IntegerSums.h"
#include "NarrowedModel.h"
#include "RoundingCost.h"
#include "Trials.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Driver/Commands.h"
#include "xlac/Driver/Pipeline/KeptGraph.h"
#include "xlac/Driver/Pipeline/Products.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Support/Format.h"

using namespace xlac;

/// Prints one line about an output.
static void print(StringRef name, const Tensor &actual,
                  const Expectation &expected, const Comparison &result) {
  DType type = actual.getDType();
  llvm::raw_ostream &os = llvm::outs();
  os << fmt::format("{}: {} {}", escape(name),
                    formatType(type, actual.getShape()),
                    result.mismatches ? "differs" : "matches");
  if (actual.getShape() != expected.value.getShape()) {
    os << ", expected " << formatType(type, expected.value.getShape()) << '\n';
    return;
  }
  if (isRounded(type)) {
    os << fmt::format(", error {:.2g}", result.error);
    if (expected.tolerance)
      os << fmt::format(" (tolerance {:.3g})", *expected.tolerance);
    else if (result.share > 0 && !result.mismatches)
      os << fmt::format(" ({:.2g} of the bound)", result.share);
  }
  if (result.mismatches)
    os << fmt::format(
        ", in {} of {} elements; element {} is {}, expected {} within {:.2g}",
        result.mismatches, actual.getNumElements(), result.worst,
        formatElement(actual, result.worst),
        formatElement(expected.value, result.worst), result.allowed);
  if (result.strays)
    os << fmt::format(", but for {} of {} elements (flipped codes explain {})",
                      result.strays, actual.getNumElements(), expected.strays);
  if (result.unbounded)
    os << fmt::format("; {} of {} elements have no bound", result.unbounded,
                      actual.getNumElements());
  os << '\n';
}

static void printTitle(const Trial &trial) {
  if (trial.kind.empty() && trial.sizes.empty())
    return;
  llvm::outs() << "With";
  if (!trial.kind.empty())
    llvm::outs() << ' ' << trial.kind << " inputs";
  if (!trial.kind.empty() && !trial.sizes.empty())
    llvm::outs() << " and";
  if (!trial.sizes.empty())
    llvm::outs() << ' ' << escape(trial.sizes);
  llvm::outs() << ":\n";
}

/// Runs a trial that the interpreter has failed, as compiled code then must.
static Error runRefusedTrial(Executable &executable, const Trial &trial) {
  printTitle(trial);
  if (!llvm::errorToBool(executable.run(trial.inputs).takeError()))
    return runError("the run succeeds, but the interpreter's fails: " +
                    *trial.refusal);
  llvm::outs() << "both sides fail: " << escape(*trial.refusal) << '\n';
  return Error::success();
}

/// Runs a trial, and returns its outputs. It prints those of an ordinary one,
/// and of any that fails.
static Expected<SmallVector<Tensor>> runTrial(Executable &executable,
                                              Trial &trial,
                                              ArrayRef<Port> ports,
                                              NarrowedModel *narrowed) {
  Expected<SmallVector<Tensor>> outputs = executable.run(trial.inputs);
  if (!outputs) {
    printTitle(trial);
    return outputs;
  }
  if (narrowed)
    narrowed->allowForFlips(*outputs, trial.expected);
  SmallVector<Comparison> results;
  for (auto [actual, expected] : llvm::zip_equal(*outputs, trial.expected))
    results.push_back(Comparison::of(actual, expected));
  int64_t wrong = llvm::count_if(
      results, [](const Comparison &result) { return result.mismatches > 0; });
  if (wrong == 0 && !trial.kind.empty())
    return outputs;

  printTitle(trial);
  for (auto [port, actual, expected, result] :
       llvm::zip_equal(ports, *outputs, trial.expected, results))
    print(port.name, actual, expected, result);
  if (wrong == 0)
    return outputs;
  return runError(fmt::format("{} of {} outputs differ from the interpreter's",
                              wrong, ports.size()));
}

/// Loads the model, runs all trials, and returns the outputs of the first. With
/// narrow numbers, `narrowed` says what to expect.
static Expected<SmallVector<Tensor>> runTrials(Compilation &compilation,
                                               const VerifyOptions &options,
                                               MutableArrayRef<Trial> trials,
                                               NarrowedModel *narrowed) {
  auto executable = loadModel(compilation);
  if (!executable)
    return executable.takeError();
  std::vector<Port> ports = getPorts(compilation.getEntry()).outputs;
  SmallVector<Tensor> first;
  for (Trial &trial : trials) {
    if (trial.refusal) {
      if (Error error = runRefusedTrial(**executable, trial))
        return error;
      continue;
    }
    if (narrowed)
      if (Error error = narrowed->expect(trial.inputs, trial.getRule())
                            .moveInto(trial.expected))
        return runError("the model fails once its numbers are rounded: " +
                        toString(std::move(error)));
    Expected<SmallVector<Tensor>> outputs =
        runTrial(**executable, trial, ports, narrowed);
    if (!outputs) {
      llvm::outs().flush();
      return llvm::joinErrors(outputs.takeError(),
                              runError(bisect(compilation, options, trial)));
    }
    if (&trial == trials.begin())
      first = llvm::map_to_vector(*outputs, std::mem_fn(&Tensor::clone));
  }
  return first;
}

/// Checks the compiler against a rounded copy of `simplified`, and returns the
/// outputs of the first trial.
static Expected<SmallVector<Tensor>>
runNarrowedTrials(Compilation &compilation, const VerifyOptions &options,
                  MutableArrayRef<Trial> trials, mlir::ModuleOp simplified) {
  auto narrowed = NarrowedModel::create(compilation, simplified, options);
  if (!narrowed)
    return narrowed.takeError();
  Expected<int64_t> shapes =
      checkIntegerSums(compilation, (*narrowed)->getModule());
  if (!shapes)
    return shapes.takeError();
  if (*shapes > 0)
    llvm::outs() << fmt::format(
        "The integer sums are exact, in products of {} shape{}.\n", *shapes,
        *shapes == 1 ? "" : "s");
  return runTrials(compilation, options, trials, narrowed->get());
}

/// The simplified model for ranges that end at the sizes of `inputs`, so that
/// those have no padding. Null if the graph does not take such ranges.
static mlir::OwningOpRef<mlir::ModuleOp>
simplifyWithoutPadding(Compilation &compilation, const KeptGraph &graph,
                       ArrayRef<Tensor> inputs) {
  Ports ports = getPorts(compilation.getEntry());
  ports.sizes.resize(ports.givenCount);
  Shape sizes = llvm::cantFail(ports.findGivenSizes(inputs));
  for (auto [range, size] : llvm::zip_equal(ports.sizes, sizes))
    range.most = size;
  mlir::OwningOpRef<mlir::ModuleOp> module = graph.withRanges(ports.sizes);
  mlir::ScopedDiagnosticHandler silence(compilation.getContext(),
                                        [](mlir::Diagnostic &) {});
  if (llvm::errorToBool(
          compilation.runPhases(*module, Phase::Graph, Phase::Simplify)))
    return nullptr;
  if (core::VariableOp seed = core::findSeed(*module))
    core::fixSeed(seed, compilation.getOptions().seed.value_or(0));
  return module;
}

static Error verifyNarrowNumbers(Compilation &compilation,
                                 const VerifyOptions &options) {
  if (Error error = compilation.runThrough(Phase::Graph))
    return error;
  std::unique_ptr<KeptGraph> graph = KeptGraph::of(compilation.getModule());
  Expected<std::vector<Trial>> trials = prepareTrials(compilation, options);
  if (!trials)
    return trials.takeError();
  if (Error error = compilation.runThrough(Phase::Simplify))
    return error;
  mlir::OwningOpRef<mlir::ModuleOp> simplified =
      copyWithWeights(compilation.getModule());
  if (Error error = compilation.runThrough(lastPhase))
    return error;
  Expected<SmallVector<Tensor>> outputs =
      runNarrowedTrials(compilation, options, *trials, *simplified);
  if (!outputs)
    return outputs.takeError();

  const Trial &trial = trials->front();
  if (graph)
    if (auto fitted = simplifyWithoutPadding(compilation, *graph, trial.inputs))
      simplified = std::move(fitted);
  auto layers = measureLayers(compilation, *simplified, trial.inputs);
  if (!layers)
    return layers.takeError();
  return reportRoundingCost(trial, getPorts(compilation.getEntry()).outputs,
                            *outputs, *layers, options.tolerance);
}

Error xlac::verifyCommand(VerifyOptions options) {
  // Both sides must draw the same random numbers.
  options.seed = options.seed.value_or(0);
  Compilation compilation(
      options, {.generatesCode = options.executor != Executor::Interpreter});
  if (options.narrowsNumbers())
    return verifyNarrowNumbers(compilation, options);
  Expected<std::vector<Trial>> trials = prepareTrials(compilation, options);
  if (!trials)
    return trials.takeError();
  // Also for the interpreter, which thereby checks the passes alone.
  if (Error error = compilation.runThrough(lastPhase))
    return error;
  return runTrials(compilation, options, *trials, nullptr).takeError();
}
