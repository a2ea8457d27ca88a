//===- Deadness.cpp - Which nodes run under the same conditions -----------===//
//
// A value is live if all of a set of conditions hold: that a Switch takes a
// branch, that a loop is entered or left, or that a Merge has a live input.
//
//===----------------------------------------------------------------------===//

#include "Deadness.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"

#include <algorithm>
#include <map>

using namespace mlir;
using namespace xlac;

namespace {
/// What is asked about, by its number, and the answer.
using Condition = std::pair<unsigned, unsigned>;
/// In ascending order.
using Conditions = SmallVector<Condition, 2>;

class Analysis {
public:
  /// Returns the number of the conditions under which `node` runs.
  unsigned visit(graph::NodeOp node);

private:
  unsigned intern(const Conditions &conditions);
  unsigned unite(unsigned set, const Conditions &more);
  unsigned visitMerge(graph::NodeOp node);
  unsigned getSubject(const void *key) {
    return subjects.try_emplace(key, subjects.size()).first->second;
  }

  std::map<Conditions, unsigned> numbers = {{{}, 0}};
  std::vector<Conditions> sets = {{}};
  DenseMap<Value, unsigned> setOf;
  DenseMap<const void *, unsigned> subjects;
  /// How many branches each predicate chooses among.
  DenseMap<unsigned, unsigned> widths;
};
} // namespace

unsigned Analysis::intern(const Conditions &conditions) {
  auto [found, isNew] = numbers.try_emplace(conditions, sets.size());
  if (isNew)
    sets.push_back(conditions);
  return found->second;
}

unsigned Analysis::unite(unsigned set, const Conditions &more) {
  Conditions both;
  std::ranges::set_union(sets[set], more, std::back_inserter(both));
  return intern(both);
}

unsigned Analysis::visitMerge(graph::NodeOp node) {
  SmallVector<unsigned> inputs;
  for (Value input : node.getInputs())
    if (!hasTrait(getSource(input), Trait::NextIteration))
      inputs.push_back(setOf.lookup(input));
  if (inputs.size() <= 1)
    return inputs.empty() ? 0 : inputs.front();

  Conditions common = sets[inputs.front()];
  for (unsigned input : inputs)
    llvm::erase_if(common, [&](Condition condition) {
      return !llvm::binary_search(sets[input], condition);
    });
  // With one input for each branch of one predicate, some input is live.
  Conditions extra;
  for (unsigned input : inputs)
    std::ranges::set_difference(sets[input], common, std::back_inserter(extra));
  llvm::sort(extra);
  bool coversAll = extra.size() == inputs.size() &&
                   extra.front().first == extra.back().first &&
                   widths.lookup(extra.front().first) == extra.size() &&
                   std::ranges::adjacent_find(extra) == extra.end();
  return coversAll ? intern(common)
                   : unite(intern(common), {{getSubject(node), 0}});
}

static Value skipIdentities(Value value) {
  while (hasTrait(getSource(value), Trait::Identity) &&
         getSource(value).getInputs().size() == 1)
    value = getSource(value).getInputs().front();
  return value;
}

unsigned Analysis::visit(graph::NodeOp node) {
  unsigned own = 0;
  if (hasTrait(node, Trait::Merge))
    own = visitMerge(node);
  else
    for (Value operand : node->getOperands())
      if (unsigned set = setOf.lookup(operand); set != 0 && set != own)
        own = unite(own, Conditions(sets[set]));

  unsigned after = own;
  if (hasTrait(node, Trait::Enter))
    after = unite(
        own,
        {{getSubject(node.getAttrs().get("frame_name").getAsOpaquePointer()),
          0}});
  else if (hasTrait(node, Trait::Exit))
    after = unite(own, {{getSubject(this), own}});
  for (Value result : node->getResults())
    setOf[result] = after;

  if (unsigned width = getSwitchWidth(node)) {
    unsigned subject = getSubject(
        skipIdentities(node.getInputs().back()).getAsOpaquePointer());
    widths[subject] = std::max(widths[subject], width);
    for (OpResult output : node.getOutputs())
      setOf[output] = unite(own, {{subject, output.getResultNumber()}});
  }
  return own;
}

DenseMap<Operation *, unsigned> xlac::numberByDeadness(graph::FuncOp func) {
  Analysis analysis;
  DenseMap<Operation *, unsigned> numbers;
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>())
    numbers[node] = analysis.visit(node);
  return numbers;
}
