//===- HeapSort.cpp - Sorting within one thread ---------------------------===//

#include "HeapSort.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Backends/Common/Lines.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using arith::CmpIPredicate;

Value cuda::emitPrecedes(KernelBuilder &b, DType type, SortEntry lhs,
                         SortEntry rhs) {
  auto exceeds = [&](Value x, Value y) {
    Value greater = emitCompare(b, Predicate::Gt, type, x, y);
    if (!isFloat(type))
      return greater;
    Value xIsNan = emitIsNan(b, x), yIsNan = emitIsNan(b, y);
    return b.apply<arith::OrIOp>(greater,
                                 b.compare(CmpIPredicate::ugt, xIsNan, yIsNan));
  };
  Value isAhead = exceeds(lhs.key, rhs.key);
  Value isBehind = exceeds(rhs.key, lhs.key);
  Value isEarlier = b.compare(CmpIPredicate::slt, lhs.position, rhs.position);
  return b.select(b.apply<arith::OrIOp>(isAhead, isBehind), isAhead, isEarlier);
}

namespace {
/// Selects and sorts with a heap that lives in the row of the result, and whose
/// top is the position that belongs last. That needs no other memory.
class RowSorter {
public:
  RowSorter(ElementEmitter &elements, SortOp op, Index row)
      : elements(elements), b(elements.getBuilder()), input(op.getInput()),
        row(std::move(row)), length(getShape(input).back()),
        count(getShape(op).back()) {}

  void emit();

private:
  Value get(const Index &slot) {
    return b.load(elements.getResultBuffer(0), row * count + slot);
  }
  void set(const Index &slot, Value position) {
    b.store(elements.getResultBuffer(0), row * count + slot, position);
  }
  Value toPosition(const Index &index) {
    return b.resizeInteger(b.materialize(index), b.getI32Type(),
                           /*isSigned=*/true);
  }
  Value precedes(Value lhs, Value rhs);
  void sink(Value position, const Index &slot, const Index &size);

  ElementEmitter &elements;
  KernelBuilder &b;
  Value input;
  Index row;
  int64_t length, count;
};
} // namespace

Value RowSorter::precedes(Value lhs, Value rhs) {
  auto getKey = [&](Value position) {
    return elements.emit(input, row * length +
                                    b.bind(position, Interval::below(length)));
  };
  SortEntry first = {getKey(lhs), lhs}, second = {getKey(rhs), rhs};
  return emitPrecedes(b, getDType(input), first, second);
}

/// Puts `position` in the hole at `slot` of a heap of `size`, or below it.
void RowSorter::sink(Value position, const Index &slot, const Index &size) {
  Interval slots = Interval::below(count);
  // The loop carries the slot of the hole, and whether it has just moved down.
  Values end = b.loopWhile(
      {b.materialize(slot), b.integer(b.getI1Type(), 1)},
      [&](ArrayRef<Value> state) {
        Value left = b.materialize(b.bind(state[0], slots) * 2 + 1);
        return b.both(state[1],
                      b.compare(CmpIPredicate::slt, left, b.materialize(size)));
      },
      [&](ArrayRef<Value> state) {
        Index hole = b.bind(state[0], slots);
        Index left = hole * 2 + 1, right = b.min(left + 1, size - 1);
        Value leftPosition = get(left), rightPosition = get(right);
        Value takesRight = precedes(leftPosition, rightPosition);
        Value child = b.select(takesRight, rightPosition, leftPosition);
        Value leftSlot = b.materialize(left);
        Value childSlot = b.select(takesRight, b.materialize(right), leftSlot);
        Value moves = precedes(position, child);
        set(hole, child);
        return Values{b.select(moves, childSlot, state[0]), moves};
      });
  set(b.bind(end[0], slots), position);
}

void RowSorter::emit() {
  auto [needed, keys, size] = SortCounts::of(elements);
  b.forEach(0, size, [&](const Index &step) {
    Index slot = size - 1 - step;
    sink(toPosition(slot), slot, size);
  });
  // An empty heap has no top to compare with.
  b.forEach(size, b.min(keys, size * length), [&](const Index &candidate) {
    Value position = toPosition(candidate);
    b.ifThen(precedes(position, get(0)), [&] { sink(position, 0, size); });
  });
  b.forEach(1, size, [&](const Index &step) {
    Index last = size - step;
    Value position = get(last);
    set(last, get(0));
    sink(position, 0, last);
  });
  // The keys of the padding are the least, so they stay where they are.
  b.forEach(size, needed,
            [&](const Index &slot) { set(slot, toPosition(slot)); });
}

void cuda::emitHeapSort(ElementEmitter &elements, SortOp op, const Index &row) {
  RowSorter(elements, op, row).emit();
}
