//===- InitNode.cpp - What the remaining graph runs once ------------------===//

#include "InitNode.h"

#include "Proto/Loader.h"
#include "Proto/Protos.h"
#include "Proto/Tensors.h"
#include "TableUses.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FileSystem.h"

using namespace mlir;
using namespace xlac;

using NodeSet = llvm::SetVector<const proto::NodeDef *>;

namespace {
class InitBuilder {
public:
  InitBuilder(proto::GraphDef &result, const proto::GraphDef &source,
              const Loading &loading, MLIRContext *context);

  Error build(ArrayRef<FirstValue> firstValues);

private:
  SmallVector<StringRef> getDataSources(const proto::NodeDef &node) const;
  proto::NodeDef &addStep(StringRef op);
  void assign(const proto::NodeDef &variable, StringRef tensor);
  Expected<std::string> addSaved(const proto::NodeDef &node,
                                 const SavedTensor &saved);
  Expected<bool> restoreTable(const proto::NodeDef &table);
  Error checkEmpty(const proto::NodeDef &table);
  void addSources(NodeSet &nodes, bool stopsAtRemaining) const;
  NodeSet findFillers(const DenseSet<StringRef> &restored);
  Error copyFillers(NodeSet nodes);
  Error noteAssets();
  Location getLoc(const proto::NodeDef &node) const {
    return NameLoc::get(StringAttr::get(context, node.name()));
  }

  proto::GraphDef &result;
  const proto::GraphDef &source;
  const Loading &loading;
  MLIRContext *context;
  DenseMap<StringRef, const proto::NodeDef *> originals;
  /// The nodes that `result` has to begin with.
  llvm::MapVector<StringRef, const proto::NodeDef *> remaining;
  /// Those of them that another node, or the init op, may change.
  DenseSet<StringRef> changed;
  std::optional<Checkpoint> checkpoint;
  /// Waits for each step that sets a variable or a saved table.
  proto::NodeDef restore;
};
} // namespace

bool xlac::isQuantized(int type) {
  return StringRef(proto::DataType_Name(static_cast<proto::DataType>(type)))
      .starts_with("DT_Q");
}

proto::NodeDef &xlac::addConstant(proto::GraphDef &graph, const Twine &name,
                                  const Tensor &value, proto::DataType stated) {
  proto::DataType type =
      isQuantized(stated) ? stated : toDataType(value.getDType());
  proto::NodeDef &constant = addNode(graph, name, "Const");
  addAttr(constant, "dtype").set_type(type);
  proto::TensorProto &tensor = *addAttr(constant, "value").mutable_tensor();
  tensor.set_dtype(type);
  proto::TensorShapeProto &shape = *tensor.mutable_tensor_shape();
  for (int64_t size : value.getShape())
    shape.add_dim()->set_size(size);
  if (isString(value.getDType()))
    for (StringRef text : value.getElements<StringRef>())
      tensor.add_string_val(text.str());
  else
    tensor.set_tensor_content(value.getBytes().data(), value.getByteSize());
  return constant;
}

static bool isVariable(const proto::NodeDef &node) {
  return hasTrait(node.op(),
                  Trait::ResourceVariable | Trait::ReferenceVariable);
}

static bool isTable(const proto::NodeDef &node) {
  return hasTrait(node.op(), Trait::Table);
}

/// A table, or the like of a custom op, such as a tokenizer.
static bool isResource(const proto::NodeDef &node) {
  return isTable(node) || (!isVariable(node) && findAttr(node, "shared_name"));
}

static bool isIdentity(const proto::NodeDef &node) {
  return hasTrait(node.op(), Trait::CopiesInputs);
}

/// The names of the nodes whose outputs `node` takes, looking through Identity.
/// A node that is one itself takes none.
SmallVector<StringRef>
InitBuilder::getDataSources(const proto::NodeDef &node) const {
  // Each opened call makes two, and a malformed graph may have a cycle.
  constexpr int maxIdentities = 128;
  SmallVector<StringRef> names;
  for (const std::string &input : node.input()) {
    TensorName name = TensorName::parse(input);
    if (name.isControl || isIdentity(node))
      continue;
    for (int step = 0; step < maxIdentities; ++step) {
      const proto::NodeDef *from = originals.lookup(name.node);
      if (!from || !isIdentity(*from) ||
          std::cmp_greater_equal(name.output, from->input_size()))
        break;
      name = TensorName::parse(from->input(static_cast<int>(name.output)));
    }
    names.push_back(name.node);
  }
  return names;
}

static proto::DataType getTypeAttr(const proto::NodeDef &node, StringRef key) {
  const proto::AttrValue *attr = findAttr(node, key);
  return attr ? attr->type() : proto::DT_INVALID;
}

InitBuilder::InitBuilder(proto::GraphDef &result, const proto::GraphDef &source,
                         const Loading &loading, MLIRContext *context)
    : result(result), source(source), loading(loading), context(context),
      changed(findChangedTables(result)) {
  for (const proto::NodeDef &node : source.node())
    originals[node.name()] = &node;
  for (const proto::NodeDef &node : result.node())
    remaining[node.name()] = &node;
  restore.set_name((addedScope + "restore").str());
  restore.set_op("NoOp");
}

proto::NodeDef &InitBuilder::addStep(StringRef op) {
  proto::NodeDef &step =
      addNode(result, addedScope + "assign_" + Twine(restore.input_size()), op);
  restore.add_input("^" + step.name());
  return step;
}

void InitBuilder::assign(const proto::NodeDef &variable, StringRef tensor) {
  bool isHandle = hasTrait(variable.op(), Trait::ResourceVariable);
  proto::NodeDef &step = addStep(isHandle ? "AssignVariableOp" : "Assign");
  step.add_input(variable.name());
  step.add_input(tensor.str());
  if (const proto::AttrValue *type = findAttr(variable, "dtype"))
    addAttr(step, isHandle ? "dtype" : "T") = *type;
  if (!isHandle)
    addAttr(step, "validate_shape").set_b(false);
}

/// Adds a constant for `node` from the checkpoint, and returns its name.
Expected<std::string> InitBuilder::addSaved(const proto::NodeDef &node,
                                            const SavedTensor &saved) {
  auto refuse = [&](const Twine &problem) {
    return refusal("node '" + node.name() + "': " + problem);
  };
  if (!checkpoint)
    if (Error error = Checkpoint::open(loading.checkpoint).moveInto(checkpoint))
      return refuse(toString(std::move(error)));
  if (!checkpoint->contains(saved.key))
    return refuse(checkpoint->describeLack(saved.key));
  Expected<Tensor> value = checkpoint->read(saved.key, saved.slice);
  if (!value)
    return refuse(toString(value.takeError()));
  return addConstant(result, addedScope + "saved_" + Twine(result.node_size()),
                     *value, getTypeAttr(node, "dtype"))
      .name();
}

/// Returns whether the checkpoint is meant to hold the table.
Expected<bool> InitBuilder::restoreTable(const proto::NodeDef &table) {
  if (loading.checkpoint.empty())
    return false;
  SmallVector<SavedTensor, 2> tensors = loading.restores.lookup(table.name());
  // A saver calls them so, if the graph has lost it.
  std::string keys = table.name() + "-keys", values = table.name() + "-values";
  if (tensors.size() != 2) {
    if (!checkpoint &&
        llvm::errorToBool(
            Checkpoint::open(loading.checkpoint).moveInto(checkpoint)))
      return false;
    if (!checkpoint->contains(keys))
      return false;
    tensors = {{keys, {}}, {values, {}}};
  }
  proto::NodeDef &step =
      addStep(StringRef(table.op()).ends_with("V2") ? "LookupTableImportV2"
                                                    : "LookupTableImport");
  step.add_input(table.name());
  for (auto [saved, stated, typeKey] :
       {std::tuple(tensors[0], "key_dtype", "Tin"),
        std::tuple(tensors[1], "value_dtype", "Tout")}) {
    Expected<std::string> constant = addSaved(table, saved);
    if (!constant)
      return constant.takeError();
    // A dense table saves its keys as a matrix, which the kernel of the import
    // takes but its shape function does not. So the shape is hidden.
    proto::NodeDef &hidden =
        addNode(result, *constant + "/any_shape", "PlaceholderWithDefault");
    hidden.add_input(*constant);
    addAttr(hidden, "dtype").set_type(getTypeAttr(table, stated));
    addAttr(hidden, "shape").mutable_shape()->set_unknown_rank(true);
    step.add_input(hidden.name());
    addAttr(step, typeKey).set_type(getTypeAttr(table, stated));
  }
  return true;
}

/// A mutable table that stays empty would quietly give its default for all
/// keys.
Error InitBuilder::checkEmpty(const proto::NodeDef &table) {
  if (loading.initializesVariables ||
      !hasTrait(table.op(), Trait::MutableTable))
    return Error::success();
  if (!changed.contains(table.name()))
    return refusal("the table '" + table.name() +
                   "' is only read and has no saved contents, so it would stay "
                   "empty; give a checkpoint that holds it with --checkpoint "
                   "PREFIX, or add --initialize-variables to leave it empty");
  if (loading.restores.contains(table.name()))
    emitWarning(getLoc(table), "the graph restores this table, but without "
                               "--checkpoint PREFIX it starts empty");
  return Error::success();
}

/// Adds the nodes of the source on which `nodes` depend.
void InitBuilder::addSources(NodeSet &nodes, bool stopsAtRemaining) const {
  for (size_t next = 0; next < nodes.size(); ++next)
    for (const std::string &input : nodes[next]->input())
      if (StringRef name = TensorName::parse(input).node;
          originals.contains(name) &&
          !(stopsAtRemaining && remaining.contains(name)))
        nodes.insert(originals.at(name));
}

/// The nodes that fill the remaining resources. No fetch needs them, so pruning
/// has dropped them.
NodeSet InitBuilder::findFillers(const DenseSet<StringRef> &restored) {
  NodeSet initNodes, fillers;
  if (const proto::NodeDef *initOp = originals.lookup(loading.initOp))
    initNodes.insert(initOp);
  addSources(initNodes, /*stopsAtRemaining=*/false);
  DenseSet<StringRef> filled = restored;
  for (const proto::NodeDef *node : initNodes) {
    if (hasTrait(node->op(), Trait::ReadsTable) ||
        remaining.contains(node->name()))
      continue;
    for (StringRef name : getDataSources(*node)) {
      const proto::NodeDef *resource = remaining.lookup(name);
      if (!resource || !isResource(*resource))
        continue;
      fillers.insert(node);
      filled.insert(name);
      changed.insert(name);
    }
  }

  // A GraphDef has no init op, but an immutable table has just one filler.
  for (const proto::NodeDef &node : source.node()) {
    if (!hasTrait(node.op(), Trait::FillsTable) || node.input().empty() ||
        remaining.contains(node.name()))
      continue;
    StringRef name = TensorName::parse(node.input(0)).node;
    if (const proto::NodeDef *table = remaining.lookup(name);
        table && hasTrait(table->op(), Trait::ImmutableTable) &&
        !filled.contains(name))
      fillers.insert(&node);
  }
  return fillers;
}

/// Copies `nodes` and what they need. Whatever of that uses a variable or a
/// table waits until those are restored.
Error InitBuilder::copyFillers(NodeSet nodes) {
  addSources(nodes, /*stopsAtRemaining=*/true);
  auto isState = [&](StringRef name) {
    const proto::NodeDef *node = originals.lookup(name);
    return node && (isVariable(*node) || isResource(*node));
  };
  for (const proto::NodeDef *node : nodes) {
    proto::NodeDef &copy = copyNode(result, *node);
    if (llvm::any_of(getDataSources(copy), isState))
      copy.add_input("^" + restore.name());
    auto saved = loading.restores.find(copy.name());
    if (saved == loading.restores.end() || loading.checkpoint.empty())
      continue;
    if (isTable(copy)) {
      if (Error error = restoreTable(copy).takeError())
        return error;
      continue;
    }
    Expected<std::string> value = addSaved(copy, saved->second.front());
    if (!value)
      return value.takeError();
    assign(copy, *value);
  }
  return Error::success();
}

Error InitBuilder::noteAssets() {
  for (const proto::NodeDef &node : result.node()) {
    const proto::AttrValue *value = findAttr(node, "value");
    if (!findAttr(node, assetAttrKey) || !value ||
        value->tensor().string_val().empty())
      continue;
    StringRef path = value->tensor().string_val(0);
    if (!llvm::sys::fs::exists(path))
      return refusal(
          "the model needs its asset '" + path +
          "', which is missing; copy or export the SavedModel again");
    emitRemark(getLoc(node)) << "the remaining graph reads '" << path
                             << "'; if the file moves, feed "
                             << "its path as '" << node.name()
                             << ":0' when you run " << initNodeName;
  }
  return Error::success();
}

Error InitBuilder::build(ArrayRef<FirstValue> firstValues) {
  for (const auto &[variable, tensor] : firstValues)
    assign(*remaining.lookup(variable), tensor);
  DenseSet<StringRef> restored;
  for (auto [name, node] : remaining) {
    if (!isTable(*node))
      continue;
    Expected<bool> isSaved = restoreTable(*node);
    if (!isSaved)
      return isSaved.takeError();
    if (*isSaved)
      restored.insert(name);
  }

  NodeSet fillers = findFillers(restored);
  for (auto [name, node] : remaining)
    if (isTable(*node) && !restored.contains(name))
      if (Error error = checkEmpty(*node))
        return error;
  if (Error error = copyFillers(fillers))
    return error;

  *result.add_node() = restore;
  proto::NodeDef &init = addNode(result, initNodeName, "NoOp");
  init.add_input("^" + restore.name());
  for (const proto::NodeDef *filler : fillers)
    init.add_input("^" + filler->name());
  return noteAssets();
}

Error xlac::addInitNode(proto::GraphDef &remainder,
                        const proto::GraphDef &source,
                        ArrayRef<FirstValue> firstValues,
                        const Loading &loading, MLIRContext *context) {
  return InitBuilder(remainder, source, loading, context).build(firstValues);
}
