//===- Inspection.cpp - What a model holds, and what of it compiles -------===//
//
// The model goes through the graph and legalize phases as far as it can, and
// what would stop a compilation is recorded.
//
//===----------------------------------------------------------------------===//

#include "Inspection.h"

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Dialect/Graph/Clusters.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Driver/Partition/PartitionedModel.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Driver/Support/OutputFiles.h"
#include "xlac/Formats/GivenShape.h"
#include "xlac/Passes/Cluster/Passes.h"
#include "xlac/Passes/Cluster/Unsupported.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Legalize/Passes.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

/// What a suggested command gives the sizes that have no bound.
static constexpr int64_t suggestedBound = 1024;

namespace {
class Inspector {
public:
  Inspector(ModuleOp module, graph::FuncOp entry, int64_t minClusterSize,
            Inspection &inspection)
      : module(module), entry(entry), minClusterSize(minClusterSize),
        inspection(inspection) {}

  void run(Selection selection);

  /// The fetches of the first cluster, if it needs only the feeds.
  ArrayRef<std::string> getFirstPart() const { return firstPart; }
  /// The fetches before the node that legalization has refused, if it has.
  ArrayRef<std::string> getBeforeFault() const { return beforeFault; }
  /// Whether some node cannot be compiled, for its op or by legalization.
  bool needsPartition() const { return hasRefusedNode; }
  /// Whether the model compiles once `--bound` is given.
  bool needsBound() const { return lacksBound; }

private:
  void addPorts();
  bool addNeededOps();
  void addClusters();
  void addExactTypes();
  bool legalizeWithBound();
  void legalize();

  ModuleOp module;
  graph::FuncOp entry;
  int64_t minClusterSize;
  Inspection &inspection;
  std::vector<std::string> firstPart, beforeFault;
  bool hasRefusedNode = false, lacksBound = false;
};
} // namespace

/// From an entry of a signature, or of the same form.
static Inspection::Tensor toTensor(StringRef name, Attribute description) {
  Inspection::Tensor tensor = {name.str(), "", std::nullopt};
  auto info = llvm::dyn_cast_if_present<DictionaryAttr>(description);
  if (!info)
    return tensor;
  if (auto type = info.getAs<TypeAttr>("dtype")) {
    if (std::optional<DType> known = toDType(type.getValue()))
      tensor.type = getName(*known);
    else if (auto opaque = dyn_cast<graph::OpaqueType>(type.getValue()))
      tensor.type = opaque.getTensorFlowName();
  }
  if (auto shape = info.getAs<graph::ShapeAttr>("shape");
      shape && shape.getDims())
    tensor.shape.emplace(shape.getDims().asArrayRef());
  return tensor;
}

static std::vector<Inspection::Tensor> toTensors(DictionaryAttr keys) {
  std::vector<Inspection::Tensor> tensors;
  if (keys)
    for (NamedAttribute key : keys)
      tensors.push_back(toTensor(key.getName(), key.getValue()));
  return tensors;
}

static bool runPasses(ModuleOp module,
                      function_ref<void(OpPassManager &)> build) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(false);
  build(passes);
  return succeeded(passes.run(module));
}

static std::vector<std::optional<SizeRange>>
getRanges(ArrayRef<int64_t> axes, ArrayRef<SizeRange> sizes) {
  std::vector<std::optional<SizeRange>> ranges;
  for (auto [axis, number] : llvm::enumerate(axes)) {
    if (number == core::fixedAxis)
      continue;
    ranges.resize(axes.size());
    ranges[axis] = sizes[number];
  }
  return ranges;
}

void Inspector::addPorts() {
  auto declared = entry->getAttrOfType<ArrayAttr>(declaredFeedsAttrName);
  core::FeedSizes given = core::FeedSizes::of(entry);
  std::vector<SizeRange> sizes;
  for (core::SizeAttr size : given.sizes)
    sizes.push_back({size.getName().str(), size.getLeast(), size.getMost()});
  for (auto [slot, name] :
       llvm::enumerate(entry.getFeeds()->getAsValueRange<StringAttr>())) {
    inspection.inputs.push_back(toTensor(name, declared[slot]));
    if (slot < given.axes.size())
      inspection.inputs.back().ranges = getRanges(given.axes[slot], sizes);
  }
  for (StringRef name : entry.getFetches()->getAsValueRange<StringAttr>())
    inspection.outputs.push_back(toTensor(name, nullptr));
}

/// Returns whether all are supported.
bool Inspector::addNeededOps() {
  bool areSupported = true;
  module.walk([&](graph::NodeOp node) {
    Inspection::Op &op = inspection.ops[node.getOp().str()];
    ++op.needed;
    if (isTf1ControlFlow(node) || !isUnsupported(node))
      return;
    op.unsupported.emplace_back(getNodeName(node.getLoc()));
    areSupported = false;
  });
  return areSupported;
}

/// The name by which options know a tensor that enters or leaves a cluster.
static std::string getOptionName(graph::FuncOp entry,
                                 const graph::Cluster::Port &port) {
  if (auto feed = dyn_cast<BlockArgument>(port.tensor))
    return cast<StringAttr>(entry.getFeedsAttr()[feed.getArgNumber()]).str();
  StringRef name = port.name;
  name.consume_back(":0");
  return name.str();
}

/// Replaces the clusters of `inspection` with those of a clustered `module`.
static void readClusters(ModuleOp module, Inspection &inspection) {
  inspection.clusters.clear();
  inspection.outside.clear();
  inspection.boundaries.clear();
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  for (graph::Cluster &cluster : graph::getClusters(entry)) {
    Inspection::Cluster &row = inspection.clusters.emplace_back();
    for (graph::NodeOp node : cluster.getNodes())
      row.nodes.emplace_back(getNodeName(node.getLoc()));
    for (const graph::Cluster::Port &input : cluster.getInputs())
      row.inputs.push_back(getOptionName(entry, input));
    for (const graph::Cluster::Port &output : cluster.getOutputs())
      row.outputs.push_back(getOptionName(entry, output));
    if (ArrayAttr edges = cluster.launch.getBoundariesAttr())
      for (auto edge : edges.getAsRange<graph::BoundaryAttr>())
        inspection.boundaries.push_back(
            {edge.getFrom().str(), edge.getTo().str(), edge.getReason().str()});
  }
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (StringAttr reason = graph::getReasonOutside(node))
      inspection.outside.push_back(
          {getNodeName(node.getLoc()).str(), reason.str()});
}

/// The tensors to fetch of the first cluster that needs only the feeds.
static std::vector<std::string> findFirstPart(ModuleOp module) {
  std::vector<std::string> fetches;
  for (graph::Cluster &cluster : graph::getClusters(
           module.lookupSymbol<graph::FuncOp>(graph::entryName))) {
    ValueRange inputs = cluster.launch.getInputs();
    if (inputs.empty() || !llvm::all_of(inputs, llvm::IsaPred<BlockArgument>))
      continue;
    for (const graph::Cluster::Port &output : cluster.getOutputs())
      if (Value tensor = cluster.getReturned(output.tensor);
          graph::isCuttable(tensor))
        fetches.push_back(graph::getCutName(tensor));
    if (!fetches.empty())
      break;
  }
  return fetches;
}

/// Splits a copy of the graph, since the graph itself is to be compiled whole.
void Inspector::addClusters() {
  OwningOpRef<ModuleOp> copy = module.clone();
  ClusterPassOptions options;
  options.mode = ClusterMode::Split;
  options.minSize = minClusterSize;
  if (!runPasses(*copy, [&](OpPassManager &passes) {
        passes.addPass(createClusterPass(options));
      }))
    return;
  readClusters(*copy, inspection);
  firstPart = findFirstPart(*copy);
}

/// Replaces the clusters with the parts that `--partition` compiles, unless it
/// cannot take the model. It reads a model in its own way, and so anew.
static void addParts(Options options, std::vector<std::string> fetches,
                     Inspection &inspection) {
  if (isStream(options.model))
    return;
  options.partition = true;
  options.fetches = std::move(fetches);
  options.dumpFolder.clear();
  Compilation compilation(options, {});
  compilation.getDiagnostics().hold();
  if (llvm::expectedToOptional(
          runPartitioning(compilation, options, /*assumesShapes=*/true)))
    readClusters(compilation.getModule(), inspection);
}

/// Legalization has found the type of every output.
void Inspector::addExactTypes() {
  Ports ports = getPorts(getEntry(module));
  for (auto [output, port] : llvm::zip(inspection.outputs, ports.outputs)) {
    output.type = xlac::getName(port.type);
    output.shape = port.shape;
    output.ranges = getRanges(port.axes, ports.sizes);
  }
}

/// Tries again, silently, if no `--bound` was given.
bool Inspector::legalizeWithBound() {
  core::SizeBounds bounds = core::SizeBounds::of(module);
  if (bounds.all)
    return false;
  bounds.all = suggestedBound;
  bounds.attachTo(module);
  ScopedDiagnosticHandler silence(module.getContext(), [](Diagnostic &) {});
  return runPasses(module, buildLegalizePhase);
}

void Inspector::legalize() {
  DenseSet<Location> blamed;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &said) {
    blamed.insert(said.getLocation());
    return failure();
  });
  if (runPasses(module, buildLegalizePhase))
    return addExactTypes();
  // The graph is gone if only a later pass of the phase has failed.
  if (!module.lookupSymbol<graph::FuncOp>(graph::entryName))
    return;
  if (lacksBound = legalizeWithBound(); lacksBound)
    return addExactTypes();
  if (!module.lookupSymbol<graph::FuncOp>(graph::entryName))
    return;
  hasRefusedNode = true;
  for (graph::NodeOp node : graph::getClusters(entry).front().getNodes())
    if (blamed.contains(node.getLoc()) && !node.getOutputs().empty() &&
        beforeFault.empty())
      beforeFault = graph::findCutBefore(node);
}

void Inspector::run(Selection selection) {
  selection.isTentative = true;
  if (!runPasses(module, [&](OpPassManager &passes) {
        buildPrunePipeline(passes, selection);
        passes.addPass(createDropMessagesPass());
        passes.addPass(createFoldBranchesPass());
        passes.addPass(createResolveCallsPass());
      }))
    return;
  addPorts();
  runPasses(module, [](OpPassManager &passes) {
    passes.addPass(createCheckVariablesPass());
  });

  // Unless all of it compiles, TF1 control flow stays with TensorFlow.
  hasRefusedNode = !addNeededOps();
  if (hasRefusedNode)
    addClusters();
  bool mustStop = hasRefusedNode || !inspection.problems.empty();
  if (!runPasses(module, [](OpPassManager &passes) {
        passes.addPass(createFunctionalizePass());
      }))
    return;
  if (!hasRefusedNode)
    addClusters();
  if (runPasses(
          module,
          [](OpPassManager &passes) { passes.addPass(createClusterPass()); }) &&
      !mustStop)
    legalize();
}

/// Whether the suggested command leaves the batch size to run time. It does for
/// all inputs or for none, since they mostly share it.
static bool suggestsRanges(const Inspection &inspection,
                           const Options &options) {
  return llvm::any_of(inspection.inputs, [&](const Inspection::Tensor &input) {
    if (llvm::any_of(options.feeds, [&](StringRef option) {
          return option.starts_with(input.name + "=");
        }))
      return !input.ranges.empty() && input.ranges.front();
    return input.shape && !input.shape->empty() &&
           llvm::any_of(llvm::drop_begin(*input.shape),
                        [](int64_t size) { return size < 0; });
  });
}

/// A `--feed` that spells out what is not declared. Without ranges, an unknown
/// first size becomes 1, as it does without the option.
static std::string suggestFeed(const Inspection::Tensor &input,
                               bool needsRanges) {
  if (!input.shape)
    return input.name + (input.type.empty() ? "=SHAPExTYPE" : "=SHAPE");
  if (input.shape->empty())
    return input.name + "=scalar";
  SmallVector<std::string> parts;
  for (auto [axis, size] : llvm::enumerate(*input.shape))
    parts.push_back(size >= 0     ? std::to_string(size)
                    : needsRanges ? suggestRange(axis).str()
                                  : "1");
  return input.name + "=" + llvm::join(parts, "x");
}

static std::vector<std::string> suggestCommand(const Inspection &inspection,
                                               const Options &options,
                                               ArrayRef<std::string> fetches) {
  std::vector<std::string> words = {"xlac", options.model};
  auto add = [&](StringRef option, StringRef value) {
    if (!value.empty())
      words.insert(words.end(), {option.str(), value.str()});
  };
  add("--tags", options.tags);
  add("--signature", options.signature);
  add("--function", options.function);
  add("--checkpoint", options.checkpoint);
  if (options.initializesVariables)
    words.emplace_back("--initialize-variables");
  for (StringRef constant : options.constants)
    add("--const", constant);
  for (StringRef size : options.sizes)
    add("--size", size);
  for (StringRef bound : options.sizeBounds)
    add("--bound", bound);
  bool needsRanges = suggestsRanges(inspection, options);
  // The options come first among the inputs, but two may be for one of them.
  ArrayRef<Inspection::Tensor> inputs = inspection.inputs;
  for (StringRef option : options.feeds) {
    bool isNext =
        !inputs.empty() && inputs.front().name == option.split('=').first;
    add("--feed", isNext && !option.contains('=')
                      ? suggestFeed(inputs.front(), needsRanges)
                      : option.str());
    inputs = inputs.drop_front(isNext);
  }
  for (const Inspection::Tensor &input : inputs)
    add("--feed", suggestFeed(input, needsRanges));
  for (StringRef fetch : fetches)
    add("--fetch", fetch);
  add("-o", "model.o");
  return words;
}

Expected<Inspection> Inspection::of(Compilation &compilation,
                                    const Options &options) {
  if (Error error = compilation.runThrough(Phase::Import))
    return error;
  ModuleOp module = compilation.getModule();
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry || entry.getFetches())
    return refusal("'" + options.model +
                   "' was written after the graph phase; inspect the model "
                   "that it came from");

  runPasses(module, [](OpPassManager &passes) {
    passes.addPass(createReadStableHloPass());
  });
  Inspection inspection;
  module.walk(
      [&](graph::NodeOp node) { ++inspection.ops[node.getOp().str()].total; });
  for (const ImportedSignature &signature : compilation.getSignatures())
    inspection.signatures.push_back({signature.key, toTensors(signature.inputs),
                                     toTensors(signature.outputs)});
  bool lacksSignature = !inspection.signatures.empty() &&
                        options.fetches.empty() &&
                        !entry->hasAttr(outputsAttrName);
  if (lacksSignature) {
    inspection.problems.emplace_back(
        "it has several signatures; choose one with --signature");
    Options chosen = options;
    chosen.signature = inspection.signatures.front().key;
    inspection.command = suggestCommand(inspection, chosen, {});
    return inspection;
  }

  ScopedDiagnosticHandler handler(
      module.getContext(), [&](Diagnostic &diagnostic) {
        bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
        std::vector<std::string> &list =
            isError ? inspection.problems : inspection.notes;
        if (std::string message = getMessage(diagnostic);
            !llvm::is_contained(list, message))
          list.push_back(std::move(message));
      });
  Inspector inspector(module, entry, options.minClusterSize, inspection);
  inspector.run(compilation.getSelection());

  std::vector<std::string> fetches = options.fetches;
  if (fetches.empty())
    for (const Tensor &output : inspection.outputs)
      fetches.push_back(output.name);
  if (inspector.needsPartition())
    addParts(options, fetches, inspection);
  auto unsupported =
      llvm::make_filter_range(inspection.ops, [](const auto &op) {
        return !op.second.unsupported.empty();
      });
  if (!unsupported.empty()) {
    // A partition has all of a StableHLO program or nothing.
    if (!llvm::all_of(llvm::make_first_range(unsupported), isStableHloOp)) {
      inspection.partitionCommand =
          suggestCommand(inspection, options, fetches);
      inspection.partitionCommand.emplace_back("--partition");
    }
    fetches = inspector.getFirstPart().vec();
  } else if (!inspector.getBeforeFault().empty()) {
    fetches = inspector.getBeforeFault().vec();
  }
  Options completed = options;
  if (inspector.needsBound())
    completed.sizeBounds.push_back(std::to_string(suggestedBound));
  if (!fetches.empty() && !inspection.outputs.empty())
    inspection.command = suggestCommand(inspection, completed, fetches);
  return inspection;
}
