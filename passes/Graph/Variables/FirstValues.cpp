//===- FirstValues.cpp - Giving variables their first values --------------===//

#include "FirstValues.h"

#include "../Utils/Demand.h"
#include "InitOp.h"
#include "SavedValues.h"
#include "VariableUses.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Feeds.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/SetOperations.h"

using namespace mlir;
using namespace xlac;

namespace {
class Initializer {
public:
  Initializer(graph::FuncOp entry, bool keepsCallsWhole);

  LogicalResult run();

private:
  int rankAssignment(graph::NodeOp assignment, graph::NodeOp variable);
  Value findInitializer(graph::NodeOp variable);
  FailureOr<Value> getFirstValue(graph::NodeOp variable);
  FailureOr<Value> getLoadedValue(graph::NodeOp variable);
  Value getAtStart(Value value);
  LogicalResult finishCopy(graph::NodeOp copy, graph::NodeOp original);
  LogicalResult finishCopies();
  LogicalResult applyInitOp();
  void markUnsaved(graph::NodeOp variable, StringRef origin);
  void warnOfUnsavedState();

  graph::FuncOp entry;
  bool mayInitializeAll;
  Block &body;
  OpBuilder builder;
  SavedValues saved;
  DenseSet<Operation *> needed;
  DenseSet<Operation *> dependsOnInput;
  DenseSet<Operation *> dependsOnVariable;
  DenseMap<Operation *, SmallVector<graph::NodeOp, 2>> assignments;
  DenseMap<Operation *, Value> firstValues;
  /// For a node, the one that computes it before any variable has changed.
  DenseMap<Operation *, graph::NodeOp> copies;
  /// Originals whose copies have no operands yet.
  SmallVector<graph::NodeOp> unfinished;
};
} // namespace

static void makeIdentity(graph::NodeOp node, ValueRange input) {
  node.setOp("Identity");
  node.setAttrsAttr(DictionaryAttr::get(node.getContext()));
  node.getInputsMutable().assign(input);
}

Initializer::Initializer(graph::FuncOp entry, bool keepsCallsWhole)
    : entry(entry), mayInitializeAll(entry->hasAttr(initializeAttrName)),
      body(entry.getRegion().front()), builder(body.getTerminator()),
      saved(entry), needed(findNeeded(body.getTerminator())) {
  if (!keepsCallsWhole)
    llvm::set_intersect(needed, findDemanded(entry));
  SmallVector<Operation *> inputs, variables;
  for (BlockArgument argument : body.getArguments())
    llvm::append_range(inputs, argument.getUsers());
  for (graph::NodeOp node : body.getOps<graph::NodeOp>()) {
    if (isVariable(node))
      variables.push_back(node);
    else if (hasTrait(node, Trait::Placeholder | Trait::Restores))
      inputs.push_back(node);
    else if (isAssignment(node) && !node->hasAttr(addedAttrName))
      assignments[node.getInputs()[0].getDefiningOp()].push_back(node);
  }
  dependsOnInput = findDependents(std::move(inputs));
  dependsOnVariable = findDependents(std::move(variables));
}

/// How surely `assignment` is the initialiser; 0 if it cannot be. A GraphDef
/// marks none, so this goes by the names that TensorFlow gives.
int Initializer::rankAssignment(graph::NodeOp assignment,
                                graph::NodeOp variable) {
  if (dependsOnInput.contains(assignment) ||
      assignment->hasAttr(graph::defectAttrName))
    return 0;
  StringRef name = getNodeName(assignment.getLoc());
  if (name.consume_front(getNodeName(variable.getLoc())) && name == "/Assign")
    return 3;
  if (needed.contains(assignment))
    return 0;
  auto isInit = [](Operation *op) {
    StringRef path = getNodeName(op->getLoc());
    return path.substr(path.rfind('/') + 1).starts_with_insensitive("init");
  };
  if (isInit(assignment) || llvm::any_of(assignment->getUsers(), isInit))
    return 2;
  return dependsOnVariable.contains(assignment.getInputs()[1].getDefiningOp())
             ? 0
             : 1;
}

/// The value that the initialiser assigns; null if there is none.
Value Initializer::findInitializer(graph::NodeOp variable) {
  // Of two that are equally likely, neither is taken.
  Value value;
  int best = 0;
  for (graph::NodeOp assignment : assignments.lookup(variable)) {
    int rank = rankAssignment(assignment, variable);
    if (rank >= best)
      value = rank > best ? assignment.getInputs()[1] : Value();
    best = std::max(best, rank);
  }
  return value ? getAtStart(value) : value;
}

void Initializer::markUnsaved(graph::NodeOp variable, StringRef origin) {
  if (!mayInitializeAll)
    variable->setAttr(unsavedAttrName, builder.getStringAttr(origin));
}

/// Null if there is none.
FailureOr<Value> Initializer::getFirstValue(graph::NodeOp variable) {
  if (!variable.getInputs().empty())
    return variable.getInputs().front();
  if (auto known = firstValues.find(variable); known != firstValues.end())
    return known->second;
  FailureOr<Value> stored = saved.read(variable, builder);
  if (failed(stored))
    return failure();
  Value value = *stored ? *stored : findInitializer(variable);
  if (value && !*stored)
    markUnsaved(variable, fromInitializer);
  return firstValues[variable] = value;
}

/// The value that the init op finds, which no feed and no initialiser has set
/// by then. Null if there is none.
FailureOr<Value> Initializer::getLoadedValue(graph::NodeOp variable) {
  if (!variable.getInputs().empty() &&
      !isa<BlockArgument>(variable.getInputs().front()))
    return variable.getInputs().front();
  FailureOr<Value> stored = saved.read(variable, builder);
  if (failed(stored) || *stored || !mayInitializeAll)
    return stored;
  Value value = findInitializer(variable);
  if (failed(finishCopies()))
    return failure();
  return value;
}

/// An initialiser may read other variables, and means their first values. The
/// model may share those nodes and mean later values, so they are copied.
Value Initializer::getAtStart(Value value) {
  auto node = value.getDefiningOp<graph::NodeOp>();
  if (!node || !dependsOnVariable.contains(node))
    return value;
  auto [copy, isNew] = copies.try_emplace(node);
  if (isNew) {
    copy->second = cast<graph::NodeOp>(builder.clone(*node));
    unfinished.push_back(node);
  }
  return copy->second->getResult(cast<OpResult>(value).getResultNumber());
}

LogicalResult Initializer::finishCopy(graph::NodeOp copy,
                                      graph::NodeOp original) {
  auto copyAll = [&](ValueRange values) {
    return llvm::map_to_vector(values,
                               [&](Value value) { return getAtStart(value); });
  };
  auto becomeIdentity = [&](ValueRange input) {
    makeIdentity(copy, input);
    return success();
  };
  copy.getAfterMutable().assign(copyAll(original.getAfter()));

  if (isVariable(original)) {
    FailureOr<Value> value = getFirstValue(original);
    if (failed(value))
      return failure();
    if (!*value)
      return emitError(original.getLoc(),
                       "another variable's initialiser reads it, but it has no "
                       "first value; add --checkpoint PREFIX");
    return becomeIdentity(*value);
  }
  if (isAssignment(original))
    return becomeIdentity(getAtStart(original.getInputs()[1]));
  if (original.getOp() == "ReadVariableOp")
    return becomeIdentity(copyAll(original.getInputs()));
  if (hasTrait(original, Trait::TestsInitialized))
    return becomeIdentity(createConstant(
        builder, copy.getLoc(),
        DenseElementsAttr::get(RankedTensorType::get({}, builder.getI1Type()),
                               true)));
  if (hasTrait(original, Trait::Switch)) {
    copy.setOp("Switch");
    copy.setAttrsAttr(builder.getDictionaryAttr({}));
    copy.getInputsMutable().assign(copyAll(original.getInputs()));
    return success();
  }
  // Any other op that takes a handle, such as a call, needs it to stay one.
  for (OpOperand &input : copy.getInputsMutable()) {
    auto source = input.get().getDefiningOp<graph::NodeOp>();
    if (!hasTrait(source, Trait::ResourceVariable))
      input.set(getAtStart(input.get()));
  }
  return success();
}

LogicalResult Initializer::finishCopies() {
  while (!unfinished.empty()) {
    graph::NodeOp original = unfinished.pop_back_val();
    if (failed(finishCopy(copies.lookup(original), original)))
      return failure();
  }
  return success();
}

LogicalResult Initializer::applyInitOp() {
  auto name = entry->getAttrOfType<StringAttr>(initOpAttrName);
  if (!name)
    return success();
  graph::NodeOp initOp = findNamedNode(entry, initOpAttrName);
  if (!initOp)
    return emitError(entry.getLoc())
           << "the SavedModel's init op '" << name.getValue()
           << "' is not in its graph; export it again";
  FailureOr<InitOpValues> result =
      buildInitOpValues(initOp, needed, [&](graph::NodeOp variable) {
        return getLoadedValue(variable);
      });
  if (failed(result))
    return failure();
  for (graph::NodeOp temporary : result->temporaries)
    firstValues[temporary] = Value();
  for (auto [variable, value] : result->values) {
    variable.getInputsMutable().assign(value);
    markUnsaved(variable, fromInitOp);
  }
  return success();
}

/// State may start from its initialiser, but that is not always what the user
/// means. A variable that is only read gets an error later.
void Initializer::warnOfUnsavedState() {
  std::optional<VariableUses> uses;
  for (graph::NodeOp node : body.getOps<graph::NodeOp>()) {
    auto origin = node->getAttrOfType<StringAttr>(unsavedAttrName);
    if (!origin || origin != fromInitializer || node.getOutputs().empty())
      continue;
    std::string lack = saved.explainLack(node);
    if (lack.empty())
      continue;
    if (!uses)
      uses.emplace(entry, needed);
    if (uses->isWritten(node.getOutputs().front())) {
      emitWarning(node.getLoc(), lack);
      return;
    }
  }
}

LogicalResult Initializer::run() {
  if (failed(applyInitOp()))
    return failure();
  DenseSet<Operation *> visited;
  SmallVector<Operation *> worklist;
  for (graph::NodeOp node : body.getOps<graph::NodeOp>())
    if (isVariable(node) && needed.contains(node))
      worklist.push_back(node);
  std::ranges::reverse(worklist);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (auto node = dyn_cast<graph::NodeOp>(op); node && isVariable(node)) {
      FailureOr<Value> value = getFirstValue(node);
      if (failed(value))
        return failure();
      if (*value)
        node.getInputsMutable().assign(*value);
      if (failed(finishCopies()))
        return failure();
    }
    for (Value operand : op->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && visited.insert(source).second)
        worklist.push_back(source);
  }
  warnOfUnsavedState();
  return success();
}

/// Nodes with the same `shared_name` in the same container are one variable.
static void mergeShared(ArrayRef<graph::NodeOp> variables) {
  // TensorFlow gives each handle of this name a variable of its own.
  StringRef anonymous = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
  DenseMap<std::tuple<StringRef, StringRef, StringRef>, graph::NodeOp> first;
  // One that has been given a value stands for those that share its name.
  auto given = llvm::filter_to_vector(
      variables, [](graph::NodeOp node) { return !node.getInputs().empty(); });
  for (graph::NodeOp node :
       llvm::concat<const graph::NodeOp>(given, variables)) {
    auto name = node.getAttrs().getAs<StringAttr>("shared_name");
    if (!name || name.empty() || name == anonymous ||
        node.getOutputs().size() != 1)
      continue;
    auto container = node.getAttrs().getAs<StringAttr>("container");
    auto [entry, isNew] = first.try_emplace(
        {node.getOp(), container ? container.getValue() : "", name}, node);
    if (!isNew && node.getInputs().empty())
      node->replaceAllUsesWith(entry->second);
  }
}

LogicalResult xlac::addFirstValues(graph::FuncOp entry, bool keepsCallsWhole) {
  auto variables = llvm::filter_to_vector(
      entry.getRegion().getOps<graph::NodeOp>(), isVariable);
  mergeShared(variables);
  if (!variables.empty() && failed(Initializer(entry, keepsCallsWhole).run()))
    return failure();
  entry->removeAttr(initOpAttrName);
  entry->removeAttr(initializeAttrName);
  return success();
}

bool xlac::bypassFedResources(graph::FuncOp entry) {
  auto isRead = [](Operation *user) {
    auto node = dyn_cast<graph::NodeOp>(user);
    return node && node.getOp() == "ReadVariableOp";
  };
  bool hasChanged = false;
  for (graph::NodeOp handle : entry.getOps<graph::NodeOp>()) {
    if (!isVariable(handle) || handle.getInputs().size() != 1 ||
        !isa<BlockArgument>(handle.getInputs().front()) ||
        !llvm::all_of(handle.getOutputs().getUsers(), isRead))
      continue;
    for (Operation *read : llvm::to_vector(handle.getOutputs().getUsers()))
      makeIdentity(cast<graph::NodeOp>(read), handle.getInputs().front());
    hasChanged = true;
  }
  return hasChanged;
}
