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
#include "xlac/Formats/GivenShape.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Passes/Graph/TableUses.h"
#include "xlac/Support/Location.h"

#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "cluster"

using namespace mlir;
using namespace xlac;

namespace {
/// What an option says of a tensor that nothing else describes.
struct GivenTensor {
  GivenShape description;
  Value tensor;
};
} // namespace

static void recordFeeds(graph::FuncOp entry, Findings &findings) {
  core::FeedSizes declared = core::FeedSizes::of(entry);
  findings.sizes = declared.sizes;
  for (auto [slot, feed, attr] : llvm::enumerate(
           entry.getBody()->getArguments(), entry.getFeedTypesAttr())) {
    auto type = dyn_cast<ShapedType>(cast<TypeAttr>(attr).getValue());
    if (!type)
      continue;
    if (std::optional<DType> element = toDType(type.getElementType()))
      findings.types[feed] = *element;
    if (!type.hasRank())
      continue;
    Shape &shape = findings.shapes[feed];
    for (auto [axis, size] : llvm::enumerate(type.getShape())) {
      int64_t number = declared.lookup(slot, axis);
      shape.push_back(number == core::fixedAxis ? std::max(size, unknownSize)
                                                : encodeSize(number));
    }
  }
}

/// Only a name makes two ranges one size: those of tensors inside a graph
/// mostly depend on different data.
static int64_t addSize(const GivenSize &given, MLIRContext *context,
                       SmallVectorImpl<core::SizeAttr> &sizes) {
  const SizeRange &range = given.range;
  if (given.isFixed)
    return range.most;
  int64_t number = std::distance(
      sizes.begin(), llvm::find_if(sizes, [&](auto size) {
        return !range.name.empty() && size.getName() == range.name;
      }));
  if (number == std::ssize(sizes))
    sizes.push_back(
        core::SizeAttr::get(context, range.name, range.least, range.most));
  return encodeSize(number);
}

static FailureOr<std::vector<GivenTensor>>
recordShapes(graph::FuncOp entry, const PartitionOptions &options,
             Findings &findings) {
  DenseMap<StringRef, graph::NodeOp> nodes;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    nodes[getNodeName(node.getLoc())] = node;
  std::vector<GivenTensor> tensors;
  for (StringRef option : options.shapes) {
    GivenShape given;
    if (Error error =
            GivenShape::parseOption(option, options.sizes).moveInto(given))
      return emitError(entry.getLoc(), toString(std::move(error)));
    StringRef text = option.split('=').first;
    TensorName name = TensorName::parse(text);
    graph::NodeOp node = nodes.lookup(name.node);
    if (!node || name.output >= node.getOutputs().size())
      return emitError(entry.getLoc())
             << "--shape: no tensor '" << text
             << "' is computed between the feeds and the fetches; the shape of "
                "an input is given with --feed";
    Value tensor = node.getOutputs()[name.output];
    if (given.sizes) {
      findings.given.insert(tensor);
      findings.shapes[tensor] =
          llvm::map_to_vector<4>(*given.sizes, [&](const GivenSize &size) {
            return addSize(size, entry.getContext(), findings.sizes);
          });
    }
    if (given.type)
      findings.types[tensor] = *given.type;
    tensors.push_back({std::move(given), tensor});
  }
  return tensors;
}

static LogicalResult checkGiven(const GivenShape &given, Value tensor,
                                const TrialLegalization &trial) {
  auto allows = [](const GivenSize &size, int64_t length) {
    return size.range.least <= length && length <= size.range.most;
  };
  RankedTensorType type = trial.getType(tensor);
  if (!type || ((!given.sizes ||
                 std::ranges::equal(*given.sizes, type.getShape(), allows)) &&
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
    bool lacksType = shape != findings.shapes.end() &&
                     !llvm::is_contained(shape->second, unknownSize);
    emitRemark(tensor.getLoc())
        << "what reads it stays in TensorFlow, as its "
        << (lacksType ? "type" : "shape")
        << " is unknown; if that is fixed, add "
        << (isa<BlockArgument>(tensor) ? "--feed " : "--shape ")
        << graph::getTensorName(tensor)
        << (lacksType ? "=TYPE"
                      : "=SHAPE, and if a size varies, write a range such as "
                        "0..256 for it there");
  }
}

static void recordInterfaces(TrialLegalization &trial, ClusterPlan &plan) {
  for (const ClusterPlan::Group &group : plan.groups) {
    for (Value tensor :
         llvm::concat<const Value>(group.inputs, group.outputs)) {
      if (RankedTensorType type = trial.getType(tensor)) {
        plan.types[tensor] = type;
        plan.axes[tensor] = trial.getAxes(tensor);
      }
    }
    for (Value input : group.inputs) {
      if (ElementsAttr value = trial.getKnownValue(input))
        plan.values[input] = value;
      else if (auto ranges = trial.getKnownRanges(input))
        plan.ranges[input] = *ranges;
    }
  }
  plan.sizes = llvm::to_vector(trial.getSizes());
}

/// A partition does not load tables, since `xlac/init` fills them.
static void excludeTables(graph::FuncOp entry, Findings &findings) {
  Culprits users(entry->getParentOfType<ModuleOp>(), isTableOp);
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (users.find(node))
      findings.excluded.try_emplace(
          node, "a partition leaves lookup tables to TensorFlow");
}

FailureOr<ClusterPlan>
xlac::findCompilableClusters(graph::FuncOp entry,
                             const PartitionOptions &options) {
  Findings findings;
  recordFeeds(entry, findings);
  excludeTables(entry, findings);
  FailureOr<std::vector<GivenTensor>> givenTensors =
      recordShapes(entry, options, findings);
  if (failed(givenTensors))
    return failure();
  findings.hasRanges = !findings.sizes.empty();
  auto bounds = core::SizeBounds::of(entry->getParentOp());
  findings.hasBounds = bounds.all || !bounds.byNode.empty();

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
