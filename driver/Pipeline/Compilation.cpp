//===- Compilation.cpp - A model on its way through the phases ------------===//

#include "xlac/Driver/Pipeline/Compilation.h"

#include "Batching.h"

#include "xlac/Backends/Backends.h"
#include "xlac/Backends/Interpreter/Interpreter.h"
#include "xlac/Dialect/Core/Seed.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Driver/Support/Destinations.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Driver/Support/Progress.h"
#include "xlac/Formats/Input.h"
#include "xlac/Formats/Values.h"
#include "xlac/Passes/Legalize/Registry.h"
#include "xlac/Passes/Phases.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/FastMath.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <random>

using namespace mlir;
using namespace xlac;

/// On the module: the last phase that it has been through.
static constexpr llvm::StringLiteral phaseAttrName = "xlac.phase";

/// The passes without which the code is still right.
static constexpr std::array optionalPasses = std::to_array<llvm::StringLiteral>(
    {"assign-layouts", "batch-loop-products", "cse", "fold-constants",
     "fold-into-weights", "fold-symmetry", "fuse-attention", "fuse-reductions",
     "parallelize-reductions", "restore-dilation", "simplify-algebra",
     "sink-transposes", "split-depth", "unroll-loops", "use-winograd"});

Compilation::Compilation(const Options &options) : options(options) {
  DialectRegistry registry;
  registerDialects(registry);
  cpu::registerBackendDialects(registry);
  context.appendDialectRegistry(registry);
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    hasReportedError |= diagnostic.getSeverity() == DiagnosticSeverity::Error;
    if (isRepeating && diagnostic.getSeverity() != DiagnosticSeverity::Error)
      return;
    if (heldDiagnostics)
      heldDiagnostics->push_back(std::move(diagnostic));
    else
      xlac::print(diagnostic);
  });
}

void Compilation::releaseDiagnostics() {
  if (auto held = std::exchange(heldDiagnostics, std::nullopt))
    for (const Diagnostic &diagnostic : *held)
      xlac::print(diagnostic);
}

Error Compilation::disablePasses() {
  for (StringRef name : options.disabledPasses)
    if (!llvm::is_contained(optionalPasses, name))
      return usageError("--disable-pass: '" + name +
                        "' is not one of the optional passes: " +
                        llvm::join(optionalPasses, ", "));
  if (options.disabledPasses.empty())
    return Error::success();
  context.registerActionHandler([this](function_ref<void()> perform,
                                       const tracing::Action &action) {
    const auto *execution = dyn_cast<PassExecutionAction>(&action);
    if (!execution || !llvm::is_contained(options.disabledPasses,
                                          execution->getPass().getArgument()))
      perform();
  });
  return Error::success();
}

Expected<TargetDescription> Compilation::resolveTarget() {
  if (options.isForCuda()) {
    if (!options.cpu.empty() || !options.features.empty())
      return usageError("code for a GPU runs on any CPU of its architecture; "
                        "leave --cpu and --features out");
    cudaOptions.dumpFolder = options.dumpFolder;
    if (Error error = cuda::Machine::resolve(options.triple, options.gpu)
                          .moveInto(cudaOptions.machine))
      return error;
    cudaOptions.precision = options.precision;
    if (options.precision != cuda::Precision::F32 &&
        cudaOptions.machine.capability < cuda::ampereCapability)
      return usageError("--precision needs --gpu sm_80 or later");
    return TargetDescription::forGpu();
  }
  if (!options.gpu.empty() || options.precision != cuda::Precision::F32)
    return usageError(
        Twine(options.gpu.empty() ? "--precision" : "--gpu") + " needs " +
        (options.command == Command::Compile ? "--target cuda"
                                             : "--backend cuda or cuda-sim"));
  cpuOptions.dumpFolder = options.dumpFolder;
  cpuOptions.jobs = options.jobs;
  cpuOptions.progress = [](size_t done, size_t all) {
    progress::set(Twine(done) + " of " + Twine(all) + " kernels compiled");
  };
  if (Error error =
          cpu::Machine::resolve(options.triple, options.cpu, options.features)
              .moveInto(cpuOptions.machine))
    return error;
  TargetDescription &description = cpuOptions.machine.description;
  if (!options.deviceName.empty()) {
    description.l1Bytes = options.device->l1Bytes;
    description.l2Bytes = options.device->l2Bytes;
    description.l3Bytes = options.device->l3Bytes;
  }
  return description;
}

/// Sets `finished` from the module's attribute, or else from its dialect.
Error Compilation::findFinishedPhase() {
  Operation *entry = module->lookupSymbol(core::CoreDialect::entryName);
  auto graphEntry = llvm::dyn_cast_if_present<graph::FuncOp>(entry);
  auto coreEntry = llvm::dyn_cast_if_present<func::FuncOp>(entry);
  if (!graphEntry && (!coreEntry || coreEntry.isExternal()))
    return refusal("'" + options.model + "' has no function @main");
  if (graphEntry) {
    finished = graphEntry.getFetches() ? Phase::Graph : Phase::Import;
    return Error::success();
  }

  if (!llvm::all_of(coreEntry.getArgumentTypes(), core::isCoreTensor) ||
      !llvm::all_of(coreEntry.getResultTypes(), core::isCoreTensor))
    return refusal("'" + options.model +
                   "': @main must take and return "
                   "tensors of static shape");
  finished = Phase::Legalize;
  if (auto phase = getModule()->getAttrOfType<StringAttr>(phaseAttrName)) {
    std::optional<Phase> named = parsePhase(phase);
    if (!named)
      return refusal("'" + options.model +
                     "' was written after the unknown "
                     "phase '" +
                     phase.getValue() + "'; write it again");
    finished = std::max(finished, *named);
  }
  return Error::success();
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

Error Compilation::resolveBatch() {
  for (Feed &feed : selection.feeds) {
    if (feed.leastRows == 0)
      continue;
    std::pair range(feed.leastRows, feed.shape->front());
    if (batch && batch != range)
      return usageError("--feed '" + feed.name +
                        "' has another range than an earlier one, but there is "
                        "one size of the batch");
    batch = range;
    if (options.batch > 0)
      feed.shape->front() = options.batch;
  }
  if (options.batch > 0 &&
      (!batch || options.batch < batch->first || options.batch > batch->second))
    return usageError(
        "--batch " + Twine(options.batch) +
        " needs a --feed with a range that holds it, such as 1.." +
        Twine(options.batch) + "x3");
  if (batch &&
      (options.isForCuda() || options.partition || options.wantsReports()))
    return usageError("a range of sizes goes with none of a GPU, --partition, "
                      "--report and --dot; give each --feed one size");
  return Error::success();
}

Error Compilation::configure() {
  if (target)
    return Error::success();
  if (Error error = disablePasses())
    return error;
  if (Error error = resolveTarget().moveInto(target))
    return error;
  if (Error error =
          Selection::parse(options.feeds, options.fetches, options.constants)
              .moveInto(selection))
    return error;
  return resolveBatch();
}

Expected<ImportedModel> Compilation::import() {
  progress::set("import");
  Expected<ImportedModel> model =
      importModel(options.model,
                  {.tags = options.tags,
                   .signature = options.signature,
                   .checkpoint = options.checkpoint,
                   .initializesVariables = options.initializesVariables,
                   .needsSignature = options.fetches.empty() &&
                                     options.command != Command::Inspect &&
                                     options.tfcompile.config.empty(),
                   .function = options.function,
                   .isKnownOp = options.partition ? isSupportedOp : nullptr},
                  &context);
  if (model && options.fastMath)
    allowFastMath(*model->module);
  return model;
}

/// A module has its seed from the legalize phase on.
static void applySeed(ModuleOp module, const Options &options) {
  if (core::VariableOp seed = core::findSeed(module); seed && options.modelSeed)
    core::fixSeed(seed, *options.modelSeed);
}

Error Compilation::open() {
  if (Error error = configure())
    return error;
  Expected<ImportedModel> model = import();
  if (!model)
    return model.takeError();
  module = std::move(model->module);
  source = model->source;
  selectInOrder(model->functionKeys, selection);
  inputFiles = std::move(model->files);
  signatures = std::move(model->signatures);
  llvm::append_range(inputFiles, selection.files);
  if (Error error = checkDestinations(options, inputFiles))
    return error;
  if (!options.dumpFolder.empty())
    if (Error error = createFolder(options.dumpFolder))
      return error;
  if (Error error = findFinishedPhase())
    return error;
  resumed = finished;
  if (finished > Phase::Import)
    if (Error error = checkResumedSelection())
      return error;

  applySeed(*module, options);
  DictionaryAttr before = getModule()->getAttrDictionary();
  target->attachTo(*module);
  if (finished >= Phase::Fuse && options.backend != Backend::Interpreter &&
      before != getModule()->getAttrDictionary())
    return refusal(
        "the kernels in '" + options.model +
        "' were formed for "
        "another machine; give the --target, --cpu and --triple that it was "
        "written with");
  return recordPhase();
}

/// Past the graph phase the selection is part of the module. Options may repeat
/// it, which is how feeds get their values.
Error Compilation::checkResumedSelection() {
  SmallVector<std::string> feeds, fetches;
  SmallVector<Type> types;
  if (auto entry = module->lookupSymbol<graph::FuncOp>(graph::entryName)) {
    if (!entry.getFeeds() || !entry.getFeedTypes() ||
        entry.getFeeds()->size() != entry.getFeedTypes()->size())
      return refusal("'" + options.model + "': @main lacks its feeds");
    for (StringRef name : entry.getFeeds()->getAsValueRange<StringAttr>())
      feeds.emplace_back(name);
    for (StringRef name : entry.getFetches()->getAsValueRange<StringAttr>())
      fetches.emplace_back(name);
    llvm::append_range(types,
                       entry.getFeedTypes()->getAsValueRange<TypeAttr>());
  } else {
    if (llvm::any_of(getEntry().getResultTypes(),
                     [](Type type) { return isString(getDType(type)); }))
      return refusal("'" + options.model +
                     "': @main gives strings, which a model can only take");
    feeds = getFeedNames();
    fetches = getFetchNames();
    llvm::append_range(types, getEntry().getArgumentTypes());
  }

  auto isSame = [](StringRef left, StringRef right) {
    return TensorName::parse(left) == TensorName::parse(right);
  };
  auto fixed = [&](const Twine &what) {
    return refusal("'" + options.model +
                   "' was written after the graph phase, "
                   "which fixed " +
                   what);
  };
  if (batch)
    return fixed("the size of the batch");
  if (!selection.constants.empty())
    return fixed("its constants; drop --const");
  auto results = llvm::make_filter_range(selection.fetches, [](StringRef name) {
    return !TensorName::parse(name).isControl;
  });
  if (!selection.fetches.empty() && !llvm::equal(results, fetches, isSame))
    return fixed("its fetches as: " + llvm::join(fetches, ", "));
  if (!selection.feeds.empty() &&
      !llvm::equal(selection.feeds, feeds,
                   [&](const Feed &feed, StringRef name) {
                     return isSame(feed.name, name);
                   }))
    return fixed("its feeds as: " + llvm::join(feeds, ", "));
  for (auto [feed, type] : llvm::zip(selection.feeds, types)) {
    if (!core::isCoreTensor(type))
      return refusal("'" + options.model + "': a feed is no static tensor");
    ArrayRef<int64_t> shape = cast<RankedTensorType>(type).getShape();
    bool hasType = feed.value ? isConvertible(*feed.type, getDType(type))
                              : !feed.type || feed.type == getDType(type);
    if (!hasType || (feed.shape && ArrayRef(*feed.shape) != shape))
      return fixed("the feed '" + feed.name + "' as " +
                   formatType(getDType(type), shape));
  }
  return Error::success();
}

Error Compilation::recordPhase() {
  StringRef name = getName(finished);
  getModule()->setAttr(phaseAttrName, StringAttr::get(&context, name));
  if (options.dumpFolder.empty())
    return Error::success();
  OutputFiles files;
  if (Error error = files.add(getDumpPath(options, finished),
                              [&](llvm::raw_ostream &os) { print(os); }))
    return error;
  return files.commit();
}

namespace {
struct Observation : PassInstrumentation {
  explicit Observation(Compilation::PassObserver afterPass)
      : afterPass(afterPass) {}

  void runAfterPass(Pass *pass, Operation *) override {
    // One without a name only runs others.
    if (!pass->getArgument().empty())
      afterPass(pass->getArgument());
  }

  Compilation::PassObserver afterPass;
};
} // namespace

Error Compilation::runPasses(ModuleOp other, Phase phase,
                             function_ref<void(OpPassManager &)> build,
                             PassObserver afterPass) {
  progress::set(getName(phase));
  auto passes = PassManager::on<ModuleOp>(&context);
  // Verifying a large module takes as long as a pass, so it is done once.
  passes.enableVerifier(false);
  if (afterPass)
    passes.addInstrumentation(std::make_unique<Observation>(afterPass));
  build(passes);
  bool hasFailed = failed(passes.run(other));
  if (hasReportedError)
    return refusal("");
  if (hasFailed)
    return internalError("the " + getName(phase) +
                         " phase failed without a reason");
  if (failed(verify(other)))
    return internalError("the " + getName(phase) + " phase left invalid IR");
  return Error::success();
}

Error Compilation::runPhase(Phase phase, ModuleOp other,
                            PassObserver afterPass) {
  return runPasses(
      other, phase,
      [&](OpPassManager &passes) {
        buildPhase(phase, passes, selection, getTargetBackend(other));
      },
      afterPass);
}

Error Compilation::runNextPhase() {
  Phase next = getPhasesBetween(finished).front();
  if (Error error = runPhase(next, *module))
    return error;
  finished = next;
  applySeed(*module, options);
  return recordPhase();
}

Error Compilation::runPhases(ModuleOp other, Phase from, Phase to,
                             PassObserver afterPass) {
  for (Phase phase : getPhasesBetween(from, to))
    if (Error error = runPhase(phase, other, afterPass))
      return error;
  return Error::success();
}

Expected<OwningOpRef<ModuleOp>> Compilation::importFor(int64_t rows) {
  isRepeating = true;
  Expected<ImportedModel> model = import();
  if (!model)
    return model.takeError();
  target->attachTo(*model->module);
  llvm::SaveAndRestore own(selection);
  for (Feed &feed : selection.feeds)
    if (feed.leastRows > 0)
      feed.shape->front() = rows;
  if (Error error = runPhases(*model->module, Phase::Import, Phase::Graph))
    return error;
  return std::move(model->module);
}

Expected<OwningOpRef<ModuleOp>> Compilation::legalizeAgain() {
  if (resumed > Phase::Legalize || isStream(options.model))
    return refusal("the model cannot be read as it was before optimisation");
  isRepeating = true;
  Expected<ImportedModel> model = import();
  if (!model)
    return model.takeError();
  target->attachTo(*model->module);
  if (Error error = runPhases(*model->module, resumed, Phase::Legalize))
    return error;
  applySeed(*model->module, options);
  return std::move(model->module);
}

Expected<Program> Compilation::buildProgram() {
  if (Error error = configure())
    return error;
  if (Error error = runThrough(batch ? Phase::Legalize : lastPhase))
    return error;
  return batch ? buildBatchProgram(*this, pieces) : Program::build(*module);
}

bool Compilation::hasFinished(Phase phase) const { return finished >= phase; }

Error Compilation::runThrough(Phase phase) {
  if (!module)
    if (Error error = open())
      return error;
  while (finished < phase)
    if (Error error = runNextPhase())
      return error;
  if (getName(phase) == options.stopAfter && finished > phase)
    return usageError("cannot stop after " + getName(phase) + ": '" +
                      options.model + "' has been through " +
                      getName(finished));
  if (options.runsModel() && hasFinished(Phase::Legalize))
    return selection.convertFeedValues(getEntry().getArgumentTypes());
  return Error::success();
}

Expected<std::unique_ptr<Executable>> Compilation::load(Backend backend) {
  if (backend == Backend::Cpu) {
    Expected<Program> program = buildProgram();
    if (!program)
      return program.takeError();
    return cpu::load(std::move(*program), cpuOptions, options.threads);
  }
  if (Error error = runThrough(backend == Backend::Interpreter ? Phase::Legalize
                                                               : lastPhase))
    return std::move(error);
  // The interpreter has no model_init that would ask the system.
  if (core::VariableOp seed = core::findSeed(*module);
      seed && backend == Backend::Interpreter && !core::getFixedSeed(seed)) {
    std::random_device entropy;
    core::fixSeed(seed, std::uniform_int_distribution<uint64_t>()(entropy));
  }
  return load(*module, backend);
}

Expected<std::unique_ptr<Executable>> Compilation::load(ModuleOp other,
                                                        Backend backend) {
  if (backend == Backend::Interpreter)
    return createInterpreter(other);
  if (backend == Backend::Cpu) {
    Expected<Program> program = Program::build(other);
    if (!program)
      return program.takeError();
    return cpu::load(std::move(*program), cpuOptions, options.threads);
  }
  return cuda::load(other, cudaOptions,
                    backend == Backend::Cuda ? cuda::Device::Gpu
                                             : cuda::Device::Simulator);
}

void Compilation::print(llvm::raw_ostream &os) {
  module->print(os, OpPrintingFlags().enableDebugInfo().assumeVerified());
}

func::FuncOp Compilation::getEntry() {
  return module->lookupSymbol<func::FuncOp>(core::CoreDialect::entryName);
}

/// A tensor without a name, in MLIR written by hand, is called by its slot.
static std::string getTensorName(Attribute name, StringRef prefix,
                                 unsigned slot) {
  if (auto text = llvm::dyn_cast_if_present<StringAttr>(name))
    return text.str();
  return (prefix + Twine(slot)).str();
}

SmallVector<std::string> Compilation::getFeedNames() {
  func::FuncOp entry = getEntry();
  return llvm::map_to_vector(
      llvm::seq(entry.getNumArguments()), [&](unsigned slot) {
        return getTensorName(
            entry.getArgAttr(slot, core::CoreDialect::nameAttrName), "in",
            slot);
      });
}

SmallVector<std::string> Compilation::getFetchNames() {
  func::FuncOp entry = getEntry();
  return llvm::map_to_vector(
      llvm::seq(entry.getNumResults()), [&](unsigned slot) {
        return getTensorName(
            entry.getResultAttr(slot, core::CoreDialect::nameAttrName), "out",
            slot);
      });
}

void xlac::releaseWeights(ModuleOp module) {
  module.walk([](core::ConstantOp op) { releaseBlob(op.getValue()); });
}
