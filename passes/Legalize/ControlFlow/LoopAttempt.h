//===- LoopAttempt.h - One lowering of a loop, under a plan ---------------===//
//
// A core.while needs the types of its values before its body exists, and should
// carry only those that change. So the body is lowered under a plan, which at
// first says that nothing changes, and lowered again whenever it proves the
// plan wrong. Plans only grow and are kept for each site, so an inner loop is
// right at once when the loop around it tries again. Only what they say of
// sizes is found anew, since that rests on the ranges of the outer values.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_CONTROLFLOW_LOOPATTEMPT_H
#define XLAC_PASSES_LEGALIZE_CONTROLFLOW_LOOPATTEMPT_H

#include "Counters.h"
#include "Regions.h"

namespace xlac::legalize {

/// Drops what `plan` says of sizes. Without sizes at run time, the shapes that
/// it has found for lists stay right.
void forgetSizes(LoopPlan &plan, const State &state);

class LoopAttempt {
public:
  LoopAttempt(Node &node, LoopPlan &plan)
      : node(node), state(node.getState()), plan(plan),
        block(state.createBlock()), counters(node) {}

  /// Nothing if the plan has had to change.
  FailureOr<std::optional<Values>> run(Value entering,
                                       mlir::Attribute condition,
                                       mlir::Attribute body,
                                       ArrayRef<Value> arguments);

private:
  /// An input of the node, or a cell that the loop writes.
  struct Slot {
    mlir::Location loc;
    Carried *plan;
    /// Outside the loop, and then at the start of an iteration.
    Value initial, current;
    /// For a tensor that changes: its argument of the body, and one for each
    /// axis whose size changes.
    Value argument = {};
    Values sizes = {};
    /// For a List: its `maxDemand` after an iteration.
    Size maxDemand = 0;
    /// For a Stack.
    std::vector<Slot> columns = {};
  };

  Value carry(Value first, const Dims &dims);
  Value carry(Value first, Increment &step);
  LogicalResult enter(Slot &slot);
  LogicalResult enterTensor(Slot &slot);
  LogicalResult enterList(Slot &slot, List list);
  LogicalResult enterStack(Slot &slot, Stack stack);

  FailureOr<Value> probeCondition(mlir::Attribute condition);
  Values getInputs() const;
  void writeCells();
  void checkLimit();
  LogicalResult lowerRound(mlir::Attribute condition, mlir::Attribute body);

  void yield(Value argument, Value result);
  void noteChange(bool &isPlanned, Value current, Value result,
                  Increment *step = nullptr);
  bool needsCheck(const Slot &slot, Growth &growth, Interval next,
                  int64_t added);
  void checkBound(const Slot &slot, Value sizes, int64_t bound);
  LogicalResult leave(Slot &slot, Value result);
  void leaveSize(Slot &slot, size_t axis, Size before, Size after);
  LogicalResult leaveList(Slot &slot, const List &current, List result);
  void leaveItems(Slot &slot, const List &current, const List &result);
  LogicalResult leaveStack(Slot &slot, Value result);
  LogicalResult refuseChange(const Slot &slot, Value result);

  Value getResultOf(Value argument);
  void noteLast(Value argument);
  LogicalResult planCapacity(const Slot &slot);
  LogicalResult planLimit();
  LogicalResult planText();
  Value getTensorResult(const Slot &slot, bool isUsed);
  Value getResult(const Slot &slot, bool isUsed);

  Node &node;
  State &state;
  LoopPlan &plan;
  mlir::Block *block;
  Counters counters;
  /// The inputs, then the cells of the plan.
  SmallVector<Slot> slots;
  Values start, next;
  core::WhileOp loop;
  bool isPlanRight = true;
  /// A slot that grows, and for which there is no bound so far.
  const Slot *endless = nullptr;
  /// The lists whose capacity is only what `--bound` allows.
  SmallVector<const Slot *> guessedLists;
};

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_CONTROLFLOW_LOOPATTEMPT_H
