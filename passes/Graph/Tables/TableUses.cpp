//===- TableUses.cpp - Which nodes use which lookup table -----------------===//

#include "xlac/Passes/Graph/TableUses.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Passes/Graph/Reachability.h"
#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;

/// These end the walk through calls that recurse or expand exponentially, which
/// later passes refuse.
static constexpr unsigned maxDepth = 64;
static constexpr size_t maxFrames = 100'000;
/// Each call adds a few identities, and a malformed graph may have a cycle.
static constexpr int maxSteps = 1024;

static bool insertsOrRemoves(graph::NodeOp node) {
  return node.getOp().starts_with("LookupTableInsert") ||
         node.getOp().starts_with("LookupTableRemove");
}

bool xlac::isTableOp(graph::NodeOp node) {
  return hasTrait(node, Trait::Table | Trait::ReadsTable | Trait::FillsTable) ||
         insertsOrRemoves(node);
}

TableUses::TableUses(graph::FuncOp entry) : symbols(entry->getParentOp()) {
  DenseMap<Operation *, SmallVector<Operation *, 1>> callers;
  SmallVector<Operation *> worklist;
  entry->getParentOp()->walk([&](graph::NodeOp node) {
    if (isTableOp(node))
      worklist.push_back(node->getParentOp());
    SmallVector<StringAttr> names = getFunctionAttributes(node);
    names.push_back(node.getOpAttr());
    for (StringAttr name : names)
      if (Operation *callee = symbols.lookup(name))
        callers[callee].push_back(node->getParentOp());
  });
  while (!worklist.empty())
    if (Operation *function = worklist.pop_back_val();
        relevant.insert(function).second)
      worklist.append(callers.lookup(function));
}

/// Null if that is past the limits.
const CallFrame *TableUses::enter(const CallFrame *outer, const Caller &caller,
                                  graph::FuncOp function) {
  unsigned depth = outer ? outer->depth + 1 : 0;
  if (depth == maxDepth || frames.size() == maxFrames)
    return nullptr;
  return &frames
              .try_emplace({outer, caller.node, function},
                           CallFrame{outer, caller, function, depth})
              .first->second;
}

FramedValue TableUses::trace(FramedValue tensor) {
  auto &[value, frame] = tensor;
  for (int step = 0; step < maxSteps; ++step) {
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      if (!frame || !frame->isCall())
        break;
      tensor = {frame->caller.node->getOperand(argument.getArgNumber()),
                frame->outer};
      continue;
    }
    graph::NodeOp node = getSource(value);
    unsigned index = cast<OpResult>(value).getResultNumber();
    if ((hasTrait(node, Trait::CopiesInputs | Trait::Identity) ||
         node.getOp() == "PlaceholderWithDefault") &&
        index < node.getInputs().size()) {
      value = node.getInputs()[index];
      continue;
    }
    std::optional<Caller> caller = matchCaller(node, symbols);
    const CallFrame *inner =
        caller ? enter(frame, *caller, caller->bodies.front()) : nullptr;
    if (!inner || !inner->isCall())
      break;
    tensor = {getReturn(inner->function).getValues()[index], inner};
  }
  return tensor;
}

/// Null if it is not clear. A handle is the same in all iterations of a loop
/// and in all branches, or else legalization refuses the model.
graph::NodeOp TableUses::findTable(FramedValue handle) {
  for (int step = 0; step < maxSteps; ++step) {
    auto [value, frame] = trace(handle);
    if (auto argument = dyn_cast<BlockArgument>(value)) {
      if (!frame)
        break;
      handle = {frame->caller.node->getOperand(frame->caller.firstArgument +
                                               argument.getArgNumber()),
                frame->outer};
      continue;
    }
    graph::NodeOp node = getSource(value);
    if (hasTrait(node, Trait::Table))
      return node;
    unsigned input = hasTrait(node, Trait::While)
                         ? cast<OpResult>(value).getResultNumber()
                         : 0;
    if (!hasTrait(node, Trait::Forwards | Trait::While) ||
        input >= node.getInputs().size())
      break;
    handle = {node.getInputs()[input], frame};
  }
  return nullptr;
}

void TableUses::visit(graph::NodeOp node, const CallFrame *frame,
                      std::vector<TableUse> &uses) {
  if (std::optional<Caller> caller = matchCaller(node, symbols)) {
    SmallVector<graph::FuncOp, 2> functions = caller->bodies;
    if (caller->condition)
      functions.push_back(caller->condition);
    for (graph::FuncOp function : functions)
      if (relevant.contains(function))
        if (const CallFrame *inner = enter(frame, *caller, function))
          collect(getReturn(function).getOperation(), inner, uses);
  } else if (hasTrait(node, Trait::Table)) {
    uses.push_back({node, frame, node});
  } else if (isTableOp(node) && !node.getInputs().empty()) {
    if (graph::NodeOp table = findTable({node.getInputs().front(), frame}))
      uses.push_back({node, frame, table});
  }
}

void TableUses::collect(ArrayRef<Operation *> roots, const CallFrame *frame,
                        std::vector<TableUse> &uses) {
  DenseSet<Operation *> seen;
  // Each op with the number of its operands that have been followed.
  SmallVector<std::pair<Operation *, unsigned>> stack;
  auto push = [&](Operation *op) {
    if (op && seen.insert(op).second)
      stack.emplace_back(op, 0);
  };
  for (Operation *root : roots) {
    for (push(root); !stack.empty();) {
      auto &[op, next] = stack.back();
      if (next < op->getNumOperands())
        push(op->getOperand(next++).getDefiningOp());
      else if (auto node = dyn_cast<graph::NodeOp>(stack.pop_back_val().first))
        visit(node, frame, uses);
    }
  }
}

std::vector<TableUse> TableUses::find(ArrayRef<Operation *> roots) {
  std::vector<TableUse> uses;
  if (!relevant.empty())
    collect(roots, nullptr, uses);
  return uses;
}

void xlac::reportWrittenTables(graph::FuncOp entry) {
  DenseSet<Operation *> reported;
  for (TableUse use : TableUses(entry).find(getReturn(entry).getOperation()))
    if (insertsOrRemoves(use.node) && reported.insert(use.table).second)
      emitError(use.node.getLoc())
          << "it writes the table '" << getNodeName(use.table.getLoc())
          << "', but a compiled table cannot change; fetch only what reads "
             "the table, or leave it to TensorFlow with --partition";
}
