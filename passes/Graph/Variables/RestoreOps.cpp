//===- RestoreOps.cpp - What a graph's savers restore ---------------------===//

#include "RestoreOps.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

using namespace mlir;
using namespace xlac;

/// Savers make a few, and a malformed graph may have a cycle.
static constexpr int maxSteps = 64;

namespace {
/// The nodes of one call, and the values that its arguments stand for.
struct Frame {
  SmallVector<graph::NodeOp> nodes;
  DenseMap<Value, Value> arguments;

  /// Where `value` comes from, looking through arguments and Identity.
  Value trace(Value value) const;
  /// String number `index` of a constant.
  std::optional<StringRef> getString(Value value, unsigned index) const;
  std::optional<SavedTensor> getSavedTensor(Value value) const;
  Restore getRestore(graph::NodeOp assignment) const;
};
} // namespace

bool xlac::isAssignment(graph::NodeOp node) {
  return hasTrait(node, Trait::Assigns) && node.getInputs().size() == 2;
}

static bool isTableImport(graph::NodeOp node) {
  return hasTrait(node, Trait::ImportsTable) && node.getInputs().size() == 3;
}

static bool isRestoreOp(graph::NodeOp node) {
  return hasTrait(node, Trait::Restores);
}

graph::NodeOp xlac::findNamedNode(graph::FuncOp entry, StringRef attrName) {
  auto attr = entry->getAttrOfType<StringAttr>(attrName);
  if (!attr)
    return nullptr;
  StringRef name = TensorName::parse(attr).node;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>())
    if (getNodeName(node.getLoc()) == name)
      return node;
  return nullptr;
}

Value Frame::trace(Value value) const {
  for (int step = 0; step < maxSteps; ++step) {
    graph::NodeOp node = getSource(value);
    if (!node)
      return arguments.lookup_or(value, value);
    unsigned index = cast<OpResult>(value).getResultNumber();
    if (!hasTrait(node, Trait::CopiesInputs) ||
        index >= node.getInputs().size())
      break;
    value = node.getInputs()[index];
  }
  return value;
}

std::optional<StringRef> Frame::getString(Value value, unsigned index) const {
  graph::NodeOp node = getSource(trace(value));
  if (!hasTrait(node, Trait::Constant))
    return std::nullopt;
  auto strings = node.getAttrs().getAs<DenseStringElementsAttr>("value");
  if (!strings || index >= strings.getNumElements())
    return std::nullopt;
  return strings.getRawStringData()[strings.isSplat() ? 0 : index];
}

std::optional<SavedTensor> Frame::getSavedTensor(Value value) const {
  graph::NodeOp restore = getSource(value);
  if (!isRestoreOp(restore))
    return std::nullopt;
  bool hasSlice = restore.getOp() != "Restore";
  if (restore.getInputs().size() != (hasSlice ? 3 : 2))
    return std::nullopt;
  unsigned index = cast<OpResult>(value).getResultNumber();
  std::optional<StringRef> key = getString(restore.getInputs()[1], index);
  std::optional<StringRef> slice =
      hasSlice ? getString(restore.getInputs()[2], index) : StringRef();
  if (!key || !slice)
    return std::nullopt;
  return SavedTensor{*key, *slice};
}

Restore Frame::getRestore(graph::NodeOp assignment) const {
  Restore restore;
  for (Value input : assignment.getInputs().drop_front()) {
    Value value = trace(input);
    for (int step = 0; step < maxSteps; ++step) {
      graph::NodeOp node = getSource(value);
      StringRef op = node ? node.getOp() : "";
      if ((op != "Cast" && op != "Reshape") || node.getInputs().empty())
        break;
      if (op == "Cast")
        restore.casts.push_back(node);
      else
        restore.isReshaped = true;
      value = trace(node.getInputs().front());
    }
    if (std::optional<SavedTensor> saved = getSavedTensor(value))
      restore.tensors.push_back(*saved);
    else
      restore.obstacle = getSource(value) ? getSource(value) : assignment;
  }
  return restore;
}

static graph::FuncOp getCallee(graph::NodeOp node, const SymbolTable &symbols) {
  auto symbol = dyn_cast_if_present<FlatSymbolRefAttr>(getCalleeName(node));
  return symbol ? symbols.lookup<graph::FuncOp>(symbol.getAttr()) : nullptr;
}

/// Adds to `loaded` the values of `frame` that are computed from a checkpoint.
static void findLoaded(const Frame &frame, const SymbolTable &symbols,
                       DenseSet<Value> &loaded) {
  SmallVector<Value> worklist;
  for (auto [argument, value] : frame.arguments)
    if (loaded.contains(value))
      worklist.push_back(argument);
  for (graph::NodeOp node : frame.nodes) {
    graph::FuncOp callee = getCallee(node, symbols);
    if (isRestoreOp(node) ||
        (callee && llvm::any_of(callee.getOps<graph::NodeOp>(), isRestoreOp)))
      llvm::append_range(worklist, node.getOutputs());
  }
  while (!worklist.empty()) {
    Value value = worklist.pop_back_val();
    if (!loaded.insert(value).second)
      continue;
    for (Operation *user : value.getUsers())
      if (auto node = dyn_cast<graph::NodeOp>(user);
          node && !isAssignment(node) && !node.getOutputs().empty() &&
          !loaded.contains(node.getOutputs().back()))
        llvm::append_range(worklist, node.getOutputs());
  }
}

Restores xlac::findRestores(graph::FuncOp entry) {
  auto nodes = llvm::to_vector(entry.getOps<graph::NodeOp>());
  if (graph::NodeOp root = findNamedNode(entry, restoreAttrName)) {
    DenseSet<Operation *> needed = findNeeded(root);
    llvm::erase_if(nodes,
                   [&](Operation *node) { return !needed.contains(node); });
  }

  SymbolTable symbols(entry->getParentOp());
  Restores restores;
  DenseSet<Operation *> followed;
  DenseSet<Value> loaded;
  SmallVector<Frame, 1> frames = {{std::move(nodes), DenseMap<Value, Value>()}};
  while (!frames.empty()) {
    Frame frame = frames.pop_back_val();
    findLoaded(frame, symbols, loaded);
    for (graph::NodeOp node : frame.nodes) {
      if (isAssignment(node) || isTableImport(node)) {
        if (loaded.contains(node.getInputs().back()))
          restores[frame.trace(node.getInputs()[0]).getDefiningOp()].push_back(
              frame.getRestore(node));
        continue;
      }
      graph::FuncOp callee = getCallee(node, symbols);
      if (!callee || !followed.insert(node).second)
        continue;
      Frame &inner = frames.emplace_back();
      llvm::append_range(inner.nodes, callee.getOps<graph::NodeOp>());
      for (auto [argument, input] :
           llvm::zip(callee.getBody()->getArguments(), node.getInputs()))
        inner.arguments[argument] = frame.trace(input);
    }
  }
  return restores;
}
