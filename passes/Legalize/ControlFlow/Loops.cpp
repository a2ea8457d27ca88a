//===- Loops.cpp - From a condition and a body to core.while --------------===//

#include "LoopAttempt.h"

#include "Sizes/SizeEvaluator.h"
#include "State/ListStorage.h"
#include "State/Variants.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static FailureOr<Value> lowerCondition(Node &node, Attribute function,
                                       ArrayRef<Value> arguments) {
  Values results = XLAC_TRY(node.call(function, arguments));
  if (results.size() != 1)
    return node.refuse("needs one result from its condition, but has {0}",
                       results.size());
  Value result =
      XLAC_TRY(node.getState().dereference(node.getLoc(), results.front()));
  if (!isTensor(result))
    return node.refuse("needs a tensor from its condition, but has {0}",
                       node.getState().describe(result));
  return toCondition(node, result);
}

static FailureOr<Values> lowerBody(Node &node, Attribute function,
                                   ArrayRef<Value> arguments) {
  Values results = XLAC_TRY(node.call(function, arguments));
  if (results.size() != arguments.size())
    return node.refuse("has {0} value(s), but its body gives {1}",
                       arguments.size(), results.size());
  return results;
}

//===----------------------------------------------------------------------===//
// Entering the loop
//===----------------------------------------------------------------------===//

/// An argument that starts as `first`, and has `dims`.
Value LoopAttempt::carry(Value first, const Dims &dims) {
  start.push_back(fitToRegion(node, first, dims.getBounds()));
  next.emplace_back();
  Value argument = block->addArgument(start.back().getType(), node.getLoc());
  state.sizes.setDims(argument, dims);
  return argument;
}

/// The same for a counter.
Value LoopAttempt::carry(Value first, Increment &step) {
  Value argument = carry(first, node.getDims(first));
  counters.add(argument, node.evaluateSize(first), anyInteger, step.getRange());
  return argument;
}

LogicalResult LoopAttempt::enterTensor(Slot &slot) {
  Value first = XLAC_TRY(state.dereference(node.getLoc(), slot.initial));
  if (isCounter(node, first) && slot.plan->growths.empty()) {
    slot.current = slot.argument = carry(first, slot.plan->step);
    return success();
  }
  Dims dims = node.getDims(first);
  slot.sizes.resize(dims.size());
  for (auto &[axis, growth] : slot.plan->growths) {
    Value size = slot.sizes[axis] = carry(node.materialize(dims[axis]), Dims());
    counters.add(size, dims[axis], growth.getRange(), growth.step.getRange());
    dims[axis] = counters.getCurrent(size);
  }
  slot.current = slot.argument = carry(first, dims);
  return success();
}

LogicalResult LoopAttempt::enterList(Slot &slot, List list) {
  Carried &carried = *slot.plan;
  list.common.join(carried.common);
  XLAC_TRY(reserve(node, list, carried.capacity));
  XLAC_TRY(reserve(node, list, carried.room));
  if (const std::optional<ItemShape> &shape = carried.itemShape) {
    if (!list.elements)
      XLAC_TRY(setItemShape(node, list, *shape));
    else if (list.shape.dims.size() == shape->dims.size())
      XLAC_TRY(setItemShape(node, list, joinShapes(list.shape, *shape)));
  }
  list.elements = getElements(node, list);
  list.extents = getExtents(node, list);
  for (Value *rows : {&list.elements, &list.extents})
    if (carried.changes && *rows)
      *rows = carry(*rows, node.getDims(*rows));
  if (carried.changesLength)
    list.length = carry(list.length, carried.step);
  if (carried.changesDemand)
    list.demand = carry(list.demand, Dims());
  slot.current = state.wrap(list);
  return success();
}

LogicalResult LoopAttempt::enterStack(Slot &slot, Stack stack) {
  Carried &carried = *slot.plan;
  if (!stack.model && carried.model) {
    XLAC_TRY(prepareStack(node, stack, carried.model));
    stack.isModelGuessed = true;
  } else if (!haveOneLayout(state, stack.model, carried.model)) {
    carried = {};
    carried.model = stack.model;
  }
  carried.columns.resize(stack.columns.size());
  for (auto [column, columnPlan] :
       llvm::zip_equal(stack.columns, carried.columns)) {
    slot.columns.push_back({slot.loc, &columnPlan, column, Value()});
    XLAC_TRY(enter(slot.columns.back()));
    column = slot.columns.back().current;
  }
  slot.current = state.wrap(stack);
  return success();
}

LogicalResult LoopAttempt::enter(Slot &slot) {
  slot.current = slot.initial;
  if (!slot.initial)
    return success();
  if (const auto *stack = state.getIf<Stack>(slot.initial))
    return enterStack(slot, *stack);
  if (const auto *list = state.getIf<List>(slot.initial))
    return enterList(slot, *list);
  return slot.plan->changes ? enterTensor(slot) : success();
}

//===----------------------------------------------------------------------===//
// One iteration
//===----------------------------------------------------------------------===//

Values LoopAttempt::getInputs() const {
  return llvm::map_to_vector(ArrayRef(slots).take_front(plan.values.size()),
                             std::mem_fn(&Slot::current));
}

void LoopAttempt::writeCells() {
  for (auto [cell, slot] :
       llvm::zip_equal(llvm::make_first_range(plan.cells),
                       llvm::drop_begin(slots, plan.values.size())))
    state.write(cell, slot.current);
}

/// The condition of the body's arguments, in a block that is then abandoned.
FailureOr<Value> LoopAttempt::probeCondition(Attribute condition) {
  if (counters.empty())
    return Value();
  OpBuilder::InsertionGuard guard(node.getBuilder());
  node.getBuilder().setInsertionPointToEnd(state.createBlock());
  size_t outside = state.mark();
  writeCells();
  size_t entered = state.mark();
  Value holds = XLAC_TRY(lowerCondition(node, condition, getInputs()));
  bool writes = state.mark() != entered;
  state.undo(outside);
  // The body starts from what the condition wrote, not from what it tested.
  return writes ? Value() : holds;
}

/// Counts the iterations, and fails the run at one too many.
void LoopAttempt::checkLimit() {
  Value count = block->getArgument(1);
  node.check(node.compare(Predicate::Lt, count, node.materialize(*plan.limit)),
             "the iterations are over their bound of " + Twine(*plan.limit) +
                 "; compile the model with a greater --bound");
  yield(count, node.add(count, node.materialize(1)));
}

LogicalResult LoopAttempt::lowerRound(Attribute condition, Attribute body) {
  ++state.loopDepth;
  counters.narrow(XLAC_TRY(probeCondition(condition)), plan.limit);

  OpBuilder::InsertionGuard guard(node.getBuilder());
  node.getBuilder().setInsertionPointToEnd(block);
  if (plan.limit)
    checkLimit();
  for (Slot &slot : slots)
    for (auto [axis, size] : llvm::enumerate(slot.sizes))
      if (size)
        slot.current = node.resize(
            slot.current,
            node.getDims(slot.current).with(axis, counters.getCurrent(size)));

  size_t outside = state.mark();
  writeCells();
  Values results = XLAC_TRY(lowerBody(node, body, getInputs()));
  next.front() = XLAC_TRY(lowerCondition(node, condition, results));
  --state.loopDepth;

  for (Cell cell : llvm::make_first_range(plan.cells))
    results.push_back(state.read(cell));
  for (auto [slot, result] : llvm::zip_equal(slots, results))
    XLAC_TRY(leave(slot, result));
  // A cell with no value before the loop has none after it, nor between
  // iterations.
  for (auto [cell, content] : state.undo(outside))
    if (state.read(cell) && plan.cells.try_emplace(cell).second)
      isPlanRight = false;
  return success();
}

//===----------------------------------------------------------------------===//
// The whole loop
//===----------------------------------------------------------------------===//

FailureOr<std::optional<Values>> LoopAttempt::run(Value entering,
                                                  Attribute condition,
                                                  Attribute body,
                                                  ArrayRef<Value> arguments) {
  for (auto [input, carried, argument] :
       llvm::zip_equal(node.getOp().getInputs(), plan.values, arguments))
    slots.push_back({input.getLoc(), &carried, argument, Value()});
  for (auto &[cell, carried] : plan.cells)
    slots.push_back({state.getLoc(cell), &carried, state.read(cell), Value()});
  carry(entering, Dims());
  if (plan.limit)
    carry(node.materialize(0), Dims());
  for (Slot &slot : slots)
    XLAC_TRY(enter(slot));
  XLAC_TRY(lowerRound(condition, body));
  if (isPlanRight && endless)
    XLAC_TRY(planLimit());
  if (!isPlanRight)
    return std::optional<Values>();

  loop = core::WhileOp::create(node.getBuilder(), node.getLoc(),
                               ValueRange(start).getTypes(), start);
  fillRegion(node, loop.getRegion(), block, next);
  for (const Slot &slot : slots)
    XLAC_TRY(planCapacity(slot));
  if (endless)
    XLAC_TRY(planLimit());
  if (isPlanRight)
    XLAC_TRY(planText());
  if (!isPlanRight) {
    Block *abandoned = state.createBlock();
    loop->moveBefore(abandoned, abandoned->end());
    return std::optional<Values>();
  }

  for (const Slot *slot : guessedLists) {
    const List &list = *state.getIf<List>(slot->current);
    checkBound(*slot, getResultOf(list.demand), list.capacity.getBound());
  }
  ValueRange outputs = node.getOp().getOutputs();
  Values results;
  for (auto [index, slot] : llvm::enumerate(slots))
    results.push_back(
        getResult(slot, index < outputs.size() && !outputs[index].use_empty()));
  for (auto [cell, content] :
       llvm::zip_equal(llvm::make_first_range(plan.cells),
                       llvm::drop_begin(results, arguments.size())))
    state.write(cell, content);
  results.truncate(arguments.size());
  return std::optional(results);
}

/// Whether the next round is better lowered by itself. The rank of a Squeeze
/// without axes follows from sizes, which are fixed in a round that starts from
/// constants, but may depend on data in the loop. `tf.norm` has such a loop.
/// Only an innermost loop qualifies, since nested ones would multiply rounds.
static bool needsOwnRound(Node &node, Attribute body,
                          ArrayRef<Value> arguments) {
  auto isKnown = [&](Value leaf) {
    return SizeEvaluator::isSmall(leaf) &&
           node.getLegalizer().evaluate(leaf).has_value();
  };
  auto hasOpenRank = [](graph::NodeOp op) {
    auto axes = op.getAttrs().getAs<ArrayAttr>("squeeze_dims");
    return op.getOp() == "Squeeze" && (!axes || axes.empty());
  };
  auto function = SymbolTable::lookupNearestSymbolFrom<graph::FuncOp>(
      node.getOp(), cast<FlatSymbolRefAttr>(body));
  return function &&
         llvm::any_of(function.getBody()->getOps<graph::NodeOp>(),
                      hasOpenRank) &&
         !holdsControlFlow(node, body, {"While"}) &&
         llvm::all_of(getLeaves(node, arguments), isKnown);
}

FailureOr<Values> legalize::buildWhile(Node &node, Attribute condition,
                                       Attribute body,
                                       ArrayRef<Value> arguments) {
  constexpr int maxOwnRounds = 64;
  Values values(arguments);
  Value entering = XLAC_TRY(lowerCondition(node, condition, values));
  for (int round = 0;
       round < maxOwnRounds && node.evaluateSize(entering) == 1 &&
       needsOwnRound(node, body, values);
       ++round) {
    values = XLAC_TRY(lowerBody(node, body, values));
    entering = XLAC_TRY(lowerCondition(node, condition, values));
  }
  // The range of an outer counter may also rule the loop out. Its body would
  // then be lowered for values that it never sees, and might be refused.
  if (node.evaluateSize(entering) == 0)
    return values;

  LoopPlan &plan = node.getState().getPlan(node);
  plan.values.resize(values.size());
  plan.limit = node.getLegalizer().findNodeBound(node.getLoc());
  forgetSizes(plan, node.getState());
  // The limit on inlined nodes ends this if nothing else does.
  while (true)
    if (std::optional<Values> results = XLAC_TRY(
            LoopAttempt(node, plan).run(entering, condition, body, values)))
      return *results;
}
