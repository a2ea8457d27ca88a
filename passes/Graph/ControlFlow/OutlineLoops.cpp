//===- OutlineLoops.cpp - TF1 loops as While nodes ------------------------===//
//
// Each variable of a TF1 loop is a ring of nodes, and one LoopCond steers the
// Switches of all rings:
//
//   Enter -> Merge -> Switch -(false)-> Exit
//              ^        | (true)
//     NextIteration <- body
//
//===----------------------------------------------------------------------===//

#include "Outliner.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Reachability.h"

#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace xlac;

namespace {
/// The nodes that make up an outermost loop.
struct Loop {
  SmallVector<graph::NodeOp> enters, merges, switches, exits;
  graph::NodeOp condition;
};

/// Where a value exists: `depth` loops deep, the outermost being `frame`.
struct Place {
  StringAttr frame;
  unsigned depth = 0;
};

class LoopOutliner {
public:
  explicit LoopOutliner(Outlined &outlined) : outlined(outlined) {}

  LogicalResult run(graph::FuncOp func);

private:
  FailureOr<Place> getPlaceOfOperands(graph::NodeOp node);
  LogicalResult addNode(graph::NodeOp node);
  FailureOr<Value> resolve(Value value, bool isInBody);
  LogicalResult replaceExits(const Loop &loop, graph::NodeOp whileNode);
  LogicalResult replace(StringRef frame, Loop &loop);

  Outlined &outlined;
  llvm::MapVector<StringAttr, Loop> loops;
  /// Of each node's results. Nodes outside all loops are left out.
  DenseMap<Operation *, Place> places;
  /// The nodes of the `loops`, which have no counterpart in a function.
  DenseSet<Operation *> skeleton;
  /// The LoopConds of the `loops`, and the Identities that pass them on.
  DenseSet<Operation *> conditions;
};
} // namespace

static bool isBackEdge(Value value) {
  return hasTrait(getSource(value), Trait::NextIteration);
}

/// The deepest place among the operands. A value from further out, such as the
/// one for a --const, is taken as invariant.
FailureOr<Place> LoopOutliner::getPlaceOfOperands(graph::NodeOp node) {
  Place deepest;
  for (Value operand : node->getOperands()) {
    if (isBackEdge(operand)) {
      if (!hasTrait(node, Trait::Merge) || isControl(operand))
        return emitError(node.getLoc(), "it depends on a NextIteration, which "
                                        "only a loop's Merge may take");
      continue;
    }
    Place place = places.lookup(operand.getDefiningOp());
    if (place.frame && deepest.frame && place.frame != deepest.frame)
      return emitError(node.getLoc())
             << "it has inputs from the loops '" << deepest.frame.getValue()
             << "' and '" << place.frame.getValue()
             << "'; a value leaves its loop only through an Exit";
    if (place.depth > deepest.depth)
      deepest = place;
  }
  return deepest;
}

LogicalResult LoopOutliner::addNode(graph::NodeOp node) {
  FailureOr<Place> place = getPlaceOfOperands(node);
  if (failed(place))
    return failure();
  // Messages call RefEnter an Enter, and so on.
  StringRef op = node.getOp();
  op.consume_front("Ref");
  bool isLoopOp = hasTrait(node, Trait::Enter | Trait::Exit | Trait::LoopCond |
                                     Trait::NextIteration);
  if (isLoopOp &&
      (node.getInputs().size() != 1 || node.getOutputs().size() > 1))
    return emitError(node.getLoc()) << op << " has one input and one output";
  bool isLoopMerge = llvm::any_of(node.getInputs(), isBackEdge);

  auto addTo = [&](SmallVector<graph::NodeOp> Loop::*nodes) {
    (loops[place->frame].*nodes).push_back(node);
    skeleton.insert(node);
  };
  if (place->depth == 0 && hasTrait(node, Trait::Enter)) {
    place->frame = node.getAttrs().getAs<StringAttr>("frame_name");
    if (!place->frame)
      return emitError(node.getLoc(), "Enter needs the attribute frame_name");
    addTo(&Loop::enters);
  } else if (place->depth == 0 &&
             (isLoopMerge || hasTrait(node, Trait::Exit | Trait::LoopCond))) {
    return emitError(node.getLoc())
           << "this " << op << " is in no loop, as no Enter leads to it; a "
           << "tensor within a loop cannot be fed";
  } else if (place->depth == 1) {
    if (isLoopMerge) {
      addTo(&Loop::merges);
    } else if (hasTrait(node, Trait::Exit)) {
      addTo(&Loop::exits);
    } else if (hasTrait(node, Trait::Switch) && getSwitchWidth(node) != 0 &&
               conditions.contains(getSource(node.getInputs()[1]))) {
      addTo(&Loop::switches);
    } else if (hasTrait(node, Trait::LoopCond)) {
      if (std::exchange(loops[place->frame].condition, node))
        return emitError(node.getLoc())
               << "the loop '" << place->frame.getValue()
               << "' has a second LoopCond; each loop needs its own frame_name";
      skeleton.insert(node);
      conditions.insert(node);
    } else if (hasTrait(node, Trait::Identity) && node->getNumOperands() == 1 &&
               !node.getInputs().empty() &&
               conditions.contains(getSource(node.getInputs()[0]))) {
      conditions.insert(node);
    }
  }

  if (hasTrait(node, Trait::Enter))
    ++place->depth;
  else if (hasTrait(node, Trait::Exit))
    --place->depth;
  if (place->depth > 0)
    places[node] = *place;
  return success();
}

/// Looks through the skeleton, to a loop variable's Merge, a value from outside
/// or a node to copy.
FailureOr<Value> LoopOutliner::resolve(Value value, bool isInBody) {
  for (graph::NodeOp node = getSource(value);
       skeleton.contains(node) && places.contains(node);
       node = getSource(value)) {
    if (isControl(value))
      return Value();

    unsigned output = cast<OpResult>(value).getResultNumber();
    if (hasTrait(node, Trait::Merge)) {
      if (output == 0)
        return value;
      return emitError(node.getLoc(),
                       "the value_index of a loop's Merge is not supported");
    }
    if (hasTrait(node, Trait::Enter) && !isInvariantEnter(node))
      return emitError(node.getLoc(), "an Enter without is_constant must lead "
                                      "only to the Merge of a loop variable");
    if (hasTrait(node, Trait::Switch) && output == 0)
      return emitError(node.getLoc(), "the false output of a loop's Switch "
                                      "must lead only to an Exit");
    if (hasTrait(node, Trait::Switch) && !isInBody)
      return emitError(node.getLoc(), "the loop's condition depends on this "
                                      "Switch, which belongs to its body");
    value = node.getInputs().front();
  }
  return value;
}

LogicalResult LoopOutliner::replaceExits(const Loop &loop,
                                         graph::NodeOp whileNode) {
  DenseMap<Value, Value> finalValues;
  for (auto [index, merge] : llvm::enumerate(loop.merges))
    finalValues[merge->getResult(0)] = whileNode.getOutputs()[index];

  OpBuilder builder(whileNode);
  for (graph::NodeOp exit : loop.exits) {
    Value value = exit.getInputs().front();
    graph::NodeOp source = getSource(value);
    while (hasTrait(source, Trait::Identity) && source->getNumOperands() == 1) {
      value = source->getOperand(0);
      source = getSource(value);
    }
    Value result;
    if (hasTrait(source, Trait::Switch) && skeleton.contains(source) &&
        value == source->getResult(0))
      result = finalValues.lookup(source.getInputs().front());
    if (!result)
      return emitError(exit.getLoc(), "an Exit must take the false output of "
                                      "the Switch of a loop variable");
    replaceUses(exit, createIdentity(builder, exit, result));
  }
  return success();
}

LogicalResult LoopOutliner::replace(StringRef frame, Loop &loop) {
  if (!loop.condition)
    return emitError(loop.enters.front().getLoc())
           << "the loop '" << frame << "' has no LoopCond";

  // Control edges into the skeleton go to whatever runs at the same moment.
  Outliner outliner(outlined);
  SmallVector<Value> conditionResults(loop.condition->getOperands());
  SmallVector<Value> bodyResults;
  for (graph::NodeOp node :
       llvm::concat<graph::NodeOp>(loop.merges, loop.switches, loop.exits))
    llvm::append_range(conditionResults, node.getAfter());
  for (graph::NodeOp merge : loop.merges) {
    graph::NodeOp enter = getSource(merge.getInputs().front());
    graph::NodeOp next = getSource(merge.getInputs().back());
    if (!hasTrait(enter, Trait::Enter))
      std::swap(enter, next);
    if (merge.getInputs().size() != 2 || !hasTrait(enter, Trait::Enter) ||
        !hasTrait(next, Trait::NextIteration))
      return emitError(merge.getLoc(), "a loop's Merge must take one Enter and "
                                       "one NextIteration");
    if (StringAttr other = places.lookup(next).frame; other && other != frame)
      return emitError(merge.getLoc())
             << "its NextIteration belongs to the loop '" << other.getValue()
             << "', not to '" << frame << "'";
    outliner.addArgument(merge->getResult(0), enter.getInputs().front());
    llvm::append_range(bodyResults, next->getOperands());
  }
  for (graph::NodeOp enter : loop.enters) {
    outliner.addAfter(enter.getAfter());
    if (isInvariantEnter(enter))
      outliner.addArgument(enter.getInputs()[0], enter.getInputs()[0]);
  }

  Location loc = loop.condition.getLoc();
  auto outline = [&](StringRef role, ArrayRef<Value> results, bool isBody) {
    return outliner.outline(
        loc, role, results, [&](Value value) { return resolve(value, isBody); },
        [&](Value value) {
          Operation *source = value.getDefiningOp();
          return places.contains(source) && !skeleton.contains(source);
        });
  };
  FailureOr<graph::FuncOp> condition = outline("cond", conditionResults, false);
  if (failed(condition))
    return failure();
  FailureOr<graph::FuncOp> body = outline("body", bodyResults, true);
  if (failed(body))
    return failure();
  ArrayRef<Value> inputs = outliner.finishArguments();
  cast<graph::ReturnOp>(body->getBody()->getTerminator())
      .getValuesMutable()
      .append(body->getBody()->getArguments().drop_front(loop.merges.size()));

  OpBuilder builder(loop.condition);
  return replaceExits(
      loop,
      createNode(builder, loc, "While", inputs, outliner.getAfter(),
                 inputs.size(),
                 {builder.getNamedAttr("cond", SymbolRefAttr::get(*condition)),
                  builder.getNamedAttr("body", SymbolRefAttr::get(*body))}));
}

LogicalResult LoopOutliner::run(graph::FuncOp func) {
  for (graph::NodeOp node : func.getRegion().getOps<graph::NodeOp>())
    if (failed(addNode(node)))
      return failure();
  for (Value result : func.getBody()->getTerminator()->getOperands())
    if (StringAttr frame = places.lookup(result.getDefiningOp()).frame)
      return emitError(result.getLoc())
             << "it is fetched, but exists only within the loop '"
             << frame.getValue() << "'; fetch an Exit of the loop instead";
  for (auto &[frame, loop] : loops)
    if (failed(replace(frame.getValue(), loop)))
      return failure();
  return loops.empty() ? success() : keepNeededNodes(func);
}

LogicalResult xlac::outlineLoops(graph::FuncOp func, Outlined &outlined) {
  return LoopOutliner(outlined).run(func);
}
