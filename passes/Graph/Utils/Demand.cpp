//===- Demand.cpp - What results need of calls, branches and loops --------===//

#include "Demand.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Calls.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Passes/Legalize/Registry.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;

//===----------------------------------------------------------------------===//
// Kinds of nodes
//===----------------------------------------------------------------------===//

/// Whether `node`, which is no Caller, is known to do more than give outputs.
static bool isEffect(graph::NodeOp node) {
  return hasTrait(node, Trait::HasEffect | Trait::Prints) ||
         (hasTrait(node, Trait::UsesState) &&
          !hasTrait(node, Trait::OnlyObserves));
}

/// Whether a control edge from `node`, which is no Caller, may be there for an
/// effect.
static bool mayHaveEffect(graph::NodeOp node) {
  return isEffect(node) ||
         !(isSupportedOp(node.getOp()) ||
           hasTrait(node, Trait::OnlyObserves | Trait::DeclaresFeed));
}

/// Whether the model's graph has `op` as it is.
static bool isOriginal(Operation *op) {
  return cast<graph::FuncOp>(op->getParentOp()).getSymName() ==
             graph::entryName &&
         !op->hasAttr(addedAttrName);
}

//===----------------------------------------------------------------------===//
// Following demand
//===----------------------------------------------------------------------===//

namespace {
/// A node is awaited if one that runs comes after it. Unless it runs too, only
/// its own place in the order is left of it.
class Demand {
public:
  explicit Demand(graph::FuncOp entry);

  DenseSet<Operation *> takeRunning() { return std::move(running); }
  void cut();

private:
  bool hasKnownEffect(graph::NodeOp node) const;
  void use(OpOperand &operand);
  void await(graph::NodeOp node);
  void run(graph::NodeOp node);
  void waitFor(Operation *waiting, ValueRange edges);
  void enter(graph::FuncOp func);
  void useAllResults(graph::FuncOp func);
  void useArgument(graph::FuncOp func, unsigned index);
  void pass(const Caller &caller, unsigned index);
  void visitUse(OpOperand &operand);
  void visitAwaited(graph::NodeOp node);
  void visitRunning(graph::NodeOp node);
  DenseSet<Operation *> findOrdered() const;

  SymbolTable symbols;
  DenseMap<Operation *, Caller> callers;
  /// Finds the effect, if any, that the functions of a Caller have.
  std::optional<Culprits> effects;
  /// Whether such a node is dead may hang on any of its inputs.
  DenseSet<Operation *> guarded;

  DenseSet<OpOperand *> used;
  DenseSet<Value> usedArguments;
  /// With the terminators of the functions that run.
  llvm::SetVector<Operation *> awaited;
  DenseSet<Operation *> running;
  /// The nodes that run even if nothing reads their outputs.
  SmallVector<Operation *> roots;
  DenseMap<Operation *, SmallVector<const Caller *, 1>> runningCallers;

  SmallVector<OpOperand *> newUses;
  SmallVector<graph::NodeOp> newlyAwaited, newlyRunning;
};
} // namespace

Demand::Demand(graph::FuncOp entry) : symbols(entry->getParentOp()) {
  auto module = entry->getParentOfType<ModuleOp>();
  module.walk([&](graph::NodeOp node) {
    // Culprits does not look into a function that is called as an op, so that
    // runs whole.
    if (std::optional<Caller> caller = matchCaller(node, symbols);
        caller && !symbols.lookup(node.getOpAttr()))
      callers.try_emplace(node, std::move(*caller));
  });
  effects.emplace(module, [&](graph::NodeOp node) {
    return !callers.contains(node) &&
           (isEffect(node) || symbols.lookup(node.getOpAttr()) ||
            (!node.getControl().use_empty() && mayHaveEffect(node)));
  });

  useAllResults(entry);
  while (!newUses.empty() || !newlyAwaited.empty() || !newlyRunning.empty()) {
    if (!newUses.empty())
      visitUse(*newUses.pop_back_val());
    else if (!newlyAwaited.empty())
      visitAwaited(newlyAwaited.pop_back_val());
    else
      visitRunning(newlyRunning.pop_back_val());
  }
}

bool Demand::hasKnownEffect(graph::NodeOp node) const {
  if (node->hasAttr(replacedAttrName))
    return false;
  if (callers.contains(node))
    return effects->find(node) != nullptr;
  return isEffect(node) || symbols.lookup(node.getOpAttr());
}

void Demand::use(OpOperand &operand) {
  if (used.insert(&operand).second)
    newUses.push_back(&operand);
}

void Demand::await(graph::NodeOp node) {
  if (node && awaited.insert(node))
    newlyAwaited.push_back(node);
}

void Demand::run(graph::NodeOp node) {
  await(node);
  if (running.insert(node).second)
    newlyRunning.push_back(node);
}

void Demand::waitFor(Operation *waiting, ValueRange edges) {
  for (graph::NodeOp source : llvm::map_range(edges, getSource)) {
    await(source);
    if (!source || source->hasAttr(replacedAttrName))
      continue;
    if ((isOriginal(waiting) && isOriginal(source)) ||
        (!callers.contains(source) && mayHaveEffect(source))) {
      roots.push_back(source);
      run(source);
    }
  }
}

void Demand::enter(graph::FuncOp func) {
  graph::ReturnOp terminator = getReturn(func);
  if (!awaited.insert(terminator))
    return;
  running.insert(terminator);
  guarded.insert_range(findAfterTf1ControlFlow(func));
  waitFor(terminator, terminator.getAfter());
  for (Value result : terminator.getValues())
    await(getSource(result));
}

void Demand::useAllResults(graph::FuncOp func) {
  enter(func);
  for (OpOperand &result : getReturn(func).getValuesMutable())
    use(result);
}

void Demand::useArgument(graph::FuncOp func, unsigned index) {
  if (usedArguments.insert(func.getBody()->getArgument(index)).second)
    for (const Caller *caller : runningCallers.lookup(func))
      pass(*caller, index);
}

/// A loop's value is needed in every iteration or in none.
void Demand::pass(const Caller &caller, unsigned index) {
  use(caller.node->getOpOperand(caller.firstArgument + index));
  if (caller.condition)
    use(getReturn(caller.bodies.front())->getOpOperand(index));
}

void Demand::visitUse(OpOperand &operand) {
  auto func = cast<graph::FuncOp>(operand.getOwner()->getParentOp());
  if (isa<graph::ReturnOp>(operand.getOwner()))
    for (const Caller *caller : runningCallers.lookup(func))
      if (caller->condition && caller->bodies.front() == func)
        pass(*caller, operand.getOperandNumber());

  if (auto argument = dyn_cast<BlockArgument>(operand.get()))
    return useArgument(func, argument.getArgNumber());
  graph::NodeOp source = getSource(operand.get());
  unsigned index = cast<OpResult>(operand.get()).getResultNumber();
  run(source);
  if (auto caller = callers.find(source); caller != callers.end())
    for (graph::FuncOp body : caller->second.bodies)
      use(getReturn(body)->getOpOperand(index));
  else if (source.getOp() == "IdentityN" && index < source.getInputs().size())
    use(source->getOpOperand(index));
}

void Demand::visitAwaited(graph::NodeOp node) {
  waitFor(node, node.getAfter());
  for (Value input : node.getInputs())
    await(getSource(input));
  if (guarded.contains(node) || hasKnownEffect(node)) {
    roots.push_back(node);
    run(node);
  }
}

void Demand::visitRunning(graph::NodeOp node) {
  auto found = callers.find(node);
  bool isCaller = found != callers.end();
  if (guarded.contains(node) ||
      (!isCaller && (node.getOp() != "IdentityN" || isOriginal(node))))
    for (OpOperand &input : node.getInputsMutable())
      use(input);
  if (!isCaller) {
    SmallVector<StringAttr> names = getFunctionAttributes(node);
    names.push_back(node.getOpAttr());
    for (StringAttr name : names)
      if (auto callee = symbols.lookup<graph::FuncOp>(name))
        useAllResults(callee);
    return;
  }

  const Caller &caller = found->second;
  if (caller.firstArgument != 0)
    use(node->getOpOperand(0));
  SmallVector<graph::FuncOp, 2> functions = caller.bodies;
  if (caller.condition) {
    functions.push_back(caller.condition);
    useAllResults(caller.condition);
    for (OpOperand &result : getReturn(functions.front()).getValuesMutable())
      if (used.contains(&result) || guarded.contains(node))
        pass(caller, result.getOperandNumber());
  }
  for (graph::FuncOp func : functions) {
    enter(func);
    runningCallers[func].push_back(&caller);
    for (BlockArgument argument : func.getBody()->getArguments())
      if (usedArguments.contains(argument))
        pass(caller, argument.getArgNumber());
  }
}

//===----------------------------------------------------------------------===//
// Cutting edges
//===----------------------------------------------------------------------===//

/// The nodes for which it matters what runs after them. Where nothing has an
/// effect, there are none.
DenseSet<Operation *> Demand::findOrdered() const {
  SmallVector<Operation *> worklist = roots;
  if (!roots.empty())
    for (Operation *op : running)
      if (auto node = dyn_cast<graph::NodeOp>(op);
          node && (hasTrait(node, Trait::UsesState) ||
                   !getFunctionAttributes(node).empty()))
        worklist.push_back(node);
  return findDependents(std::move(worklist));
}

void Demand::cut() {
  DenseSet<Operation *> ordered = findOrdered();
  DenseMap<Block *, Value> fillers;
  auto getFiller = [&](Block *block) {
    Value &filler = fillers[block];
    if (!filler) {
      auto builder = OpBuilder::atBlockBegin(block);
      auto type = builder.getType<graph::OpaqueType>("DT_INVALID");
      filler = createNode(builder, builder.getUnknownLoc(), "Const", {}, {}, 1,
                          {{"dtype", TypeAttr::get(type)}})
                   ->getResult(0);
    }
    return filler;
  };

  auto cutEdges = [&](auto op, MutableOperandRange tensors) {
    llvm::SetVector<Value> after;
    for (Value edge : op.getAfter())
      if (!getSource(edge) || ordered.contains(getSource(edge)))
        after.insert(edge);
    for (OpOperand &tensor : tensors) {
      if (used.contains(&tensor))
        continue;
      if (graph::NodeOp source = getSource(tensor.get());
          ordered.contains(source))
        after.insert(source.getControl());
      tensor.set(getFiller(op->getBlock()));
    }
    op.getAfterMutable().assign(after.getArrayRef());
  };
  for (Operation *op : awaited) {
    if (auto terminator = dyn_cast<graph::ReturnOp>(op)) {
      cutEdges(terminator, terminator.getValuesMutable());
      continue;
    }
    auto node = cast<graph::NodeOp>(op);
    cutEdges(node, node.getInputsMutable());
    if (running.contains(node))
      continue;
    Builder builder(node);
    if (isOriginal(node) && node.getOp() == "NoOp")
      continue;
    node.setOp("NoOp");
    node.setAttrsAttr(builder.getDictionaryAttr({}));
    node.getInputsMutable().clear();
    node->setDiscardableAttrs({{addedAttrName, builder.getUnitAttr()}});
  }
}

/// Whether following every edge is sure to give the same, which is much faster.
static bool isFlat(graph::FuncOp entry) {
  return llvm::none_of(entry.getOps<graph::NodeOp>(), [](graph::NodeOp node) {
    return node->hasAttr(addedAttrName) || !getFunctionAttributes(node).empty();
  });
}

DenseSet<Operation *> xlac::findDemanded(graph::FuncOp entry) {
  return isFlat(entry) ? findNeeded(getReturn(entry))
                       : Demand(entry).takeRunning();
}

void xlac::cutUndemanded(graph::FuncOp entry) {
  if (!isFlat(entry))
    Demand(entry).cut();
}

LogicalResult xlac::keepDemanded(ModuleOp module) {
  if (auto entry = module.lookupSymbol<graph::FuncOp>(graph::entryName))
    cutUndemanded(entry);
  return keepNeeded(module);
}
