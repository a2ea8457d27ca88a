//===- OutlineConditionals.cpp - TF1 conditionals as If nodes -------------===//
//
// A TF1 graph does not say which Merges make up one conditional, and those on
// one predicate may depend on each other. Merges whose branches share work form
// a cohort, and a cohort becomes one node, unless that would close a cycle, as
// it does when a gradient reaches into the branches of the forward pass. Then
// the cohort is split, and each part repeats the shared work.
//
//===----------------------------------------------------------------------===//

#include "Branches.h"
#include "Outliner.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;
using namespace xlac;

namespace {
using Merges = SmallVector<graph::NodeOp>;

struct Cohort {
  /// The Merges all of whose operands have been scheduled.
  Merges ready;
  /// The number of the others.
  unsigned waiting = 0;
};

class ConditionalOutliner {
public:
  ConditionalOutliner(graph::FuncOp func, const Branches &branches,
                      Outlined &outlined)
      : func(func), branches(branches), outlined(outlined) {}

  LogicalResult run();

private:
  bool isOutermostMerge(graph::NodeOp node) const {
    return hasTrait(node, Trait::Merge) && !branches.lookup(node.getControl());
  }
  bool isOutermostSwitch(graph::NodeOp node) const {
    return getSwitchWidth(node) != 0 && !branches.lookup(node.getControl());
  }
  void findCohorts();
  SmallVector<Merges> schedule();
  FailureOr<Attribute> outlineBranch(Outliner &outliner, const Merges &merges,
                                     const Branch &branch);
  LogicalResult replace(const Merges &merges);

  graph::FuncOp func;
  const Branches &branches;
  Outlined &outlined;
  llvm::EquivalenceClasses<Operation *> sharing;
  /// By their leaders in `sharing`.
  DenseMap<Operation *, Cohort> cohorts;
  /// The predicate of a Switch that leads to the Merges being replaced.
  Value predicate;
};
} // namespace

void ConditionalOutliner::findCohorts() {
  // Pivots and constants cost nothing to repeat, and an optimised graph shares
  // them among all conditionals on a predicate, so they unite nothing.
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>()) {
    bool isMerge = isOutermostMerge(node);
    if (!isMerge && !branches.lookup(node.getControl()))
      continue;
    if (!hasTrait(node, Trait::Constant | Trait::Identity) &&
        node.getOp() != "NoOp")
      sharing.insert(node);
    for (Value operand : node->getOperands())
      if (branches.lookup(operand) && sharing.contains(getSource(operand)))
        sharing.unionSets(getSource(operand), node);
  }
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>())
    if (isOutermostMerge(node))
      ++cohorts[sharing.getLeaderValue(node)].waiting;
}

/// The groups of Merges that each become a node, in dependency order.
SmallVector<Merges> ConditionalOutliner::schedule() {
  DenseMap<Operation *, unsigned> missingOperands;
  SmallVector<graph::NodeOp> scheduled;
  SmallVector<Merges> groups;
  std::deque<Cohort *> started;
  auto release = [&](Cohort &cohort) {
    if (cohort.ready.empty())
      return;
    llvm::append_range(scheduled, cohort.ready);
    groups.push_back(std::exchange(cohort.ready, {}));
    llvm::sort(groups.back(), [](Operation *first, Operation *second) {
      return first->isBeforeInBlock(second);
    });
  };

  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>())
    if ((missingOperands[node] =
             llvm::count_if(node->getOperands(), llvm::IsaPred<OpResult>)) == 0)
      scheduled.push_back(node);
  while (!scheduled.empty() || !started.empty()) {
    if (scheduled.empty()) {
      release(*started.front());
      started.pop_front();
      continue;
    }
    for (Operation *user : scheduled.pop_back_val()->getUsers()) {
      auto node = dyn_cast<graph::NodeOp>(user);
      if (!node || --missingOperands[node] > 0)
        continue;
      if (!isOutermostMerge(node)) {
        scheduled.push_back(node);
        continue;
      }
      Cohort &cohort = cohorts.find(sharing.getLeaderValue(node))->second;
      cohort.ready.push_back(node);
      if (--cohort.waiting == 0)
        release(cohort);
      else
        started.push_back(&cohort);
    }
  }
  return groups;
}

static bool usesValueIndex(graph::NodeOp merge) {
  return merge.getOutputs().size() == 2;
}

/// The function for one branch. It returns each Merge's value, and after those
/// the value indices that are used.
FailureOr<Attribute> ConditionalOutliner::outlineBranch(Outliner &outliner,
                                                        const Merges &merges,
                                                        const Branch &branch) {
  SmallVector<Value> results;
  SmallVector<unsigned> valueIndices;
  for (graph::NodeOp merge : merges) {
    for (auto [index, operand] : llvm::enumerate(merge->getOperands())) {
      const Branch *source = branches.lookup(operand);
      if (source && source != &branch)
        continue;
      results.push_back(operand);
      if (!isControl(operand) && usesValueIndex(merge))
        valueIndices.push_back(index);
    }
  }

  auto resolve = [&](Value value) -> FailureOr<Value> {
    graph::NodeOp source = getSource(value);
    if (isControl(value) || !isOutermostSwitch(source))
      return value;
    Value copy = source.getInputs()[1];
    if (!predicate)
      predicate = copy;
    else if (copy != predicate && getSource(copy))
      outliner.addAfter(getSource(copy).getControl());
    outliner.addAfter(source.getAfter());
    return source.getInputs()[0];
  };
  std::string role = "branch" + std::to_string(branch.index);
  if (hasTrait(branch.source, Trait::Switch))
    role = branch.index == 0 ? "else" : "then";
  FailureOr<graph::FuncOp> function = outliner.outline(
      merges.front()->getLoc(), role, results, resolve,
      [&](Value value) { return branches.lookup(value) != nullptr; });
  if (failed(function))
    return failure();

  auto terminator = cast<graph::ReturnOp>(function->getBody()->getTerminator());
  OpBuilder builder(terminator);
  for (unsigned index : valueIndices)
    terminator.getValuesMutable().append(
        createValueIndex(builder, function->getLoc(), index));
  return Attribute(SymbolRefAttr::get(*function));
}

LogicalResult ConditionalOutliner::replace(const Merges &merges) {
  graph::NodeOp first = merges.front();
  Outliner outliner(outlined);
  predicate = nullptr;
  SmallVector<Attribute> functions(first.getInputs().size());
  for (Value input : first.getInputs()) {
    const Branch &branch = *branches.lookup(input);
    FailureOr<Attribute> function = outlineBranch(outliner, merges, branch);
    if (failed(function))
      return failure();
    functions[branch.index] = *function;
  }

  OpBuilder builder(first);
  bool isIf = hasTrait(branches.lookup(first.getInputs().front())->source,
                       Trait::Switch);
  NamedAttrList attrs;
  if (isIf) {
    attrs.append("else_branch", functions[0]);
    attrs.append("then_branch", functions[1]);
  } else {
    attrs.append("branches", builder.getArrayAttr(functions));
  }
  SmallVector<Value> inputs = {predicate};
  llvm::append_range(inputs, outliner.finishArguments());
  graph::NodeOp node = createNode(
      builder, first.getLoc(), isIf ? "If" : "Case", inputs,
      outliner.getAfter(),
      merges.size() + llvm::count_if(merges, usesValueIndex), attrs.getAttrs());

  unsigned nextValueIndex = merges.size();
  for (auto [merge, output] : llvm::zip_first(merges, node.getOutputs())) {
    replaceUses(merge, createIdentity(builder, merge, output));
    if (usesValueIndex(merge))
      merge->getResult(1).replaceAllUsesWith(node->getResult(nextValueIndex++));
  }
  return success();
}

LogicalResult ConditionalOutliner::run() {
  // A control edge from a Switch is live on both sides, and outlasts it.
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>()) {
    if (!isOutermostSwitch(node) || node.getControl().use_empty())
      continue;
    OpBuilder builder(node);
    node.getControl().replaceAllUsesWith(
        createNode(builder, node.getLoc(), "IdentityN", node.getInputs(),
                   node.getAfter(), 0)
            .getControl());
  }
  findCohorts();
  for (const Merges &merges : schedule())
    if (failed(replace(merges)))
      return failure();
  return keepNeededNodes(func);
}

LogicalResult xlac::outlineConditionals(graph::FuncOp func,
                                        Outlined &outlined) {
  if (llvm::none_of(func.getRegion().getOps<graph::NodeOp>(),
                    [](graph::NodeOp node) {
                      return hasTrait(node, Trait::Merge | Trait::Switch |
                                                Trait::SwitchN);
                    }))
    return success();
  Branches branches;
  if (failed(branches.analyze(func)))
    return failure();
  return ConditionalOutliner(func, branches, outlined).run();
}
