//===- LoopResults.cpp - What later nodes get from a loop -----------------===//

#include "LoopAttempt.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// `value` itself if it is no argument of the body.
Value LoopAttempt::getResultOf(Value value) {
  auto argument = dyn_cast_if_present<BlockArgument>(value);
  if (!argument || argument.getOwner() != block)
    return value;
  return loop.getResult(argument.getArgNumber());
}

/// Tells later nodes what is known of the last value of a counter.
void LoopAttempt::noteLast(Value argument) {
  Value result = getResultOf(argument);
  if (!counters.getIterations() || node.tryEvaluateInts(result))
    return;
  if (std::optional<Size> last = counters.findLast(argument, result))
    state.sizes.setElements(result, *last);
}

Value LoopAttempt::getTensorResult(const Slot &slot, bool isUsed) {
  Value result = getResultOf(slot.argument);
  Dims dims = node.getDims(slot.argument);
  if (slot.sizes.empty() && isCounter(node, result) && isUsed)
    noteLast(slot.argument);
  for (auto &[axis, growth] : slot.plan->growths) {
    if (growth.step.getRange().least >= 0)
      noteLast(slot.sizes[axis]);
    dims[axis] = node.evaluateSize(getResultOf(slot.sizes[axis]))
                     .assume(growth.getRange());
  }
  if (!slot.plan->growths.empty())
    return node.resize(result, dims);
  state.sizes.setDims(result, dims);
  return result;
}

Value LoopAttempt::getResult(const Slot &slot, bool isUsed) {
  if (slot.argument)
    return getTensorResult(slot, isUsed);
  if (!slot.initial)
    return {};
  if (const auto *current = state.getIf<Stack>(slot.current)) {
    Stack stack = *current;
    stack.isModelGuessed = false;
    for (auto [list, column] : llvm::zip_equal(stack.columns, slot.columns))
      list = getResult(column, isUsed);
    return state.wrap(stack);
  }
  const auto *current = state.getIf<List>(slot.current);
  if (!current)
    return slot.current;

  List list = *current;
  for (Value *rows : {&list.elements, &list.extents})
    if (slot.plan->changes && *rows)
      state.sizes.setDims(getResultOf(*rows), node.getDims(*rows));
  if (slot.plan->changesLength)
    noteLast(list.length);
  for (Value *part : {&list.elements, &list.extents, &list.length})
    *part = getResultOf(*part);
  if (state.loopDepth > list.loopDepth) {
    list.demand = getResultOf(list.demand);
    list.maxDemand = slot.maxDemand;
  } else {
    list.demand = state.getIf<List>(slot.initial)->demand;
  }
  return state.wrap(list);
}
