//===- Partition.cpp - What compiles of a model ---------------------------===//

#include "xlac/Passes/Graph/Partition.h"

#include "../Graph/Partition/FoldFirstValues.h"
#include "../Graph/Variables/RestoreOps.h"
#include "TrialLegalization.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Passes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace xlac;

//===----------------------------------------------------------------------===//
// Preparing the graph
//===----------------------------------------------------------------------===//

/// TensorFlow may well run a function that the importer cannot read. Each gets
/// a body that no cluster takes.
static void blankUnreadableFunctions(ModuleOp module) {
  for (graph::FuncOp func : module.getOps<graph::FuncOp>()) {
    auto isSound = [](Operation *op) {
      return op->hasAttr(graph::defectAttrName) ? WalkResult::interrupt()
                                                : WalkResult::advance();
    };
    if (func.getSymName() == graph::entryName ||
        !func->walk(isSound).wasInterrupted())
      continue;
    func->removeAttr(graph::defectAttrName);
    func.getBody()->clear();
    auto builder = OpBuilder::atBlockEnd(func.getBody());
    graph::NodeOp node =
        createNode(builder, NameLoc::get(func.getSymNameAttr()), "(unreadable)",
                   {}, {}, 0);
    graph::ReturnOp::create(builder, func.getLoc(), ValueRange(),
                            node.getControl());
  }
}

static Loading findLoading(graph::FuncOp entry) {
  auto getText = [&](StringRef attrName) {
    auto text = entry->getAttrOfType<StringAttr>(attrName);
    return text ? text.str() : "";
  };
  Loading loading;
  loading.checkpoint = getText(checkpointAttrName);
  loading.initOp = getText(initOpAttrName);
  loading.initializesVariables = entry->hasAttr(initializeAttrName);
  for (const auto &[node, choices] : findRestores(entry))
    if (node && choices.front().isPlain())
      loading.restores[getNodeName(node->getLoc())] = choices.front().tensors;
  return loading;
}

/// The remaining graph cannot have both a node and a placeholder of one name.
static LogicalResult checkFeeds(graph::FuncOp entry) {
  DenseSet<Location> fed;
  for (Value feed : entry.getBody()->getArguments())
    fed.insert(feed.getLoc());
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (fed.contains(node.getLoc()))
      return emitError(node.getLoc(),
                       "it is fed, but the fetches also need it to run, which "
                       "--partition does not allow; feed its inputs instead");
  return success();
}

/// `node:2` keeps its name in the remaining graph only if `node:0` and `node:1`
/// are there too.
static void fetchEarlierOutputs(graph::FuncOp entry) {
  auto terminator = cast<graph::ReturnOp>(entry.getBody()->getTerminator());
  llvm::SetVector<Value> earlier;
  for (Value fetch : terminator.getValues())
    if (auto output = dyn_cast<OpResult>(fetch))
      earlier.insert_range(
          output.getOwner()->getResults().take_front(output.getResultNumber()));
  terminator.getValuesMutable().append(earlier.getArrayRef());
}

static void recordFeeds(graph::FuncOp entry, Findings &findings) {
  for (auto [feed, attr] : llvm::zip_equal(entry.getBody()->getArguments(),
                                           entry.getFeedTypesAttr())) {
    auto type = cast<ShapedType>(cast<TypeAttr>(attr).getValue());
    if (std::optional<DType> element = toDType(type.getElementType()))
      findings.types[feed] = *element;
    if (type.hasRank())
      findings.shapes[feed] =
          llvm::map_to_vector<4>(type.getShape(), [](int64_t size) {
            return std::max<int64_t>(size, -1);
          });
  }
}

/// Returns the tensor that each of `shapes` names.
static FailureOr<SmallVector<Value>>
recordShapes(graph::FuncOp entry, ArrayRef<Feed> shapes, Findings &findings) {
  DenseMap<StringRef, graph::NodeOp> nodes;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    nodes[getNodeName(node.getLoc())] = node;
  SmallVector<Value> tensors;
  for (const Feed &given : shapes) {
    TensorName name = TensorName::parse(given.name);
    graph::NodeOp node = nodes.lookup(name.node);
    if (!node || name.output >= node.getOutputs().size())
      return emitError(entry.getLoc())
             << "--shape: no tensor '" << given.name
             << "' is computed between the feeds and the fetches; the shape of "
                "an input is given with --feed";
    Value tensor = tensors.emplace_back(node.getOutputs()[name.output]);
    if (given.shape)
      findings.shapes[tensor] = *given.shape;
    if (given.type)
      findings.types[tensor] = *given.type;
  }
  return tensors;
}

//===----------------------------------------------------------------------===//
// Splitting it
//===----------------------------------------------------------------------===//

static LogicalResult checkGiven(const Feed &given, Value tensor,
                                const Trial &trial) {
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
        << getTensorName(tensor) << (lacksType ? "=TYPE" : "=SHAPE");
  }
}

static Part createPart(const Cluster &cluster, Trial &trial,
                       Partition &partition) {
  Part part;
  part.nodes = cluster.nodes;
  for (Value input : cluster.inputs) {
    part.inputs.push_back({input, trial.getType(input)});
    if (ElementsAttr value = trial.getKnownValue(input))
      partition.knownValues[input] = value;
  }
  for (Value output : cluster.outputs)
    part.outputs.push_back({output, trial.getType(output)});
  return part;
}

FailureOr<Partition> Partition::of(ModuleOp module, Selection selection,
                                   const PartitionOptions &options) {
  blankUnreadableFunctions(module);
  Partition partition;
  graph::FuncOp entry = partition.entry =
      module.lookupSymbol<graph::FuncOp>(graph::entryName);
  partition.loading = findLoading(entry);
  selection.isForPartition = true;
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  passes.addPass(createPrunePass(selection));
  passes.addPass(createResolveCallsPass());
  if (failed(passes.run(module)) || failed(checkFeeds(entry)) ||
      failed(settleVariables(entry)))
    return failure();
  fetchEarlierOutputs(entry);
  Findings findings;
  recordFeeds(entry, findings);
  FailureOr<SmallVector<Value>> givenTensors =
      recordShapes(entry, options.shapes, findings);
  if (failed(givenTensors))
    return failure();

  // A node that leaves a cluster makes new boundaries, which may drive out
  // others. Each round but the last excludes more.
  while (true) {
    FailureOr<Clustering> clustering =
        Clustering::of(entry, {options.minSize, findings.excluded});
    if (failed(clustering))
      return failure();
    size_t excludedBefore = findings.excluded.size();
    Trial trial(entry, *clustering, options.quantizedNodes, findings);
    trial.run();
    for (auto [given, tensor] : llvm::zip_equal(options.shapes, *givenTensors))
      if (failed(checkGiven(given, tensor, trial)))
        return failure();
    if (findings.excluded.size() > excludedBefore)
      continue;

    suggestShapes(findings);
    for (const Cluster &cluster : clustering->clusters)
      partition.parts.push_back(createPart(cluster, trial, partition));
    partition.outside = clustering->outside;
    partition.constants = clustering->constants;
    return partition;
  }
}

//===----------------------------------------------------------------------===//
// Extracting a part
//===----------------------------------------------------------------------===//

/// The nodes of `part` and the constants that they read, in dependency order.
static SmallVector<Operation *>
withConstants(const Part &part, const DenseSet<Operation *> &constants) {
  llvm::SetVector<Operation *, SmallVector<Operation *>> nodes(
      part.nodes.begin(), part.nodes.end());
  for (size_t next = 0; next < nodes.size(); ++next)
    for (Value input : cast<graph::NodeOp>(nodes[next]).getInputs())
      if (constants.contains(input.getDefiningOp()))
        nodes.insert(input.getDefiningOp());
  SmallVector<Operation *> sorted = nodes.takeVector();
  llvm::sort(sorted, std::mem_fn(&Operation::isBeforeInBlock));
  return sorted;
}

/// Adds the functions that `module` calls, and makes all weights its own.
static void complete(ModuleOp module, const SymbolTable &symbols) {
  DenseSet<StringAttr> copied;
  // The loop also reaches the functions that it appends.
  for (Operation &func : *module.getBody()) {
    for (auto node : cast<graph::FuncOp>(func).getOps<graph::NodeOp>()) {
      for (StringAttr callee : getFunctionAttributes(node))
        if (copied.insert(callee).second)
          module.push_back(symbols.lookup(callee)->clone());
      auto weights = node.getAttrs().getAs<DenseResourceElementsAttr>("value");
      if (!weights)
        continue;
      NamedAttrList attrs(node.getAttrs());
      attrs.set("value",
                toAttribute(module.getContext(), toTensor(weights).clone()));
      node.setAttrsAttr(attrs.getDictionary(module.getContext()));
    }
  }
}

OwningOpRef<ModuleOp> Partition::extract(const Part &part,
                                         const SymbolTable &symbols) const {
  OwningOpRef<ModuleOp> module = ModuleOp::create(entry->getLoc());
  module.get()->setAttrs(entry->getParentOp()->getAttrs());
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto getNames = [&](ArrayRef<Part::Port> ports) {
    return builder.getArrayAttr(
        llvm::map_to_vector(ports, [&](const Part::Port &port) -> Attribute {
          return builder.getStringAttr(getTensorName(port.tensor));
        }));
  };
  SmallVector<Type> types = llvm::map_to_vector(
      part.inputs, [](const Part::Port &port) -> Type { return port.type; });
  auto func = graph::FuncOp::create(
      builder, entry->getLoc(), builder.getStringAttr(graph::entryName),
      getNames(part.inputs), builder.getTypeArrayAttr(types),
      getNames(part.outputs));
  Block &body = func.getRegion().emplaceBlock();
  builder.setInsertionPointToEnd(&body);

  // A known input keeps its slot: the part must still wait for the launch that
  // checks the shapes behind it.
  IRMapping mapping;
  for (auto [tensor, type] : part.inputs) {
    mapping.map(tensor, body.addArgument(tensor.getType(), tensor.getLoc()));
    if (ElementsAttr value = knownValues.lookup(tensor))
      mapping.map(tensor, createConstant(builder, tensor.getLoc(), value));
  }
  for (Operation *node : withConstants(part, constants)) {
    auto copy = cast<graph::NodeOp>(builder.clone(*node, mapping));
    copy.getAfterMutable().assign(
        llvm::filter_to_vector(copy.getAfter(), [&](Value edge) {
          return edge.getParentBlock() == &body;
        }));
  }
  SmallVector<Value> results;
  for (const Part::Port &output : part.outputs)
    results.push_back(mapping.lookup(output.tensor));
  graph::ReturnOp::create(builder, entry->getLoc(), results, ValueRange());
  complete(*module, symbols);
  return module;
}
