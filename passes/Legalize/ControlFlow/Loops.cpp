//===- Loops.cpp - From a condition and a body to core.while --------------===//
//
// A core.while needs the types of its values before its body exists, and should
// carry only those that change. So the body is lowered under a plan, which at
// first says that nothing changes, and lowered again whenever it proves the
// plan wrong. Plans only grow and are kept for each site, so an inner loop is
// right at once when the loop around it tries again.
//
//===----------------------------------------------------------------------===//

#include "Regions.h"
#include "State/Lists.h"
#include "State/Variants.h"

#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// An input of the node, or a cell that the loop writes.
struct Slot {
  Location loc;
  Carried *plan;
  /// Outside the loop, and then at the start of an iteration.
  Value initial, current;
  /// Its first place among the values of the core.while.
  size_t position = 0;
  /// For a Stack.
  std::vector<Slot> columns = {};
};

/// One lowering of the loop.
class Attempt {
public:
  Attempt(Node &node, LoopPlan &plan)
      : node(node), state(node.getState()), plan(plan),
        block(state.createBlock()) {}

  /// Nothing if the plan has had to change.
  FailureOr<std::optional<Values>> run(Value entering, Attribute condition,
                                       Attribute body,
                                       ArrayRef<Value> arguments);

private:
  void carry(Value &value);
  LogicalResult enter(Slot &slot);
  LogicalResult enterStack(Slot &slot, Stack stack);
  LogicalResult leave(const Slot &slot, Value result);
  LogicalResult leaveStack(const Slot &slot, Value result);
  LogicalResult leaveList(const Slot &slot, const List &current, List result);
  LogicalResult refuseChange(const Slot &slot, Value result);
  void noteChange(bool &isPlanned, Value current, Value result);
  LogicalResult lowerRound(Attribute condition, Attribute body);
  FailureOr<Value> getResult(const Slot &slot, core::WhileOp loop);

  Node &node;
  State &state;
  LoopPlan &plan;
  Block *block;
  /// The inputs, then the cells of the plan.
  SmallVector<Slot> slots;
  Values start, next;
  bool isPlanRight = true;
};
} // namespace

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

/// Replaces `value` by an argument that starts as it.
void Attempt::carry(Value &value) {
  start.push_back(value);
  value = block->addArgument(value.getType(), node.getLoc());
}

LogicalResult Attempt::enter(Slot &slot) {
  const Carried &carried = *slot.plan;
  slot.position = start.size();
  slot.current = slot.initial;
  if (!slot.initial)
    return success();
  if (const auto *stack = state.getIf<Stack>(slot.initial))
    return enterStack(slot, *stack);
  if (const auto *initial = state.getIf<List>(slot.initial)) {
    List list = *initial;
    list.common.join(carried.common);
    XLAC_TRY(reserve(node, list, carried.capacity));
    if (carried.elementShape)
      XLAC_TRY(fixElementShape(node, list, *carried.elementShape));
    if (carried.changes)
      carry(list.elements);
    if (carried.changesLength)
      carry(list.length);
    if (carried.changesDemand)
      carry(list.demand);
    slot.current = state.wrap(list);
  } else if (carried.changes) {
    slot.current = XLAC_TRY(state.dereference(node.getLoc(), slot.initial));
    carry(slot.current);
  }
  return success();
}

LogicalResult Attempt::enterStack(Slot &slot, Stack stack) {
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

void Attempt::noteChange(bool &isPlanned, Value current, Value result) {
  if (isPlanned) {
    next.push_back(result);
  } else if (!areEqual(node, current, result)) {
    isPlanned = true;
    isPlanRight = false;
  }
}

LogicalResult Attempt::refuseChange(const Slot &slot, Value result) {
  return node.refuse("changes '{0}' from {1} to {2}, but a value must keep its "
                     "type and shape from round to round",
                     getNodeName(slot.loc), state.describe(slot.current),
                     state.describe(result));
}

LogicalResult Attempt::leaveList(const Slot &slot, const List &current,
                                 List result) {
  Carried &carried = *slot.plan;
  if (CommonItem common = current.common; common.join(result.common)) {
    carried.common = common;
    isPlanRight = false;
  }
  if (result.capacity > current.capacity) {
    carried.capacity = result.capacity;
    isPlanRight = false;
  }
  XLAC_TRY(reserve(node, result, current.capacity));
  if (current.elements) {
    XLAC_TRY(
        fixElementShape(node, result, getShape(current.elements).drop_front()));
    noteChange(carried.changes, current.elements, result.elements);
  } else if (result.elements) {
    carried.elementShape = Shape(getShape(result.elements).drop_front());
    carried.changes = true;
    isPlanRight = false;
  }
  noteChange(carried.changesLength, current.length, result.length);
  noteChange(carried.changesDemand, current.demand, result.demand);
  return success();
}

/// What an empty stack is given may differ from one attempt to the next, as
/// fewer of the loop's values are taken to be constant.
LogicalResult Attempt::leaveStack(const Slot &slot, Value result) {
  const auto *stack = state.getIf<Stack>(result);
  if (stack && haveOneLayout(state, stack->model, slot.plan->model)) {
    for (auto [column, list] : llvm::zip_equal(slot.columns, stack->columns))
      XLAC_TRY(leave(column, list));
    return success();
  }
  if (!stack || !stack->model || state.getIf<Stack>(slot.initial)->model)
    return refuseChange(slot, result);
  *slot.plan = {};
  slot.plan->model = stack->model;
  isPlanRight = false;
  return success();
}

LogicalResult Attempt::leave(const Slot &slot, Value result) {
  if (!slot.initial)
    return success();
  if (state.getIf<Stack>(slot.current))
    return leaveStack(slot, result);
  if (const auto *current = state.getIf<List>(slot.current)) {
    const auto *list = state.getIf<List>(result);
    if (!list || list->type != current->type ||
        (list->elements && current->elements &&
         getShape(list->elements).drop_front() !=
             getShape(current->elements).drop_front()))
      return refuseChange(slot, result);
    return leaveList(slot, *current, *list);
  }
  if (!isTensor(slot.current) && areEqual(node, slot.current, result))
    return success();
  Value current = XLAC_TRY(state.dereference(node.getLoc(), slot.current));
  result = XLAC_TRY(state.dereference(node.getLoc(), result));
  if (!isTensor(current) || current.getType() != result.getType())
    return refuseChange(slot, result);
  noteChange(slot.plan->changes, slot.current, result);
  return success();
}

LogicalResult Attempt::lowerRound(Attribute condition, Attribute body) {
  OpBuilder::InsertionGuard guard(node.getBuilder());
  node.getBuilder().setInsertionPointToEnd(block);
  ArrayRef<Slot> inputs = ArrayRef(slots).take_front(plan.values.size());
  ArrayRef<Slot> cells = ArrayRef(slots).drop_front(inputs.size());

  size_t outside = state.mark();
  for (auto [cell, slot] :
       llvm::zip_equal(llvm::make_first_range(plan.cells), cells))
    state.write(cell, slot.current);
  ++state.loopDepth;
  Values results = XLAC_TRY(node.call(
      body, llvm::map_to_vector(inputs, std::mem_fn(&Slot::current))));
  if (results.size() != inputs.size())
    return node.refuse("has {0} value(s), but its body gives {1}",
                       inputs.size(), results.size());
  next.push_back(XLAC_TRY(lowerCondition(node, condition, results)));
  --state.loopDepth;

  for (auto [slot, result] : llvm::zip_equal(inputs, results))
    XLAC_TRY(leave(slot, result));
  for (auto [cell, slot] :
       llvm::zip_equal(llvm::make_first_range(plan.cells), cells))
    XLAC_TRY(leave(slot, state.read(cell)));
  // A cell with no value before the loop has none after it, nor between
  // iterations.
  for (auto [cell, content] : state.undo(outside))
    if (state.read(cell) && plan.cells.try_emplace(cell).second)
      isPlanRight = false;
  return success();
}

FailureOr<Value> Attempt::getResult(const Slot &slot, core::WhileOp loop) {
  Carried &carried = *slot.plan;
  if (!slot.initial)
    return Value();
  if (const auto *current = state.getIf<Stack>(slot.current)) {
    Stack stack = *current;
    stack.isModelGuessed = false;
    for (auto [list, column] : llvm::zip_equal(stack.columns, slot.columns))
      list = XLAC_TRY(getResult(column, loop));
    return state.wrap(stack);
  }
  size_t position = slot.position;
  const auto *current = state.getIf<List>(slot.current);
  if (!current)
    return carried.changes ? loop.getResult(position) : slot.current;

  List list = *current;
  if (carried.changes)
    list.elements = loop.getResult(position++);
  if (carried.changesLength)
    list.length = loop.getResult(position++);
  if (!carried.changesDemand)
    return state.wrap(list);
  list.demand = loop.getResult(position);
  if (state.loopDepth > list.loopDepth)
    return state.wrap(list);

  std::optional<int64_t> capacity = list.maxLength;
  if (std::optional<Shape> demand = node.tryEvaluateInts(list.demand))
    capacity = demand->front();
  if (!capacity)
    return node.refuse(
        "lengthens the list '{0}', which has no max_num_elements, and so needs "
        "its final length at compile time, but {1}",
        getNodeName(slot.loc), node.getLegalizer().explainUnknown(list.demand));
  if (*capacity > list.capacity) {
    carried.capacity = *capacity;
    isPlanRight = false;
  }
  list.demand = start[position];
  return state.wrap(list);
}

FailureOr<std::optional<Values>> Attempt::run(Value entering,
                                              Attribute condition,
                                              Attribute body,
                                              ArrayRef<Value> arguments) {
  for (auto [input, carried, argument] :
       llvm::zip_equal(node.getOp().getInputs(), plan.values, arguments))
    slots.push_back({input.getLoc(), &carried, argument, Value()});
  for (auto &[cell, carried] : plan.cells)
    slots.push_back({state.getLoc(cell), &carried, state.read(cell), Value()});
  carry(entering);
  for (Slot &slot : slots)
    XLAC_TRY(enter(slot));
  XLAC_TRY(lowerRound(condition, body));
  if (!isPlanRight)
    return std::optional<Values>();

  auto loop = core::WhileOp::create(node.getBuilder(), node.getLoc(),
                                    ValueRange(start).getTypes(), start);
  fillRegion(node, loop.getRegion(), block, next);
  Values results;
  for (const Slot &slot : slots)
    results.push_back(XLAC_TRY(getResult(slot, loop)));
  if (!isPlanRight) {
    Block *abandoned = state.createBlock();
    loop->moveBefore(abandoned, abandoned->end());
    return std::optional<Values>();
  }
  for (auto [cell, content] :
       llvm::zip_equal(llvm::make_first_range(plan.cells),
                       llvm::drop_begin(results, arguments.size())))
    state.write(cell, content);
  results.truncate(arguments.size());
  return std::optional(results);
}

FailureOr<Values> legalize::buildWhile(Node &node, Attribute condition,
                                       Attribute body,
                                       ArrayRef<Value> arguments) {
  Value entering = XLAC_TRY(lowerCondition(node, condition, arguments));
  if (node.tryEvaluateInts(entering) == Shape{0})
    return Values(arguments);

  // The limit on inlined nodes ends this if nothing else does.
  LoopPlan &plan = node.getState().getPlan(node);
  plan.values.resize(arguments.size());
  while (true)
    if (std::optional<Values> results = XLAC_TRY(
            Attempt(node, plan).run(entering, condition, body, arguments)))
      return *results;
}
