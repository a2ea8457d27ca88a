//===- SavedValues.cpp - The variables' values in a checkpoint ------------===//

#include "SavedValues.h"

#include "../Utils/NodeValue.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

using namespace mlir;
using namespace xlac;

SavedValues::SavedValues(graph::FuncOp entry)
    : prefix(entry->getAttrOfType<StringAttr>(checkpointAttrName)),
      restores(findRestores(entry)) {
  for (ArrayRef<Restore> choices : llvm::make_second_range(restores))
    for (const Restore &restore : choices)
      for (const SavedTensor &saved : restore.tensors)
        if (saved.slice.empty())
          takenKeys.insert(saved.key);
}

Error SavedValues::open() {
  return checkpoint ? Error::success()
                    : Checkpoint::open(prefix).moveInto(checkpoint);
}

/// The keys under which a saver stores `variable` unless it is told otherwise.
static SmallVector<StringRef, 2> getOwnKeys(graph::NodeOp variable) {
  SmallVector<StringRef, 2> keys = {getNodeName(variable.getLoc())};
  if (auto shared = variable.getAttrs().getAs<StringAttr>("shared_name");
      shared && !shared.empty())
    keys.push_back(shared);
  return keys;
}

/// Of several savers, the one counts that fits the checkpoint, and then the one
/// that uses the variable's own name.
Expected<Restore> SavedValues::chooseRestore(graph::NodeOp variable,
                                             ArrayRef<Restore> choices) {
  auto getKey = [](const Restore &restore) {
    return restore.tensors.front().key;
  };
  auto known = llvm::filter_to_vector<1>(
      choices, [](const Restore &restore) { return !restore.obstacle; });
  auto present = llvm::filter_to_vector<1>(known, [&](const Restore &restore) {
    return checkpoint->contains(getKey(restore));
  });
  if (present.empty() && !known.empty())
    return refusal(checkpoint->describeLack(getKey(known.front())));
  if (present.empty()) {
    graph::NodeOp obstacle = choices.front().obstacle;
    return refusal("the graph restores it through the " + obstacle.getOp() +
                   " '" + getNodeName(obstacle.getLoc()) +
                   "', which xlac cannot follow; save the model again with a "
                   "plain saver, or give the value with --const " +
                   getNodeName(variable.getLoc()) + "=FILE.npy");
  }

  for (StringRef name : getOwnKeys(variable))
    for (const Restore &restore : present)
      if (getKey(restore) == name ||
          getKey(restore) == name.rsplit("/part_").first)
        return restore;
  for (const Restore &other : present)
    if (getKey(other) != getKey(present.front()))
      return refusal("one saver restores it from '" + getKey(present.front()) +
                     "' and another from '" + getKey(other) +
                     "'; compile the .meta file of the one that you mean, "
                     "which its export_meta_graph writes");
  return present.front();
}

Expected<std::optional<Restore>> SavedValues::find(graph::NodeOp variable) {
  if (Error error = open())
    return std::move(error);
  if (auto found = restores.find(variable); found != restores.end())
    return chooseRestore(variable, found->second);

  for (StringRef key : getOwnKeys(variable)) {
    if (!checkpoint->contains(key))
      if (Error error = checkpoint->findInObjectGraph(key).moveInto(key))
        return std::move(error);
    if (key.empty() || takenKeys.contains(key))
      continue;
    Restore restore;
    restore.tensors.push_back({key, {}});
    return restore;
  }
  return std::nullopt;
}

/// Nothing if not even the rank is declared.
static std::optional<ArrayRef<int64_t>>
getDeclaredShape(graph::NodeOp variable) {
  auto shape = variable.getAttrs().getAs<graph::ShapeAttr>("shape");
  // The oldest op could not tell a scalar from an unknown shape.
  if (!shape || !shape.getDims() ||
      (variable.getOp() == "Variable" && shape.getDims().empty()))
    return std::nullopt;
  return shape.getDims().asArrayRef();
}

/// Returns whether `value` has the type and shape that `variable` needs, once
/// it is reshaped as `restore` does.
static bool fit(graph::NodeOp variable, const Restore &restore, Tensor &value) {
  graph::NodeOp reader =
      restore.casts.empty() ? variable : restore.casts.back();
  if (auto declared = reader.getAttrs().getAs<TypeAttr>(
          restore.casts.empty() ? "dtype" : "SrcT"))
    if (auto type = toDType(declared.getValue());
        type && type != value.getDType())
      return false;
  std::optional<ArrayRef<int64_t>> shape = getDeclaredShape(variable);
  if (restore.isReshaped) {
    if (!shape || llvm::errorToBool(checkShape(*shape)) ||
        getNumElements(*shape) != value.getNumElements())
      return false;
    value = value.reshape(*shape);
  }
  return !shape || llvm::equal(*shape, value.getShape(),
                               [](int64_t declared, int64_t size) {
                                 return declared < 0 || declared == size;
                               });
}

std::string SavedValues::explainLack(graph::NodeOp variable) const {
  if (!prefix && restores.contains(variable))
    return "the graph restores this variable, but without --checkpoint PREFIX "
           "it starts from its initialiser";
  // Where there is a saver, it leaves a variable out on purpose.
  if (prefix && restores.empty())
    return ("the checkpoint '" + prefix.getValue() +
            "' has no value for this variable, so it starts from its "
            "initialiser")
        .str();
  return "";
}

FailureOr<Value> SavedValues::read(graph::NodeOp variable, OpBuilder &builder) {
  if (!prefix)
    return Value();
  Location loc = variable.getLoc();
  std::optional<Restore> restore;
  if (Error error = find(variable).moveInto(restore))
    return emitError(loc, toString(std::move(error)));
  if (!restore)
    return Value();
  auto [key, slice] = restore->tensors.front();
  Expected<Tensor> tensor = checkpoint->read(key, slice);
  if (!tensor)
    return emitError(loc, toString(tensor.takeError()));
  if (!fit(variable, *restore, *tensor))
    return emitError(loc) << "'" << key << "' in the checkpoint '"
                          << prefix.getValue() << "' is "
                          << formatType(tensor->getDType(), tensor->getShape())
                          << ", which the variable is not; is the checkpoint "
                             "of another model?";

  Value value =
      createConstant(builder, loc, toNodeValue(loc.getContext(), *tensor));
  for (graph::NodeOp step : llvm::reverse(restore->casts))
    value = createNode(builder, step.getLoc(), "Cast", value, {}, 1,
                       step.getAttrs().getValue())
                .getOutputs()
                .front();
  return value;
}

Expected<std::optional<std::array<ElementsAttr, 2>>>
SavedValues::readTable(graph::NodeOp table) {
  auto found = restores.find(table);
  if (!prefix ||
      (found == restores.end() && !hasTrait(table, Trait::MutableTable)))
    return std::nullopt;
  if (Error error = open())
    return std::move(error);

  // A saver calls them so, if the graph has lost it.
  StringRef name = getNodeName(table.getLoc());
  std::string keys = (name + "-keys").str(), values = (name + "-values").str();
  Restore restore;
  if (found == restores.end()) {
    if (!checkpoint->contains(keys))
      return std::nullopt;
    restore.tensors = {{keys, {}}, {values, {}}};
  } else if (Error error =
                 chooseRestore(table, found->second).moveInto(restore)) {
    return std::move(error);
  }
  if (!restore.isPlain() || restore.tensors.size() != 2)
    return refusal("the graph does not restore it as a saver does");

  std::array<ElementsAttr, 2> contents;
  for (auto [content, part] : llvm::zip_equal(contents, restore.tensors)) {
    Expected<Tensor> tensor = checkpoint->read(part.key, part.slice);
    if (!tensor)
      return tensor.takeError();
    content = toNodeValue(table.getContext(), *tensor);
  }
  return contents;
}
