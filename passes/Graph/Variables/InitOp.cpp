//===- InitOp.cpp - What a SavedModel's init op does to variables ---------===//

#include "InitOp.h"

#include "FirstValues.h"
#include "RestoreOps.h"
#include "VariableUses.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;

using NodeSet = llvm::SetVector<Operation *>;

/// The uses by which the users of `op` write its outputs, or pass them on to a
/// node that does.
static SmallVector<OpOperand *> findWrites(Operation *op,
                                           const VariableUses &uses) {
  return llvm::filter_to_vector(
      llvm::make_pointer_range(op->getUses()),
      [&](OpOperand *use) { return uses.leadsToWrite(*use); });
}

/// The nodes that write `variables`, and those that pass one on to them.
static NodeSet findWriters(ArrayRef<graph::NodeOp> variables,
                           const VariableUses &uses) {
  NodeSet writers;
  auto worklist = llvm::to_vector_of<Operation *>(variables);
  while (!worklist.empty())
    for (OpOperand *write : findWrites(worklist.pop_back_val(), uses))
      if (writers.insert(write->getOwner()))
        worklist.push_back(write->getOwner());
  return writers;
}

/// The nodes for which `initOp` waits, looking through the groups of NoOps.
static NodeSet findSteps(graph::NodeOp initOp) {
  NodeSet steps;
  steps.insert(initOp);
  auto isGroup = [](Operation *op) {
    return cast<graph::NodeOp>(op).getOp() == "NoOp";
  };
  for (size_t next = 0; next < steps.size(); ++next)
    if (isGroup(steps[next]))
      for (Value edge : steps[next]->getOperands())
        if (Operation *source = edge.getDefiningOp())
          steps.insert(source);
  steps.remove_if(isGroup);
  return steps;
}

/// Makes a variable like `variable` that starts with `value`, if that is not
/// null. Returns it, and the node that gives it once it has that value.
static std::pair<graph::NodeOp, graph::NodeOp>
createTemporary(OpBuilder &builder, graph::NodeOp variable, Value value) {
  Location loc = variable.getLoc();
  NamedAttrList attrs(variable.getAttrs());
  attrs.erase("shared_name");
  graph::NodeOp temporary =
      createNode(builder, loc, variable.getOp(), {}, {}, 1, attrs);
  if (!value)
    return {temporary, temporary};
  Value handle = temporary.getOutputs().front();
  if (!hasTrait(variable, Trait::ResourceVariable))
    return {temporary,
            createNode(builder, loc, "Assign", {handle, value}, {}, 1)};
  graph::NodeOp start =
      createNode(builder, loc, "AssignVariableOp", {handle, value}, {}, 0);
  return {temporary,
          createNode(builder, loc, "Identity", handle, start.getControl(), 1)};
}

/// Copies `nodes` and what they need, with a temporary for each variable.
static LogicalResult copyOntoTemporaries(
    NodeSet nodes, OpBuilder &builder,
    function_ref<FailureOr<Value>(graph::NodeOp)> getLoadedValue,
    IRMapping &mapping, SmallVectorImpl<graph::NodeOp> &temporaries) {
  SmallVector<Operation *> copies;
  for (size_t next = 0; next < nodes.size(); ++next) {
    auto node = cast<graph::NodeOp>(nodes[next]);
    if (!isVariable(node)) {
      copies.push_back(builder.clone(*node));
      mapping.map(node->getResults(), copies.back()->getResults());
      for (Value operand : node->getOperands())
        if (Operation *source = operand.getDefiningOp())
          nodes.insert(source);
      continue;
    }
    FailureOr<Value> value = getLoadedValue(node);
    if (failed(value))
      return failure();
    auto [temporary, ready] = createTemporary(builder, node, *value);
    temporaries.push_back(temporary);
    for (Value output : node.getOutputs())
      mapping.map(output, ready.getOutputs().front());
    mapping.map(node.getControl(), ready.getControl());
  }
  for (Operation *copy : copies)
    for (OpOperand &operand : copy->getOpOperands())
      operand.set(mapping.lookupOrDefault(operand.get()));
  return success();
}

FailureOr<InitOpValues> xlac::buildInitOpValues(
    graph::NodeOp initOp, const DenseSet<Operation *> &needed,
    function_ref<FailureOr<Value>(graph::NodeOp)> getLoadedValue) {
  graph::FuncOp entry = initOp.getParentOp();
  DenseSet<Operation *> run = findNeeded(initOp);
  VariableUses uses(entry, run);
  SmallVector<Operation *> variables, controlFlow;
  for (graph::NodeOp node : entry.getOps<graph::NodeOp>()) {
    if (run.contains(node) && isVariable(node))
      variables.push_back(node);
    else if (run.contains(node) && isTf1ControlFlow(node))
      controlFlow.push_back(node);
  }
  DenseSet<Operation *> dependsOnVariable = findDependents(variables),
                        mayBeNested = findDependents(controlFlow);

  InitOpValues result;
  SmallVector<graph::NodeOp> computed;
  for (Operation *op : variables) {
    auto variable = cast<graph::NodeOp>(op);
    if (!needed.contains(variable) || !variable.getInputs().empty())
      continue;
    SmallVector<OpOperand *> writes = findWrites(variable, uses);
    if (writes.empty())
      continue;
    // Most are simply set, which also works for strings.
    auto first = cast<graph::NodeOp>(writes.front()->getOwner());
    if (writes.size() == 1 && isAssignment(first) &&
        findWrites(first, uses).empty() && !mayBeNested.contains(first) &&
        !dependsOnVariable.contains(getSource(first.getInputs()[1])))
      result.values.emplace_back(variable, first.getInputs()[1]);
    else
      computed.push_back(variable);
  }
  if (computed.empty())
    return result;

  NodeSet roots;
  SmallVector<Operation *> nested;
  for (Operation *writer : findWriters(computed, uses)) {
    if (mayBeNested.contains(writer))
      nested.push_back(writer);
    else
      roots.insert(writer);
  }
  // Nothing can wait for a node within a TF1 branch or loop, so the whole step
  // that holds it is taken.
  DenseSet<Operation *> afterNested = findDependents(nested);
  for (Operation *step : findSteps(initOp))
    if (afterNested.contains(step))
      roots.insert(step);
  OpBuilder builder(entry.getBody()->getTerminator());
  IRMapping mapping;
  NodeSet nodes = roots;
  nodes.insert_range(computed);
  if (failed(copyOntoTemporaries(std::move(nodes), builder, getLoadedValue,
                                 mapping, result.temporaries)))
    return failure();

  auto edges = llvm::map_to_vector(roots, [&](Operation *root) -> Value {
    return mapping.lookup(cast<graph::NodeOp>(root).getControl());
  });
  Value done =
      createNode(builder, initOp.getLoc(), "NoOp", {}, edges, 0).getControl();
  for (graph::NodeOp variable : computed) {
    Value handle = mapping.lookup(variable.getOutputs().front());
    graph::NodeOp read = createNode(builder, variable.getLoc(),
                                    "ReadVariableOp", handle, done, 1);
    result.values.emplace_back(variable, read.getOutputs().front());
  }
  return result;
}
