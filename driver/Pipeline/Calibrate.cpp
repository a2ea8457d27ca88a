//===- Calibrate.cpp - Running a model on samples -------------------------===//

#include "Calibrate.h"

#include "PassRunner.h"

#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Driver/Pipeline/KeptGraph.h"
#include "xlac/Driver/Pipeline/Samples.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Passes/Narrow/Calibration.h"
#include "xlac/Passes/Narrow/Passes.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/ExternalWeights.h"

#include "llvm/ADT/ScopeExit.h"

using namespace mlir;
using namespace xlac;

/// The simplified model with weights of its own. If it can be, it is made for
/// exactly `sizes`, so that no padding is observed.
static Expected<OwningOpRef<ModuleOp>> copyModel(Compilation &compilation,
                                                 ArrayRef<int64_t> sizes) {
  const KeptGraph *graph = compilation.getKeptGraph();
  if (!graph)
    return copyWithWeights(compilation.getModule());
  OwningOpRef<ModuleOp> copy = graph->withRanges(llvm::map_to_vector(
      sizes, [](int64_t size) { return SizeRange{"", size, size}; }));
  if (Error error = compilation.runPhases(*copy, Phase::Graph, Phase::Simplify))
    return error;
  return copy;
}

/// Makes `module` give statistics, and takes it through the remaining phases.
static Error lowerObserver(Compilation &compilation, ModuleOp module,
                           const CodeGenerator &host) {
  host.attachTarget(module);
  module->removeAttr(core::weightsAttrName);
  setExternalWeights(module, false);
  // The same samples must give the same object.
  if (core::VariableOp seed = core::findSeed(module))
    core::fixSeed(seed, 0);
  auto observe = [](OpPassManager &passes) {
    passes.addPass(createObserveProductsPass());
  };
  if (Error error = runPipeline(module, Phase::Fuse, observe, {},
                                compilation.getDiagnostics()))
    return error;
  return compilation.runPhases(module, Phase::Simplify, lastPhase);
}

static Expected<Calibration> observe(ModuleOp module, const CodeGenerator &host,
                                     const Samples &samples) {
  std::vector<Port> results = getPorts(getEntry(module)).outputs;
  Expected<std::unique_ptr<Executable>> executable = host.load(module);
  if (!executable)
    return executable.takeError();
  Calibration calibration;
  for (int64_t number : llvm::seq(samples.getCount())) {
    progress::set("calibrating on sample " + Twine(number + 1) + " of " +
                  Twine(samples.getCount()));
    Expected<SmallVector<Tensor>> outputs =
        (*executable)->run(samples.get(number));
    if (!outputs)
      return refusal("--calibration: the model fails on sample " +
                     Twine(number) + ": " + toString(outputs.takeError()));
    for (auto [port, output] : llvm::zip_equal(results, *outputs))
      calibration.add(port.name, output);
  }
  return calibration;
}

Expected<Attribute> xlac::calibrate(Compilation &compilation) {
  Expected<Samples> samples = Samples::read(
      compilation.getOptions().calibration, getPorts(compilation.getEntry()));
  if (!samples)
    return samples.takeError();
  Options native;
  native.jobs = compilation.getOptions().jobs;
  auto host = CodeGenerator::create(native, "");
  if (!host)
    return host.takeError();

  llvm::scope_exit restore([&] {
    if (const KeptGraph *graph = compilation.getKeptGraph())
      graph->restoreWeights();
  });
  auto module = copyModel(compilation, samples->getSizes());
  if (!module)
    return module.takeError();
  llvm::scope_exit release([&] { releaseWeights(**module); });
  if (Error error = lowerObserver(compilation, **module, **host))
    return error;
  Expected<Calibration> calibration = observe(**module, **host, *samples);
  if (!calibration)
    return calibration.takeError();
  return calibration->toAttribute(compilation.getContext());
}
