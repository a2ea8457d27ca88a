//===- VariableUses.cpp - Which variables are read and written ------------===//

#include "VariableUses.h"

#include "Nodes.h"
#include "Reachability.h"
#include "xlac/Import/Effects.h"

using namespace mlir;
using namespace xlac;

/// How many of the first inputs of `node` may be variables that it writes.
static size_t countWrittenInputs(graph::NodeOp node) {
  if (!writesVariable(node.getOp()))
    return 0;
  // An optimiser also writes its slots, which follow the variable.
  return node.getOp().contains("Apply") ? node.getInputs().size() : 1;
}

/// Returns whether `node` only passes its inputs on to functions and results.
bool VariableUses::addFunctions(graph::NodeOp node, const SymbolTable &symbols,
                                SmallVectorImpl<graph::FuncOp> &callees) {
  StringRef op = node.getOp();
  SmallVector<StringAttr> names = {node.getOpAttr()};
  MutableArrayRef<OpOperand> inputs = node.getInputsMutable();
  bool isLoop = false;
  if (!symbols.lookup(node.getOpAttr())) {
    if (!op.consume_front("Stateless"))
      op.consume_front("Stateful");
    bool hasSelector = op == "If" || op == "Case";
    isLoop = op == "While";
    if (inputs.empty() || (!hasSelector && !isLoop && op != "PartitionedCall"))
      return false;
    names = getFunctionAttributes(node);
    if (hasSelector) {
      used.insert(inputs.front().get());
      inputs = inputs.drop_front();
    }
  }

  if (isLoop)
    for (auto [input, output] : llvm::zip(inputs, node.getOutputs()))
      origins[output].push_back(&input);
  for (StringAttr name : names) {
    auto callee = symbols.lookup<graph::FuncOp>(name);
    if (!callee)
      continue;
    callees.push_back(callee);
    for (auto [input, argument] :
         llvm::zip(inputs, callee.getBody()->getArguments()))
      origins[argument].push_back(&input);
    auto results = cast<graph::ReturnOp>(callee.getBody()->getTerminator());
    if (!isLoop)
      for (auto [result, output] :
           llvm::zip(results.getValuesMutable(), node.getOutputs()))
        origins[output].push_back(&result);
  }
  return true;
}

/// Returns whether `node` only passes its inputs on to its outputs.
bool VariableUses::addForwarding(graph::NodeOp node) {
  StringRef op = getPlainOp(node);
  MutableArrayRef<OpOperand> inputs = node.getInputsMutable();
  if (op == "IdentityN") {
    for (auto [input, output] : llvm::zip(inputs, node.getOutputs()))
      origins[output].push_back(&input);
    return true;
  }
  if (getSwitchWidth(node) != 0) {
    used.insert(inputs.back().get());
    inputs = inputs.drop_back();
  } else if (!llvm::is_contained<StringRef>(
                 {"Enter", "Exit", "Identity", "Merge", "NextIteration"}, op)) {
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
         getPlainOp(getSource(node.getInputs().front()))
             .starts_with("Variable");
}

VariableUses::VariableUses(graph::FuncOp entry,
                           const DenseSet<Operation *> &ops) {
  SymbolTable symbols(entry->getParentOp());
  SmallVector<graph::FuncOp> callees;
  auto visit = [&](graph::NodeOp node) {
    if (addFunctions(node, symbols, callees) ||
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
