//===- Branches.cpp - The branch in which each value is live --------------===//

#include "Branches.h"

#include "Outliner.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Support/Location.h"

#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace xlac;

static bool encloses(const Branch *outer, const Branch *inner) {
  while (outer && inner && inner->depth > outer->depth)
    inner = inner->parent;
  return !outer || inner == outer;
}

static std::string describe(const Branch *branch) {
  if (!branch)
    return "always";
  std::string value = std::to_string(branch->index);
  if (hasTrait(branch->source, Trait::Switch))
    value = branch->index == 0 ? "false" : "true";
  StringRef name = getNodeName(branch->predicate.getLoc());
  return "when " + (name.empty() ? "a predicate" : "'" + name.str() + "'") +
         " is " + value;
}

FailureOr<const Branch *> Branches::joinOperands(graph::NodeOp node) {
  const Branch *deepest = nullptr;
  for (Value operand : node->getOperands()) {
    const Branch *branch = lookup(operand);
    if (encloses(deepest, branch))
      deepest = branch;
    else if (!encloses(branch, deepest))
      return emitError(node.getLoc())
             << "one input is live " << describe(deepest) << ", and another "
             << describe(branch)
             << "; a value leaves its branch only through a Merge";
  }
  return deepest;
}

FailureOr<const Branch *> Branches::closeConditional(graph::NodeOp merge) {
  if (merge.getInputs().empty() || merge.getOutputs().size() > 2)
    return emitError(merge.getLoc(),
                     "Merge has at least one input, and two outputs");
  const Branch *first = lookup(merge.getInputs().front());
  llvm::SmallBitVector isTaken(first ? first->width : 0);
  for (Value input : merge.getInputs()) {
    const Branch *branch = lookup(input);
    if (!branch)
      return emitError(merge.getLoc())
             << "its input '" << getNodeName(input.getLoc())
             << "' is always live, but a Merge must take one value from each "
                "branch of a conditional";
    if (branch->parent != first->parent ||
        branch->predicate != first->predicate ||
        branch->width != first->width || isTaken.test(branch->index))
      return emitError(merge.getLoc())
             << "one input is live " << describe(first) << ", and another "
             << describe(branch)
             << ", but a Merge must take one value from each branch of a "
                "conditional";
    isTaken.set(branch->index);
  }
  if (!isTaken.all())
    return emitError(merge.getLoc())
           << "it has inputs from " << isTaken.count() << " of "
           << isTaken.size() << " branches, but needs one from each";

  // A Merge waits for its control edges whether they are live or dead.
  for (Value edge : merge.getAfter()) {
    const Branch *branch = lookup(edge);
    if (!encloses(branch, first->parent) &&
        llvm::none_of(merge.getInputs(),
                      [&](Value input) { return lookup(input) == branch; }))
      return emitError(merge.getLoc())
             << "it waits for '" << getNodeName(edge.getLoc())
             << "', which is in a branch of another conditional";
  }
  return first->parent;
}

LogicalResult Branches::openConditional(graph::NodeOp node,
                                        const Branch *parent) {
  unsigned width = getSwitchWidth(node);
  if (width == 0)
    return emitError(node.getLoc())
           << node.getOp() << " has two inputs, and "
           << (hasTrait(node, Trait::SwitchN) ? "num_outs" : "two")
           << " outputs";
  unsigned depth = parent ? parent->depth + 1 : 1;
  if (depth > maxNesting)
    return emitError(node.getLoc())
           << "control flow is nested more than " << maxNesting << " deep";
  Value predicate = getOriginal(node.getInputs()[1]);
  Value data = getOriginal(node.getInputs()[0]);
  for (OpResult output : node.getOutputs()) {
    unsigned index = output.getResultNumber();
    const Branch *&branch = branchesByKey[{parent, predicate, index, width}];
    if (!branch)
      branch = &branches.emplace_back(
          Branch{parent, predicate, index, width, depth, node});
    valueBranches[output] = branch;
    originals[output] = data;
  }
  return success();
}

LogicalResult Branches::analyze(graph::FuncOp func) {
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>()) {
    FailureOr<const Branch *> branch = hasTrait(node, Trait::Merge)
                                           ? closeConditional(node)
                                           : joinOperands(node);
    if (failed(branch))
      return failure();
    if (*branch)
      for (Value result : node->getResults())
        valueBranches[result] = *branch;
    if (hasTrait(node, Trait::Switch | Trait::SwitchN)) {
      if (failed(openConditional(node, *branch)))
        return failure();
    } else if (hasTrait(node, Trait::Identity) && !node.getInputs().empty()) {
      Value original = getOriginal(node.getInputs().front());
      originals[node->getResult(0)] = original;
    }
  }
  for (Value result : func.getBody()->getTerminator()->getOperands())
    if (const Branch *branch = lookup(result))
      return emitError(result.getLoc())
             << "it is fetched, but is live only " << describe(branch)
             << "; fetch a Merge after it, or fix the predicate with --const";
  return success();
}
