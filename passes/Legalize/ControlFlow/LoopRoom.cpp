//===- LoopRoom.cpp - Plans room for what grows in a loop -----------------===//

#include "LoopAttempt.h"

#include "Builders/TextSize.h"

#include "xlac/Support/Location.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Gives the loop the capacity that a list demands of it.
LogicalResult LoopAttempt::planCapacity(const Slot &slot) {
  for (const Slot &column : slot.columns)
    XLAC_TRY(planCapacity(column));
  const List *list = slot.initial ? state.getIf<List>(slot.current) : nullptr;
  Carried &carried = *slot.plan;
  if (!list || !carried.changesDemand || state.loopDepth > list->loopDepth)
    return success();

  Size capacity = slot.maxDemand;
  Size limit = list->maxLength.value_or(-1);
  if (std::optional<Shape> demand =
          node.tryEvaluateInts(getResultOf(list->demand))) {
    capacity = demand->front();
  } else if (isAtMost(0, limit) && isBounded(limit.getRange())) {
    capacity = minimum(capacity, limit);
  } else if (!isBounded(capacity.getRange())) {
    // Where the iterations are bounded, it is an index that depends on data.
    std::optional<int64_t> bound = node.findBound();
    if (!bound || !counters.getIterations()) {
      endless = &slot;
      return success();
    }
    capacity = state.getIf<List>(slot.initial)->capacity.getBound() + *bound;
    guessedLists.push_back(&slot);
  }
  if (isAtMost(capacity, list->capacity) || capacity == carried.room)
    return success();
  // One formula is tried. After that, plans only grow.
  if (capacity.isFixed() || carried.room != 0)
    carried.capacity = std::max(capacity.getBound(), list->capacity.getBound());
  else
    carried.room = capacity;
  isPlanRight = false;
  return success();
}

static void forgetCarriedSizes(Carried &carried, bool hasSizes) {
  carried.growths.clear();
  carried.room = 0;
  if (hasSizes || (carried.itemShape && carried.itemShape->ragged.any())) {
    carried.capacity = 0;
    carried.itemShape.reset();
    carried.common = {};
    carried.commonChanges = 0;
  }
  for (Carried &column : carried.columns)
    forgetCarriedSizes(column, hasSizes);
}

void legalize::forgetSizes(LoopPlan &plan, const State &state) {
  for (Carried &carried : plan.values)
    forgetCarriedSizes(carried, state.sizes.hasSizes());
  for (Carried &carried : llvm::make_second_range(plan.cells))
    forgetCarriedSizes(carried, state.sizes.hasSizes());
}

/// Bounds the iterations by `--bound`, now that nothing else has.
LogicalResult LoopAttempt::planLimit() {
  std::string name = getNodeName(endless->loc).str();
  if (counters.getIterations())
    return node.refuseUnbounded("the size to which '" + name + "' grows");
  plan.limit = node.findBound();
  if (!plan.limit)
    return node.refuseUnbounded("the number of iterations in which '" + name +
                                "' grows");
  forgetSizes(plan, state);
  isPlanRight = false;
  return success();
}

/// Gives the text that the loop makes room for all iterations.
LogicalResult LoopAttempt::planText() {
  SmallVector<core::TextOp> writers = findLastingWriters(loop);
  if (writers.empty())
    return success();
  int64_t iterations = counters.getIterations().value_or(unbounded);
  if (!plan.limit && iterations >= std::numeric_limits<int32_t>::max()) {
    plan.limit = node.findBound();
    if (!plan.limit)
      return node.refuseUnbounded("the number of iterations that make text");
    forgetSizes(plan, state);
    isPlanRight = false;
    return success();
  }
  for (core::TextOp op : writers)
    op.setRepeats(std::clamp<uint64_t>(
        llvm::SaturatingMultiply<uint64_t>(op.getRepeats(), iterations), 1,
        maxElements));
  return success();
}
