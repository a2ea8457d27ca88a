//===- VariableUses.cpp - Which variables are read and written ------------===//

#include "VariableUses.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Nodes.h"

using namespace mlir;
using namespace xlac;

/// How many of the first inputs of `node` may be variables that it writes.
static size_t countWrittenInputs(graph::NodeOp node) {
  if (!hasTrait(node, Trait::WritesVariable))
    return 0;
  return hasTrait(node, Trait::WritesSlots) ? node.getInputs().size() : 1;
}

/// Notes that each of `inputs` is passed on as the value in its place.
void VariableUses::addOrigins(MutableArrayRef<OpOperand> inputs,
                              ValueRange values) {
  for (auto [input, value] : llvm::zip(inputs, values))
    origins[value].push_back(&input);
}

/// Appends the functions of `caller` to `callees`.
void VariableUses::addCaller(const Caller &caller,
                             SmallVectorImpl<graph::FuncOp> &callees) {
  graph::NodeOp node = caller.node;
  used.insert_range(node.getInputs().take_front(caller.firstArgument));
  MutableArrayRef<OpOperand> inputs = node.getInputsMutable();
  auto passInputsAs = [&](ValueRange values) {
    addOrigins(inputs.drop_front(caller.firstArgument), values);
  };
  for (graph::FuncOp body : caller.bodies) {
    callees.push_back(body);
    passInputsAs(body.getBody()->getArguments());
    if (!caller.condition)
      addOrigins(getReturn(body).getValuesMutable(), node.getOutputs());
  }
  if (graph::FuncOp condition = caller.condition) {
    callees.push_back(condition);
    passInputsAs(condition.getBody()->getArguments());
    passInputsAs(node.getOutputs());
  }
}

/// Returns whether `node` only passes its inputs on to its outputs.
bool VariableUses::addForwarding(graph::NodeOp node) {
  MutableArrayRef<OpOperand> inputs = node.getInputsMutable();
  if (node.getOp() == "IdentityN") {
    addOrigins(inputs, node.getOutputs());
    return true;
  }
  if (getSwitchWidth(node) != 0) {
    used.insert(inputs.back().get());
    inputs = inputs.drop_back();
  } else if (!hasTrait(node, Trait::Forwards) ||
             hasTrait(node, Trait::Switch | Trait::SwitchN)) {
    return false;
  }
  for (OpOperand &input : inputs)
    for (Value output : node.getOutputs())
      origins[output].push_back(&input);
  return true;
}

/// Whether `node` gives the value of a reference variable, not the variable.
static bool dereferences(graph::NodeOp node) {
  return node.getOp() == "Identity" && node.getInputs().size() == 1 &&
         hasTrait(getSource(node.getInputs().front()),
                  Trait::ReferenceVariable);
}

/// Whether `op` gives the same whatever the elements of its inputs are.
static bool ignoresElements(Operation *op) {
  return hasTrait(dyn_cast<graph::NodeOp>(op),
                  Trait::InspectsVariable | Trait::ReadsOnlyShapes);
}

/// Whether `node` reads a variable only for such ops.
static bool readsForShape(graph::NodeOp node) {
  return (node.getOp() == "ReadVariableOp" || dereferences(node)) &&
         llvm::all_of(node.getOutputs().getUsers(), ignoresElements);
}

VariableUses::VariableUses(graph::FuncOp entry,
                           const DenseSet<Operation *> &ops) {
  SymbolTable symbols(entry->getParentOp());
  SmallVector<graph::FuncOp> callees;
  auto visit = [&](graph::NodeOp node) {
    if (std::optional<Caller> caller = matchCaller(node, symbols))
      return addCaller(*caller, callees);
    if (ignoresElements(node) || readsForShape(node) ||
        (!dereferences(node) && addForwarding(node)))
      return;
    MutableArrayRef<OpOperand> inputs = node.getInputsMutable();
    used.insert_range(node.getInputs());
    for (OpOperand &input : inputs.take_front(countWrittenInputs(node))) {
      writingUses.insert(&input);
      written.insert(input.get());
    }
  };
  for (Operation *op : ops) {
    if (auto node = dyn_cast<graph::NodeOp>(op))
      visit(node);
    else
      used.insert_range(op->getOperands());
  }
  DenseSet<Operation *> visited = {entry};
  while (!callees.empty())
    if (graph::FuncOp callee = callees.pop_back_val();
        visited.insert(callee).second)
      llvm::for_each(callee.getOps<graph::NodeOp>(), visit);

  propagate(used);
  propagate(written);
  for (Value handle : written)
    writingUses.insert_range(origins.lookup(handle));
}

/// Adds the values that are passed on as one of `handles`.
void VariableUses::propagate(DenseSet<Value> &handles) const {
  auto worklist = llvm::to_vector(handles);
  while (!worklist.empty())
    for (OpOperand *origin : origins.lookup(worklist.pop_back_val()))
      if (handles.insert(origin->get()).second)
        worklist.push_back(origin->get());
}
