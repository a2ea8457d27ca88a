//===- Remainder.cpp - The graph around compiled parts --------------------===//
//
// A remaining node is a copy of its NodeDef with new inputs, so it keeps all
// that the graph dialect has no place for.
//
//===----------------------------------------------------------------------===//

#include "xlac/TensorFlow/Remainder.h"

#include "InitNode.h"
#include "Proto/Protos.h"
#include "Proto/Tensors.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Support/Constants.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace xlac;

namespace {
class RemainderBuilder {
public:
  RemainderBuilder(const proto::GraphDef &source, graph::FuncOp entry,
                   ArrayRef<Part> parts,
                   const DenseSet<Operation *> &constants);

  Expected<proto::GraphDef> build(const Loading &loading, StringRef launchOp);

private:
  void chooseNodes();
  std::string getInput(Value value) const;
  void connect(proto::NodeDef &node, ValueRange inputs, ValueRange after) const;
  void addFeeds();
  void addValue(graph::NodeOp node);
  void addOriginal(graph::NodeOp node);
  void addLaunch(size_t index, StringRef op);
  void addFetches();

  const proto::GraphDef &source;
  graph::FuncOp entry;
  ArrayRef<Part> parts;
  const DenseSet<Operation *> &constants;
  DenseMap<StringRef, const proto::NodeDef *> originals;
  /// The number of each compiled node's part, and of each tensor among the
  /// outputs of its part.
  DenseMap<Operation *, size_t> partOf;
  DenseMap<Value, size_t> slots;
  /// The nodes that remain, each with its name.
  DenseMap<Operation *, std::string> names;
  proto::GraphDef result;
  SmallVector<FirstValue> firstValues;
};
} // namespace

std::string xlac::getTensorName(Value tensor) {
  auto output = dyn_cast<OpResult>(tensor);
  return (getNodeName(tensor.getLoc()) + ":" +
          Twine(output ? output.getResultNumber() : 0))
      .str();
}

llvm::StringSet<> xlac::findQuantizedNodes(const proto::GraphDef &source) {
  llvm::StringSet<> found;
  for (const proto::NodeDef &node : source.node())
    for (const auto &entry : node.attr())
      if (isQuantized(entry.value().type()) ||
          llvm::any_of(entry.value().list().type(), isQuantized))
        found.insert(node.name());
  return found;
}

static std::string getLaunchName(size_t index) {
  return (addedScope + "part_" + Twine(index)).str();
}

static void setShape(proto::TensorShapeProto &shape, ArrayRef<int64_t> sizes) {
  for (int64_t size : sizes)
    shape.add_dim()->set_size(size);
}

RemainderBuilder::RemainderBuilder(const proto::GraphDef &source,
                                   graph::FuncOp entry, ArrayRef<Part> parts,
                                   const DenseSet<Operation *> &constants)
    : source(source), entry(entry), parts(parts), constants(constants) {
  for (const proto::NodeDef &node : source.node())
    originals[node.name()] = &node;
  for (auto [index, part] : llvm::enumerate(parts)) {
    for (graph::NodeOp node : part.nodes)
      partOf[node] = index;
    for (auto [slot, output] : llvm::enumerate(part.outputs))
      slots[output.tensor] = slot;
  }
}

void RemainderBuilder::chooseNodes() {
  auto nodes = llvm::to_vector(entry.getOps<graph::NodeOp>());
  Operation *terminator = entry.getBody()->getTerminator();
  llvm::StringSet<> taken;
  for (Value feed : entry.getBody()->getArguments())
    taken.insert(getNodeName(feed.getLoc()));
  for (graph::NodeOp node : nodes)
    if (node->hasAttr(originalAttrName))
      taken.insert(getNodeName(node.getLoc()));

  for (graph::NodeOp node : llvm::reverse(nodes)) {
    bool isRead = llvm::any_of(node->getUses(), [&](OpOperand &use) {
      return use.getOwner() == terminator ||
             (use.get() != node.getControl() && names.contains(use.getOwner()));
    });
    if (partOf.contains(node) || (constants.contains(node) && !isRead))
      continue;
    // A constant that stands in for a node has its name, if that is gone.
    std::string name = getNodeName(node.getLoc()).str();
    if (!node->hasAttr(originalAttrName) && !taken.insert(name).second)
      name = (addedScope + "value_" + Twine(names.size())).str();
    names[node] = std::move(name);
  }
}

std::string RemainderBuilder::getInput(Value value) const {
  auto output = dyn_cast<OpResult>(value);
  if (!output)
    return getNodeName(value.getLoc()).str();
  auto part = partOf.find(output.getOwner());
  bool isCompiled = part != partOf.end();
  std::string name =
      isCompiled ? getLaunchName(part->second) : names.at(output.getOwner());
  if (isa<graph::ControlType>(value.getType()))
    return "^" + name;
  size_t index = isCompiled ? slots.at(value) : output.getResultNumber();
  return index == 0 ? name : name + ":" + std::to_string(index);
}

void RemainderBuilder::connect(proto::NodeDef &node, ValueRange inputs,
                               ValueRange after) const {
  node.clear_input();
  for (Value input : inputs)
    node.add_input(getInput(input));
  llvm::StringSet<> edges;
  for (Value edge : after)
    if (!constants.contains(edge.getDefiningOp()))
      if (std::string name = getInput(edge); edges.insert(name).second)
        node.add_input(name);
}

void RemainderBuilder::addFeeds() {
  DenseSet<StringRef> seen;
  for (auto [feed, type] :
       llvm::zip_equal(entry.getBody()->getArguments(),
                       entry.getFeedTypesAttr().getAsValueRange<TypeAttr>())) {
    StringRef name = getNodeName(feed.getLoc());
    if (!seen.insert(name).second)
      continue;
    const proto::NodeDef &original = *originals.at(name);
    if (hasTrait(original.op(), Trait::Placeholder))
      copyNode(result, original).clear_input();
    else
      addAttr(addNode(result, name, "Placeholder"), "dtype")
          .set_type(
              toDataType(*toDType(cast<ShapedType>(type).getElementType())));
  }
}

static Tensor getElements(ElementsAttr value) {
  auto strings = dyn_cast<DenseStringElementsAttr>(value);
  if (!strings)
    return toTensor(value);
  Tensor tensor = Tensor::allocate(DType::String, strings.getType().getShape());
  llvm::copy(strings.getValues<StringRef>(),
             tensor.getMutableElements<StringRef>().begin());
  return tensor;
}

/// For the first value of a variable, or for `--const`.
void RemainderBuilder::addValue(graph::NodeOp node) {
  const proto::AttrValue *stated =
      findAttr(*originals.at(getNodeName(node.getLoc())), "dtype");
  addConstant(result, names.at(node),
              getElements(node.getAttrs().getAs<ElementsAttr>("value")),
              stated ? stated->type() : proto::DT_INVALID);
}

void RemainderBuilder::addOriginal(graph::NodeOp node) {
  proto::NodeDef &copy = copyNode(result, *originals.at(names.at(node)));
  if (!hasTrait(node, Trait::ResourceVariable | Trait::ReferenceVariable))
    return connect(copy, node.getInputs(), node.getAfter());
  connect(copy, {}, node.getAfter());
  firstValues.push_back({copy.name(), getInput(node.getInputs().front())});
}

void RemainderBuilder::addLaunch(size_t index, StringRef op) {
  const Part &part = parts[index];
  SmallVector<Value> inputs, after;
  for (graph::NodeOp node : part.nodes)
    for (Value edge : node.getAfter())
      if (partOf.lookup_or(edge.getDefiningOp(), parts.size()) != index)
        after.push_back(edge);

  proto::NodeDef &launch = addNode(result, getLaunchName(index), op);
  addAttr(launch, "part").set_i(index);
  proto::AttrValue::ListValue *types = addAttr(launch, "Tin").mutable_list();
  for (auto [tensor, type] : part.inputs) {
    inputs.push_back(tensor);
    types->add_type(toDataType(getDType(type)));
  }
  types = addAttr(launch, "Tout").mutable_list();
  auto *shapes = addAttr(launch, "_output_shapes").mutable_list();
  for (auto [tensor, type] : part.outputs) {
    types->add_type(toDataType(getDType(type)));
    setShape(*shapes->add_shape(), type.getShape());
  }
  connect(launch, inputs, after);
}

/// A compiled node that is fetched leaves a node with its name.
void RemainderBuilder::addFetches() {
  llvm::MapVector<Operation *, unsigned> outputCounts;
  for (Value fetch : entry.getBody()->getTerminator()->getOperands()) {
    if (!partOf.contains(fetch.getDefiningOp()))
      continue;
    unsigned &count = outputCounts[fetch.getDefiningOp()];
    if (isa<graph::TensorType>(fetch.getType()))
      count = std::max(count, cast<OpResult>(fetch).getResultNumber() + 1);
  }
  for (auto [node, count] : outputCounts) {
    proto::NodeDef &alias =
        addNode(result, getNodeName(node->getLoc()), "NoOp");
    if (count == 0) {
      connect(alias, {}, node->getResults().back());
      continue;
    }
    ValueRange outputs = node->getResults().take_front(count);
    connect(alias, outputs, {});
    alias.set_op(count == 1 ? "Identity" : "IdentityN");
    proto::AttrValue &types = addAttr(alias, "T");
    for (Value output : outputs) {
      proto::DataType type = toDataType(
          getDType(parts[partOf.at(node)].outputs[slots.at(output)].type));
      if (count == 1)
        types.set_type(type);
      else
        types.mutable_list()->add_type(type);
    }
  }
}

Expected<proto::GraphDef> RemainderBuilder::build(const Loading &loading,
                                                  StringRef launchOp) {
  chooseNodes();
  addFeeds();
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    if (!names.contains(node))
      continue;
    if (node->hasAttr(originalAttrName))
      addOriginal(node);
    else
      addValue(node);
  }
  for (size_t index : llvm::seq(parts.size()))
    addLaunch(index, launchOp);
  addFetches();
  *result.mutable_library() = source.library();
  if (Error error =
          addInitNode(result, source, firstValues, loading, entry.getContext()))
    return std::move(error);
  *result.mutable_versions() = source.versions();
  return std::move(result);
}

Error xlac::writeRemainder(const proto::GraphDef &source, graph::FuncOp entry,
                           ArrayRef<Part> parts,
                           const DenseSet<Operation *> &constants,
                           const Loading &loading, StringRef launchOp,
                           llvm::raw_ostream &os) {
  for (const proto::NodeDef &node : source.node())
    if (StringRef(node.name()).starts_with(addedScope))
      return refusal("the node '" + node.name() + "' is in the scope '" +
                     addedScope +
                     "', which --partition needs; partition the original "
                     "model, or rename the node");
  Expected<proto::GraphDef> graph =
      RemainderBuilder(source, entry, parts, constants)
          .build(loading, launchOp);
  if (!graph)
    return graph.takeError();
  if (graph->ByteSizeLong() > INT_MAX)
    return refusal("the remaining graph, with its variables, is larger than "
                   "the 2 GB that a GraphDef can hold");
  os << graph->SerializeAsString();
  return Error::success();
}
