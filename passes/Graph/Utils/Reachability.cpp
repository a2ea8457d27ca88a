//===- Reachability.cpp - Keeping only what results need ------------------===//

#include "xlac/Passes/Graph/Reachability.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"

#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace xlac;

FailureOr<graph::FuncOp> xlac::getSelectedEntry(ModuleOp module) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry || !entry.getFeeds() || !entry.getFeedTypes() ||
      !entry.getFetches() ||
      entry.getFeeds()->size() != entry.getBody()->getNumArguments() ||
      entry.getFeedTypes()->size() != entry.getBody()->getNumArguments() ||
      llvm::count_if(module.getOps<graph::FuncOp>(),
                     std::mem_fn(&graph::FuncOp::isTopLevel)) > 1)
    return emitError(module.getLoc(),
                     "expected a graph.func @main that has its feeds and "
                     "fetches, and has not been clustered");
  return entry;
}

graph::NodeOp xlac::setOutputCount(graph::NodeOp node, unsigned count) {
  if (node.getOutputs().size() == count)
    return node;
  OpBuilder builder(node);
  SmallVector<Type> outputs(count, builder.getType<graph::TensorType>());
  auto resized = graph::NodeOp::create(
      builder, node.getLoc(), outputs, node.getControl().getType(),
      node.getOpAttr(), node.getInputs(), node.getAfter(), node.getAttrs());
  resized->setDiscardableAttrs(node->getDiscardableAttrDictionary());
  for (auto [from, to] : llvm::zip(node.getOutputs(), resized.getOutputs()))
    from.replaceAllUsesWith(to);
  node.getControl().replaceAllUsesWith(resized.getControl());
  node.erase();
  return resized;
}

DenseSet<Operation *> xlac::findNeeded(Operation *root) {
  DenseSet<Operation *> needed = {root};
  SmallVector<Operation *> worklist = {root};
  while (!worklist.empty())
    for (Value operand : worklist.pop_back_val()->getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && needed.insert(source).second)
        worklist.push_back(source);
  return needed;
}

DenseSet<Operation *> xlac::findDependents(SmallVector<Operation *> sources) {
  DenseSet<Operation *> found;
  // An op with many users may be given once for each of them.
  llvm::erase_if(sources,
                 [&](Operation *op) { return !found.insert(op).second; });
  while (!sources.empty())
    for (Operation *user : sources.pop_back_val()->getUsers())
      if (found.insert(user).second)
        sources.push_back(user);
  return found;
}

DenseSet<Operation *> xlac::findAfterTf1ControlFlow(graph::FuncOp func) {
  return findDependents(llvm::to_vector_of<Operation *>(
      llvm::make_filter_range(func.getOps<graph::NodeOp>(), isTf1ControlFlow)));
}

static bool closesLoop(graph::NodeOp node) {
  return hasTrait(node, Trait::NextIteration);
}

/// The ops that `terminator` needs, itself among them, each after its operands.
static FailureOr<SmallVector<Operation *>> sortNeeded(Operation *terminator) {
  struct Frame {
    Operation *op;
    unsigned nextOperand;
  };
  SmallVector<Operation *> order;
  llvm::DenseMap<Operation *, bool> isFinished;
  SmallVector<Operation *> roots = {terminator};
  SmallVector<Frame> stack;
  while (!roots.empty()) {
    Operation *root = roots.pop_back_val();
    if (isFinished.try_emplace(root, false).second)
      stack.push_back({root, 0});
    while (!stack.empty()) {
      auto &[op, nextOperand] = stack.back();
      if (nextOperand == op->getNumOperands()) {
        isFinished[op] = true;
        order.push_back(op);
        stack.pop_back();
        continue;
      }
      Value operand = op->getOperand(nextOperand++);
      if (operand.getDefiningOp<graph::LaunchOp>())
        return emitError(op->getLoc(),
                         "expected a graph that has not been clustered");
      graph::NodeOp source = getSource(operand);
      if (!source)
        continue;
      if (closesLoop(source)) {
        roots.push_back(source);
        continue;
      }
      auto [entry, isNew] = isFinished.try_emplace(source, false);
      if (isNew)
        stack.push_back({source, 0});
      else if (!entry->second)
        return emitError(source.getLoc(),
                         "it depends on itself; a graph may have a cycle only "
                         "through a loop's NextIteration");
    }
  }
  return order;
}

LogicalResult xlac::keepNeededNodes(graph::FuncOp func) {
  Block &body = func.getRegion().front();
  Operation *terminator = body.getTerminator();
  FailureOr<SmallVector<Operation *>> order = sortNeeded(terminator);
  if (failed(order))
    return failure();
  llvm::erase(*order, terminator);
  for (Operation *op : *order)
    if (auto defect = op->getAttrOfType<StringAttr>(graph::defectAttrName))
      return emitError(op->getLoc(), defect.getValue());

  // That leaves the other nodes at the front. They may use each other.
  for (Operation *op : *order)
    op->moveBefore(terminator);
  Operation *firstNeeded = order->empty() ? terminator : order->front();
  for (Operation &op :
       llvm::make_range(body.begin(), firstNeeded->getIterator()))
    op.dropAllReferences();
  while (&body.front() != firstNeeded)
    body.front().erase();

  for (Operation *op : *order) {
    auto node = cast<graph::NodeOp>(op);
    unsigned count = node.getOutputs().size();
    while (count > 0 && node->getResult(count - 1).use_empty())
      --count;
    setOutputCount(node, count);
  }
  return success();
}

SmallVector<StringAttr> xlac::getFunctionAttributes(graph::NodeOp node) {
  SmallVector<StringAttr> names;
  for (NamedAttribute attribute : node.getAttrs()) {
    if (attribute.getName().getValue().starts_with("_"))
      continue;
    Attribute value = attribute.getValue();
    auto list = dyn_cast<ArrayAttr>(value);
    for (Attribute item : list ? list.getValue() : ArrayRef(value))
      if (auto symbol = dyn_cast<FlatSymbolRefAttr>(item))
        names.push_back(symbol.getAttr());
  }
  return names;
}

Culprits::Culprits(ModuleOp module, function_ref<bool(graph::NodeOp)> matches) {
  DenseMap<StringAttr, SmallVector<graph::NodeOp>> callers;
  SmallVector<graph::NodeOp> found;
  module.walk([&](graph::NodeOp node) {
    for (StringAttr callee : getFunctionAttributes(node))
      callers[callee].push_back(node);
    if (matches(node)) {
      links[node] = {node, nullptr};
      found.push_back(node);
    }
  });
  for (size_t i = 0; i < found.size(); ++i) {
    Link link = {find(found[i]), found[i]};
    StringAttr function = found[i].getParentOp().getSymNameAttr();
    for (graph::NodeOp caller : std::exchange(callers[function], {}))
      if (links.try_emplace(caller, link).second)
        found.push_back(caller);
  }
}

SmallVector<graph::NodeOp> Culprits::getChain(graph::NodeOp node) const {
  SmallVector<graph::NodeOp> chain;
  for (; node; node = links.lookup(node).next)
    chain.push_back(node);
  return chain;
}

LogicalResult xlac::keepNeededFunctions(ModuleOp module, graph::FuncOp entry) {
  SymbolTable symbols(module);
  llvm::DenseSet<Operation *> reached = {entry};
  SmallVector<graph::FuncOp> worklist = {entry};
  while (!worklist.empty()) {
    for (auto node :
         worklist.pop_back_val().getRegion().getOps<graph::NodeOp>()) {
      SmallVector<StringAttr> names = getFunctionAttributes(node);
      // A function can also be called as an op.
      if (symbols.lookup(node.getOpAttr()))
        names.push_back(node.getOpAttr());
      for (StringAttr name : names) {
        auto callee = symbols.lookup<graph::FuncOp>(name);
        if (!callee)
          return emitError(node.getLoc())
                 << "it calls the function '" << name.getValue()
                 << "', which is not in the graph's library";
        if (!reached.insert(callee).second)
          continue;
        if (auto defect =
                callee->getAttrOfType<StringAttr>(graph::defectAttrName))
          return emitError(node.getLoc())
                 << "it calls the function '" << name.getValue()
                 << "', which is malformed: " << defect.getValue();
        if (failed(keepNeededNodes(callee)))
          return failure();
        worklist.push_back(callee);
      }
    }
  }
  for (auto func : llvm::make_early_inc_range(module.getOps<graph::FuncOp>()))
    if (!reached.contains(func))
      func.erase();
  return success();
}

LogicalResult xlac::keepNeeded(ModuleOp module) {
  auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry)
    return emitError(module.getLoc(), "expected a graph.func @main");
  return success(succeeded(keepNeededNodes(entry)) &&
                 succeeded(keepNeededFunctions(module, entry)));
}
