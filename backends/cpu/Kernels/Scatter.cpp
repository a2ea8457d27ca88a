//===- Scatter.cpp - Kernels that update rows -----------------------------===//
//
// Updates of one row must keep their order, so tasks share out the columns. A
// unit is a vector of those, and a call takes all of its units together,
// row by row, unless the updates have to be gathered.
//
//===----------------------------------------------------------------------===//

#include "Skeleton.h"

#include "xlac/Backends/Common/Lines.h"
#include "xlac/Backends/Common/Reducer.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using arith::CmpIPredicate;

using Visitor = function_ref<void(const Index &)>;

namespace {
class ScatterEmitter {
public:
  ScatterEmitter(Task &task, ScatterOp op)
      : task(task), b(task.b), elements(task.elements), op(op),
        lines(Lines::of(elements.getFusion())), rows(getShape(op)[0]),
        columns(getShape(op)[1]), result(elements.getResultBuffer(0)),
        unitColumns(getUnitColumns(result.type)),
        reducer(b, op.getCombiner(), result.type),
        copied(lines.findNeededAlong(elements)),
        updates(elements, getNumElements(op.getIndices()),
                findIndexLimits(op)) {}

  void emitRows();
  void emitElements();

private:
  void copy(const Index &offset) {
    b.store(result, offset, elements.emit(op.getInput(), offset));
  }
  void combine(const Buffer &buffer, const Index &offset, Value value) {
    b.store(buffer, offset,
            reducer.combineElements(b.load(buffer, offset), value));
  }
  /// Whether a vector of a row of updates is put together lane by lane.
  bool gathersUpdates();
  /// Does all the work on the vectors of columns that `forEachColumn` visits.
  void emitColumns(function_ref<void(Visitor)> forEachColumn);
  void combineEach(Value indices, Value values);
  void combineRun(Value index, Value values, int64_t count);
  Value isInRange(Value indices) {
    return b.compare(
        CmpIPredicate::ult,
        b.resizeInteger(indices, b.getI64Type(), /*isSigned=*/true), rows);
  }
  /// Runs `body` for vectors of `lanes`, and then for single positions.
  void forEachVector(const Extents &needed, int64_t lanes, Visitor body);

  Task &task;
  KernelBuilder &b;
  ElementEmitter &elements;
  ScatterOp op;
  Lines lines;
  int64_t rows, columns;
  Buffer result;
  int64_t unitColumns;
  Reducer reducer;
  /// The rows of the input, and the indices, that a run needs.
  Extents copied, updates;
};
} // namespace

bool ScatterEmitter::gathersUpdates() {
  Block *trial = task.emitTrial([&] {
    auto addCounter = [&](int64_t count) {
      return b.bind(b.integer(b.getOffsetType(), 0), Interval::below(count));
    };
    Index start = addCounter(updates.getBound()) * columns;
    start += addCounter(columns / unitColumns) * unitColumns;
    elements.emit(op.getUpdates(), start + task.space.getLanes(unitColumns));
  });
  return !trial->getOps<vector::FromElementsOp>().empty();
}

void ScatterEmitter::emitRows() {
  int64_t whole = columns / unitColumns, rest = columns % unitColumns;
  auto [first, last] = task.takeUnits(
      llvm::divideCeilSigned(columns, unitColumns),
      b.divideUp(lines.findNeeded(elements).getEnd(), unitColumns));
  auto forEachColumn = [&](Visitor body) {
    b.forEach(first, b.min(last, whole), [&](const Index &unit) {
      body(unit * unitColumns + task.space.getLanes(unitColumns));
    });
    if (rest > 0)
      b.ifThen(b.isLess(whole, last),
               [&] { body(whole * unitColumns + task.space.getLanes(rest)); });
  };
  b.ifThen(b.isLess(first, last), [&] {
    if (whole == 0 || !gathersUpdates())
      return emitColumns(forEachColumn);
    // The addresses that a vector is gathered from then serve for all rows.
    forEachColumn([&](const Index &column) {
      emitColumns([&](Visitor body) { body(column); });
    });
  });
}

void ScatterEmitter::emitColumns(function_ref<void(Visitor)> forEachColumn) {
  if (!elements.getFusion().getInPlace())
    copied.forEach(0, copied.getCount(), [&](const Index &row) {
      forEachColumn([&](const Index &column) { copy(row * columns + column); });
    });
  updates.forEach(0, updates.getCount(), [&](const Index &update) {
    Value index = elements.emit(op.getIndices(), update);
    b.ifThen(isInRange(index), [&] {
      Index row = b.bind(index, Interval::below(rows));
      forEachColumn([&](const Index &column) {
        combine(result, row * columns + column,
                elements.emit(op.getUpdates(), update * columns + column));
      });
    });
  });
}

void ScatterEmitter::forEachVector(const Extents &needed, int64_t lanes,
                                   Visitor body) {
  int64_t length = needed.getRowLength();
  Extents runs = needed.project(length, needed.getBound() / length);
  Extents inRun = needed.project(1, length);
  Index end = inRun.getEnd(), vectors = task.space.divide(end, lanes);
  runs.forEach(0, runs.getCount(), [&](const Index &run) {
    auto visit = [&](const Index &position) {
      inRun.assumeInside(position);
      body(run * length + position);
    };
    b.forEach(0, vectors, [&](const Index &vector) {
      visit(vector * lanes + task.space.getLanes(lanes));
    });
    b.forEach(vectors * lanes, end, visit);
  });
}

/// An update whose index is out of range goes to scratch memory, since a branch
/// for it could not be predicted. The addresses pass through memory too, which
/// is quicker than taking them out of a vector.
void ScatterEmitter::combineEach(Value indices, Value values) {
  int64_t width = getWidth(indices), bytes = getByteWidth(result.type);
  Buffer waste = task.allocateScratch(result.type, width);
  Buffer addresses = task.allocateScratch(DType::I64, width);
  auto locate = [&](const Buffer &buffer, Value positions) {
    positions = b.resizeInteger(positions, b.getI64Type(), /*isSigned=*/true);
    return b.apply<arith::AddIOp>(
        LLVM::PtrToIntOp::create(b, b.getI64Type(), buffer.pointer),
        b.apply<arith::MulIOp>(positions, bytes));
  };
  Index lanes = task.space.getLanes(width);
  Value own = locate(result, indices),
        spare = locate(waste, b.materialize(lanes));
  b.store(addresses, lanes, b.select(isInRange(indices), own, spare));
  for (int64_t lane : llvm::seq(width)) {
    Value address = LLVM::IntToPtrOp::create(b, result.pointer.getType(),
                                             b.load(addresses, lane));
    combine({address, result.type, 1}, 0, b.getLane(values, lane));
  }
}

/// Within a long segment, the total can stay in a register.
void ScatterEmitter::combineRun(Value index, Value values, int64_t count) {
  Index row = b.bind(index, Interval::below(rows));
  if (op.getCombiner() == Combiner::Min || op.getCombiner() == Combiner::Max)
    return combine(result, row, reducer.combineLanes(values).front());
  Value total = b.load(result, row);
  for (int64_t lane : llvm::seq(count))
    total = reducer.combineElements(total, b.getLane(values, lane));
  b.store(result, row, total);
}

/// For rows of one element. Indices and updates are computed in vectors, and a
/// vector without an index in range is skipped.
void ScatterEmitter::emitElements() {
  int64_t lanes =
      std::min(task.getLanes(op.getIndices()), task.getLanes(op.getUpdates()));
  auto scatterVector = [&](const Index &offset) {
    int64_t width = task.space.getWidth(offset);
    Value indices = b.splat(elements.emit(op.getIndices(), offset), width);
    Value isAnyValid = isInRange(indices), first = b.getLane(indices, 0);
    if (width > 1)
      isAnyValid =
          vector::ReductionOp::create(b, vector::CombiningKind::OR, isAnyValid);
    b.ifThen(isAnyValid, [&] {
      Value values = elements.emit(op.getUpdates(), offset);
      if (width == 1)
        return combineRun(first, values, 1);
      b.ifAll(
          b.compare(CmpIPredicate::eq, indices, first), TypeRange(),
          [&] {
            combineRun(first, values, width);
            return Values();
          },
          [&] {
            combineEach(indices, values);
            return Values();
          });
    });
  };
  task.forEachUnit(1, [&](const Index &) {
    if (!elements.getFusion().getInPlace())
      forEachVector(copied, task.getLanes(op.getInput()),
                    [&](const Index &offset) { copy(offset); });
    forEachVector(updates, lanes, scatterVector);
  });
}

void cpu::emitScatterKernel(Task &task, ScatterOp op) {
  ScatterEmitter emitter(task, op);
  if (getShape(op).back() == 1)
    emitter.emitElements();
  else
    emitter.emitRows();
}
