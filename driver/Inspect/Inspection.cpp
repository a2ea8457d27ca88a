//===- Inspection.cpp - What a model holds, and what of it compiles -------===//
//
// The model goes through the graph and legalize phases as far as it can, and
// what would stop a compilation is recorded.
//
//===----------------------------------------------------------------------===//

#include "Inspection.h"

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Dialect/Graph/Cuts.h"
#include "xlac/Driver/Support/Diagnostics.h"
#include "xlac/Passes/Graph/Clustering.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Cluster/Unsupported.h"
#include "xlac/Passes/Legalize/Passes.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace xlac;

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

private:
  bool runPasses(function_ref<void(OpPassManager &)> build);
  void addPorts();
  bool addNeededOps();
  void addClusters();
  void addExactTypes();
  void legalize();
  std::string getName(Value tensor);

  ModuleOp module;
  graph::FuncOp entry;
  int64_t minClusterSize;
  Inspection &inspection;
  std::vector<std::string> firstPart, beforeFault;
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

bool Inspector::runPasses(function_ref<void(OpPassManager &)> build) {
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.enableVerifier(false);
  build(passes);
  return succeeded(passes.run(module));
}

void Inspector::addPorts() {
  auto declared = entry->getAttrOfType<ArrayAttr>(declaredFeedsAttrName);
  for (auto [slot, name] :
       llvm::enumerate(entry.getFeeds()->getAsValueRange<StringAttr>()))
    inspection.inputs.push_back(toTensor(name, declared[slot]));
  for (StringRef name : entry.getFetches()->getAsValueRange<StringAttr>())
    inspection.outputs.push_back(toTensor(name, nullptr));
}

/// Returns whether all are supported.
bool Inspector::addNeededOps() {
  UnsupportedNodes isUnsupported(module);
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

std::string Inspector::getName(Value tensor) {
  if (auto argument = dyn_cast<BlockArgument>(tensor))
    return inspection.inputs[argument.getArgNumber()].name;
  return graph::getCutName(tensor);
}

void Inspector::addClusters() {
  ClusterOptions options;
  options.minSize = minClusterSize;
  FailureOr<Clustering> clustering = Clustering::of(entry, options);
  if (failed(clustering))
    return;
  auto nameOf = [](graph::NodeOp node) {
    return getNodeName(node.getLoc()).str();
  };
  for (const Cluster &cluster : clustering->clusters) {
    Inspection::Cluster &row = inspection.clusters.emplace_back();
    for (graph::NodeOp node : cluster.nodes)
      row.nodes.push_back(nameOf(node));
    for (Value input : cluster.inputs)
      row.inputs.push_back(getName(input));
    for (Value output : cluster.outputs)
      row.outputs.push_back(getName(output));
    if (firstPart.empty() && !cluster.inputs.empty() &&
        llvm::all_of(cluster.inputs, llvm::IsaPred<BlockArgument>))
      for (Value output : cluster.outputs)
        if (graph::isCuttable(output))
          firstPart.push_back(getName(output));
  }
  for (auto &[node, reason] : clustering->outside)
    inspection.outside.push_back({nameOf(node), reason});
  for (auto &[from, to, reason] : clustering->boundaries)
    inspection.boundaries.push_back({nameOf(from), nameOf(to), reason});
}

/// Legalization has found the type of every output.
void Inspector::addExactTypes() {
  auto function =
      module.lookupSymbol<func::FuncOp>(core::CoreDialect::entryName);
  for (auto [output, type] :
       llvm::zip(inspection.outputs, function.getResultTypes())) {
    output.type = xlac::getName(getDType(type));
    output.shape.emplace(cast<RankedTensorType>(type).getShape());
  }
}

void Inspector::legalize() {
  DenseSet<Location> blamed;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &said) {
    blamed.insert(said.getLocation());
    return failure();
  });
  if (runPasses(buildLegalizePhase))
    return addExactTypes();
  // The graph is gone if only a later pass of the phase has failed.
  auto func = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!func)
    return;
  for (graph::NodeOp node : func.getOps<graph::NodeOp>())
    if (blamed.contains(node.getLoc()) && !node.getOutputs().empty() &&
        beforeFault.empty())
      beforeFault = graph::findCutBefore(node);
}

void Inspector::run(Selection selection) {
  selection.isTentative = true;
  if (!runPasses([&](OpPassManager &passes) {
        passes.addPass(createPrunePass(selection));
        passes.addPass(createDropMessagesPass());
        passes.addPass(createFoldBranchesPass());
        passes.addPass(createResolveCallsPass());
      }))
    return;
  addPorts();
  runPasses([](OpPassManager &passes) {
    passes.addPass(createCheckVariablesPass());
  });

  // Unless all of it compiles, TF1 control flow stays with TensorFlow.
  bool areSupported = addNeededOps();
  if (!areSupported)
    addClusters();
  bool mustStop = !inspection.problems.empty();
  if (!runPasses([](OpPassManager &passes) {
        passes.addPass(createFunctionalizePass());
        passes.addPass(createClusterPass());
      }) ||
      !areSupported)
    return;
  addClusters();
  if (!mustStop)
    legalize();
}

/// A `--feed` that spells out what is not declared, with N for a size.
static std::string suggestFeed(const Inspection::Tensor &input) {
  if (!input.shape)
    return input.name + (input.type.empty() ? "=SHAPExTYPE" : "=SHAPE");
  SmallVector<std::string> parts;
  for (int64_t size : *input.shape)
    parts.push_back(size >= 0       ? std::to_string(size)
                    : parts.empty() ? "1"
                                    : "N");
  return input.name + "=" + (parts.empty() ? "scalar" : llvm::join(parts, "x"));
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
  for (auto [slot, input] : llvm::enumerate(inspection.inputs))
    add("--feed", slot < options.feeds.size() &&
                          StringRef(options.feeds[slot]).contains('=')
                      ? options.feeds[slot]
                      : suggestFeed(input));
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
  if (llvm::any_of(llvm::make_second_range(inspection.ops),
                   [](const Op &op) { return !op.unsupported.empty(); })) {
    inspection.partitionCommand = suggestCommand(inspection, options, fetches);
    inspection.partitionCommand.emplace_back("--partition");
    fetches = inspector.getFirstPart().vec();
  } else if (!inspector.getBeforeFault().empty()) {
    fetches = inspector.getBeforeFault().vec();
  }
  if (!fetches.empty() && !inspection.outputs.empty())
    inspection.command = suggestCommand(inspection, options, fetches);
  return inspection;
}
