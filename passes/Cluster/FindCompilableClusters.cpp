//===- FindCompilableClusters.cpp - Clusters that all legalize ------------===//
//
// A node that leaves a cluster makes new boundaries, which may drive out
// others. So finding clusters and trying to legalize them alternate, until a
// trial excludes no more nodes.
//
//===----------------------------------------------------------------------===//

#include "FindClusters.h"
#include "TrialLegalization.h"
#include "xlac/Dialect/Graph/Clusters.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Location.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "cluster"

using namespace mlir;
using namespace xlac;

namespace {
/// What an option says of a tensor that nothing else describes.
struct GivenTensor {
  Feed description;
  Value tensor;
};
} // namespace

static void recordFeeds(graph::FuncOp entry, Findings &findings) {
  for (auto [feed, attr] : llvm::zip_equal(entry.getBody()->getArguments(),
                                           entry.getFeedTypesAttr())) {
    auto type = dyn_cast<ShapedType>(cast<TypeAttr>(attr).getValue());
    if (!type)
      continue;
    if (std::optional<DType> element = toDType(type.getElementType()))
      findings.types[feed] = *element;
    if (type.hasRank())
      findings.shapes[feed] =
          llvm::map_to_vector<4>(type.getShape(), [](int64_t size) {
            return std::max<int64_t>(size, -1);
          });
  }
}

/// `options` are as xlac's `--shape`.
static FailureOr<std::vector<GivenTensor>>
recordShapes(graph::FuncOp entry, ArrayRef<std::string> options,
             Findings &findings) {
  DenseMap<StringRef, graph::NodeOp> nodes;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    nodes[getNodeName(node.getLoc())] = node;
  std::vector<GivenTensor> tensors;
  for (StringRef option : options) {
    Feed given;
    if (Error error = parseShapeOption(option).moveInto(given))
      return emitError(entry.getLoc(), toString(std::move(error)));
    TensorName name = TensorName::parse(given.name);
    graph::NodeOp node = nodes.lookup(name.node);
    if (!node || name.output >= node.getOutputs().size())
      return emitError(entry.getLoc())
             << "--shape: no tensor '" << given.name
             << "' is computed between the feeds and the fetches; the shape of "
                "an input is given with --feed";
    Value tensor = node.getOutputs()[name.output];
    if (given.shape)
      findings.shapes[tensor] = *given.shape;
    if (given.type)
      findings.types[tensor] = *given.type;
    tensors.push_back({std::move(given), tensor});
  }
  return tensors;
}

static LogicalResult checkGiven(const Feed &given, Value tensor,
                                const TrialLegalization &trial) {
  RankedTensorType type = trial.getType(tensor);
  if (!type || ((!given.shape || type.getShape() == ArrayRef(*given.shape)) &&
                (!given.type || given.type == getDType(type))))
    return success();
  return emitError(tensor.getLoc())
         << "--shape contradicts the graph, which makes it "
         << formatType(getDType(type), type.getShape()) << "; drop the option";
}

static void suggestShapes(const Findings &findings) {
  constexpr size_t limit = 5;
  for (Value tensor : findings.unknown.getArrayRef().take_front(limit)) {
    auto shape = findings.shapes.find(tensor);
    bool lacksType =
        shape != findings.shapes.end() &&
        llvm::all_of(shape->second, [](int64_t size) { return size >= 0; });
    emitRemark(tensor.getLoc())
        << "what reads it stays in TensorFlow, as its "
        << (lacksType ? "type" : "shape")
        << " is unknown; if that is fixed, add "
        << (isa<BlockArgument>(tensor) ? "--feed " : "--shape ")
        << graph::getTensorName(tensor) << (lacksType ? "=TYPE" : "=SHAPE");
  }
}

static void recordInterfaces(TrialLegalization &trial, ClusterPlan &plan) {
  for (const ClusterPlan::Group &group : plan.groups) {
    for (Value tensor : llvm::concat<const Value>(group.inputs, group.outputs))
      if (RankedTensorType type = trial.getType(tensor))
        plan.types[tensor] = type;
    for (Value input : group.inputs)
      if (ElementsAttr value = trial.getKnownValue(input))
        plan.values[input] = value;
  }
}

FailureOr<ClusterPlan>
xlac::findCompilableClusters(graph::FuncOp entry,
                             const PartitionOptions &options) {
  Findings findings;
  recordFeeds(entry, findings);
  FailureOr<std::vector<GivenTensor>> givenTensors =
      recordShapes(entry, options.shapes, findings);
  if (failed(givenTensors))
    return failure();

  while (true) {
    FailureOr<ClusterPlan> plan =
        findClusters(entry, options.minSize, findings.excluded);
    if (failed(plan))
      return failure();
    size_t excludedBefore = findings.excluded.size();
    TrialLegalization trial(entry, *plan, options, findings);
    trial.run();
    LDBG() << "a trial of " << plan->groups.size() << " cluster(s) excludes "
           << findings.excluded.size() - excludedBefore << " more node(s)";
    for (const auto &[description, tensor] : *givenTensors)
      if (failed(checkGiven(description, tensor, trial)))
        return failure();
    if (findings.excluded.size() > excludedBefore)
      continue;

    suggestShapes(findings);
    recordInterfaces(trial, *plan);
    return plan;
  }
}
