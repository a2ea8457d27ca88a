//===- Compilation.cpp - A model on its way through the phases ------------===//

#include "xlac/Driver/Pipeline/Compilation.h"

#include "Calibrate.h"
#include "PassRunner.h"
#include "Resume.h"

#include "xlac/Backends/Backends.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Dialect/Core/Target.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Dialect/Graph/TableAttributes.h"
#include "xlac/Driver/Pipeline/KeptGraph.h"
#include "xlac/Driver/Pipeline/Samples.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Legalize/Registry.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/ExternalWeights.h"
#include "xlac/Support/FastMath.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;
using namespace xlac;

static std::unique_ptr<MLIRContext> createContext() {
  DialectRegistry registry;
  registerDialects(registry);
  CodeGenerator::registerDialects(registry);
  return std::make_unique<MLIRContext>(registry,
                                       MLIRContext::Threading::DISABLED);
}

/// Where `--dump-ir` puts the module after `phase`.
static std::string getDumpPath(StringRef folder, Phase phase) {
  return (folder + "/" + Twine(static_cast<int>(phase)) + "-" + getName(phase) +
          ".mlir")
      .str();
}

static void listDumps(StringRef folder, Purpose &purpose) {
  auto add = [&](const Twine &path) {
    purpose.destinations.addDerived(path, "--dump-ir");
  };
  add(getDumpPath(folder, Phase::Import));
  for (Phase phase : getPhasesBetween(Phase::Import))
    add(getDumpPath(folder, phase));
  if (purpose.generatesCode) {
    add(folder + "/kernels.mlir");
    add(folder + "/kernels.ll");
  }
}

Compilation::Compilation(const Options &options, Purpose purpose)
    : options(options), purpose(std::move(purpose)), context(createContext()),
      diagnostics(std::make_shared<DiagnosticPrinter>(context.get())) {
  addDestinations();
}

Compilation::Compilation(const Options &options, Purpose purpose,
                         Compilation &sibling)
    : options(options), purpose(std::move(purpose)), context(sibling.context),
      diagnostics(sibling.diagnostics), sibling(&sibling) {
  addDestinations();
}

void Compilation::addDestinations() {
  purpose.destinations.protect(options.deviceName);
  if (!options.dumpFolder.empty())
    listDumps(options.dumpFolder, purpose);
}

Compilation::~Compilation() {
  if (!options.skipsTeardown)
    return;
  for (OwningOpRef<ModuleOp> &module : kept)
    module.release();
  llvm::BuryPointer(std::move(keptGraph));
  llvm::BuryPointer(std::make_unique<ImportedModel>(std::move(model)));
  llvm::BuryPointer(std::make_unique<std::shared_ptr<MLIRContext>>(context));
}

static Error checkNarrowing(const Options &options) {
  bool isInt8 = options.precision == Precision::Int8;
  if (!options.calibration.empty() && !isInt8)
    return usageError("--calibration needs --precision int8");
  if (!options.calibration.empty() && options.partition)
    return usageError("the parts of --partition find their ranges in each run; "
                      "leave --calibration out");
  if (isInt8 && isHalf(options.weights))
    return usageError("--precision int8 stores the weights as int8; leave "
                      "--weights out");
  return Error::success();
}

Error Compilation::configure() {
  if (generator)
    return Error::success();
  if (Error error = checkNarrowing(options))
    return error;
  if (Error error = disablePasses(*context, options.disabledPasses))
    return error;
  if (Error error =
          CodeGenerator::create(options, purpose.gpuFlag).moveInto(generator))
    return error;
  if (Error error =
          Selection::parse({options.feeds, options.fetches, options.constants,
                            options.sizes, options.sizeBounds})
              .moveInto(selection))
    return error;
  if (!options.calibration.empty())
    llvm::append_range(selection.files, listSampleFiles(options.calibration));
  return Error::success();
}

void Compilation::attachTarget(ModuleOp module) const {
  generator->attachTarget(module);
  if (options.weights == DType::F32)
    module->removeAttr(core::weightsAttrName);
  else
    module->setAttr(core::weightsAttrName,
                    TypeAttr::get(getMlirType(context.get(), options.weights)));
}

Expected<ImportedModel> Compilation::import() {
  progress::set(getName(Phase::Import));
  Expected<ImportedModel> imported = importModel(
      options.model,
      {.tags = options.tags,
       .signature = options.signature,
       .checkpoint = options.checkpoint,
       .initializesVariables = options.initializesVariables,
       .needsSignature = purpose.needsSignature && options.fetches.empty(),
       .function = options.function,
       .isKnownOp = options.partition ? isSupportedOp : nullptr,
       .checkMlir = checkVersion},
      context.get());
  if (imported && options.fastMath)
    allowFastMath(*imported->module);
  if (imported)
    setExternalWeights(*imported->module, options.hasExternalWeights);
  return imported;
}

/// The arguments and results of a function keep their order, where the keys of
/// a signature would be sorted.
static void selectInOrder(const FunctionKeys &keys, Selection &selection) {
  if (selection.fetches.empty())
    selection.fetches = keys.fetches;
  if (!selection.feeds.empty())
    return;
  for (const std::string &key : keys.feeds)
    if (llvm::none_of(selection.constants, [&](const FixedTensor &constant) {
          return constant.name == key;
        }))
      selection.feeds.emplace_back().name = key;
}

Error Compilation::open() {
  if (Error error = configure())
    return error;
  if (Error error = import().moveInto(model))
    return error;
  if (model.chosenSignatures.size() > 1 && !purpose.takesOneSignature.empty())
    return usageError(purpose.takesOneSignature +
                      " takes one signature at a time, as in --signature " +
                      graph::quoteForShell(model.chosenSignatures.front().key));
  selectInOrder(model.functionKeys, selection);
  llvm::append_range(model.files, selection.files);
  if (Error error = getDestinations().check(model.files))
    return error;
  if (!options.dumpFolder.empty())
    if (Error error = createFolder(options.dumpFolder))
      return error;

  ModuleOp module = getModule();
  if (Error error = findFinishedPhase(module, options.model).moveInto(resumed))
    return error;
  if (resumed >= Phase::Graph)
    if (Error error = resumeSelection(module, options.model, selection))
      return error;
  if (resumed >= Phase::Fuse && options.narrowsNumbers())
    return refusal(
        "the weights in '" + options.model +
        "' are laid out already; give --weights and --precision with "
        "the model, or with MLIR up to the simplify phase");
  core::TargetAttr before = core::findTarget(module);
  attachTarget(module);
  if (resumed >= Phase::Fuse && options.executor != Executor::Interpreter &&
      !core::findTarget(module).suitsKernelsOf(before))
    return refusal("the kernels in '" + options.model +
                   "' were formed for another machine; give the --target, "
                   "--cpu, --triple and --device that it was written with");
  return finishPhase(resumed);
}

/// A module has its seed from the legalize phase on.
static void applySeed(ModuleOp module, const Options &options) {
  if (core::VariableOp seed = core::findSeed(module); seed && options.seed)
    core::fixSeed(seed, *options.seed);
}

/// Only the graph phase finds out which files beside the model's own it needs.
static void takeVocabularies(ModuleOp module, std::vector<std::string> &files) {
  auto listed =
      dyn_cast_if_present<ArrayAttr>(module->removeAttr(vocabulariesAttrName));
  if (!listed)
    return;
  for (Attribute entry : listed)
    if (auto path = dyn_cast<StringAttr>(entry);
        path && llvm::none_of(files, [&](StringRef known) {
          return llvm::sys::fs::equivalent(known, path.getValue());
        }))
      files.push_back(path.str());
}

Error Compilation::finishPhase(Phase phase) {
  finished = phase;
  takeVocabularies(getModule(), (sibling ? sibling : this)->model.files);
  applySeed(getModule(), options);
  setFinishedPhase(getModule(), phase);
  if (phase == Phase::Graph &&
      (purpose.generatesCode || !options.calibration.empty()) &&
      !options.partition && generator->getCpuOptions())
    keptGraph = KeptGraph::of(getModule());
  if (options.dumpFolder.empty())
    return Error::success();
  OutputFiles files;
  if (Error error = files.add(getDumpPath(options.dumpFolder, phase),
                              [&](llvm::raw_ostream &os) { print(os); }))
    return error;
  return files.commit();
}

Error Compilation::runThrough(Phase phase) {
  if (!model.module)
    if (Error error = open())
      return error;
  for (Phase next : getPhasesBetween(finished, phase)) {
    if (next == Phase::Fuse && !options.calibration.empty())
      if (Error error = calibrate(*this).moveInto(calibration))
        return error;
    if (Error error = runPhases(getModule(), finished, next))
      return error;
    if (Error error = finishPhase(next))
      return error;
  }
  return Error::success();
}

Error Compilation::runPhases(ModuleOp other, Phase from, Phase to,
                             function_ref<void(StringRef)> afterPass) {
  for (Phase phase : getPhasesBetween(from, to)) {
    if (phase == Phase::Fuse && calibration)
      other->setAttr(core::calibrationAttrName, calibration);
    auto build = [&](OpPassManager &passes) {
      buildPhase(phase, passes, selection, *findTargetBackend(other));
    };
    if (Error error = runPipeline(other, phase, build, afterPass, *diagnostics))
      return error;
  }
  return Error::success();
}

void Compilation::shareState(const core::VariableNames &written) {
  assert(finished == Phase::Graph && "legalization decides what is state");
  core::shareState(getModule(), written);
  if (keptGraph)
    keptGraph = KeptGraph::of(getModule());
}

Expected<OwningOpRef<ModuleOp>> Compilation::importAgain() {
  diagnostics->keepOnlyErrors();
  Expected<ImportedModel> imported = import();
  if (!imported)
    return imported.takeError();
  attachTarget(*imported->module);
  return std::move(imported->module);
}

Expected<OwningOpRef<ModuleOp>> Compilation::legalizeAgain() {
  if (resumed > Phase::Legalize || isStream(options.model))
    return refusal("the model cannot be read as it was before optimisation");
  Expected<OwningOpRef<ModuleOp>> module = importAgain();
  if (!module)
    return module;
  if (Error error = runPhases(**module, resumed, Phase::Legalize))
    return error;
  applySeed(**module, options);
  return module;
}

void Compilation::print(llvm::raw_ostream &os) {
  getModule().print(os, OpPrintingFlags().enableDebugInfo().assumeVerified());
}

OwningOpRef<ModuleOp> xlac::copyWithWeights(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  copy->walk([](core::ConstantOp op) {
    if (isa<DenseResourceElementsAttr>(op.getValue()))
      op.setValueAttr(
          toBlobAttribute(op.getContext(), toTensor(op.getValue())));
  });
  return copy;
}

void xlac::releaseWeights(ModuleOp module) {
  module.walk([](core::ConstantOp op) { releaseBlob(op.getValue()); });
}
