//===- PartitionedModel.cpp - A model split into parts --------------------===//

#include "xlac/Driver/Partition/PartitionedModel.h"

#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cost;

static Expected<Partition> split(Compilation &compilation,
                                 const Options &options) {
  PartitionOptions settings;
  settings.minSize = options.minClusterSize;
  for (StringRef option : options.shapes)
    if (Error error =
            parseShapeOption(option).moveInto(settings.shapes.emplace_back()))
      return error;
  if (Error error = compilation.runThrough(Phase::Import))
    return error;
  if (!compilation.getSource())
    return refusal("--partition writes a GraphDef and so needs one, but '" +
                   options.model + "' is MLIR; name the original model");
  settings.quantizedNodes = findQuantizedNodes(*compilation.getSource());
  FailureOr<Partition> partition = Partition::of(
      compilation.getModule(), compilation.getSelection(), settings);
  if (failed(partition))
    return refusal("");
  return std::move(*partition);
}

Expected<PartitionedModel> PartitionedModel::of(Compilation &compilation,
                                                const Options &options) {
  PartitionedModel parts;
  if (Error error = split(compilation, options).moveInto(parts.partition))
    return error;
  SymbolTable symbols(compilation.getModule());
  for (const Part &part : parts.partition.parts) {
    parts.modules.push_back(parts.partition.extract(part, symbols));
    if (Error error = compilation.runPhases(*parts.modules.back(), Phase::Graph,
                                            lastPhase))
      return error;
  }
  return parts;
}

/// The nodes outside of the parts, by how many parts must run before them.
static std::vector<SmallVector<graph::NodeOp>>
findGaps(const Partition &partition) {
  DenseMap<Operation *, size_t> partsBefore;
  for (auto [index, part] : llvm::enumerate(partition.parts))
    for (graph::NodeOp node : part.nodes)
      partsBefore[node] = index + 1;
  std::vector<SmallVector<graph::NodeOp>> gaps(partition.parts.size() + 1);
  graph::FuncOp entry = partition.entry;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    if (!partition.outside.contains(node))
      continue;
    size_t count = 0;
    for (Value operand : node->getOperands())
      count = std::max(count, partsBefore.lookup(operand.getDefiningOp()));
    partsBefore[node] = count;
    gaps[count].push_back(node);
  }
  return gaps;
}

static void addUncompiled(graph::NodeOp node, DenseMap<Value, Writers> &writers,
                          Estimate &estimate) {
  unsigned number = estimate.kernels.size();
  KernelCost &row = estimate.kernels.emplace_back();
  row.cluster.reset();
  row.description = ("uncompiled " + node.getOp()).str();
  row.nodes.emplace_back(getNodeName(node.getLoc()));
  row.calls = 1;
  row.isInaccurate = true;
  for (Value input : node.getInputs())
    row.inputs.append(writers.lookup(input));
  for (OpResult output : node.getOutputs())
    writers[output] = {Source{number, output.getResultNumber()}};
}

Expected<Estimate> PartitionedModel::estimate(const Options &options) const {
  Estimate whole;
  DenseMap<Value, Writers> writers;
  for (auto [index, gap] : llvm::enumerate(findGaps(partition))) {
    for (graph::NodeOp node : gap)
      addUncompiled(node, writers, whole);
    if (index == modules.size())
      break;
    Expected<Estimate> cluster =
        cost::estimate(*modules[index], *options.device, options.threads);
    if (!cluster)
      return cluster.takeError();
    const Part &part = partition.parts[index];
    auto feeds = llvm::map_to_vector(part.inputs, [&](const Part::Port &port) {
      return writers.lookup(port.tensor);
    });
    std::vector<Writers> results = whole.append(std::move(*cluster), feeds);
    for (auto [port, result] : llvm::zip_equal(part.outputs, results))
      writers[port.tensor] = result;
  }
  whole.findCriticalPath();
  if (size_t count = partition.outside.size())
    whole.guesses.push_back(
        count == 1 ? "1 node is not compiled; its time is not counted"
                   : std::to_string(count) +
                         " nodes are not compiled; their time is not counted");
  return whole;
}
