//===- Fourier.cpp - Kernels of Fourier transforms ------------------------===//
//
// A unit copies as many signals as a vector has lanes into scratch memory,
// transforms them there, and hands the frequencies to the epilogue. Signals
// along the last axis are transposed on their way in and out.
//
//===----------------------------------------------------------------------===//

#include "Butterflies.h"

#include "xlac/Backends/Common/Arithmetic.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

namespace {
class FourierEmitter {
public:
  FourierEmitter(Task &task, FourierOp op);

  void emit();

private:
  using Mover = void (FourierEmitter::*)(const Index &, const Index &);

  /// Copies the input at `offset` to the first lanes of `slot`.
  void read(const Index &offset, const Index &slot);
  /// The reverse, for the slot that holds `frequency`.
  void write(const Index &offset, const Index &frequency);
  Index findSlot(const Index &frequency);
  /// Transposes each square of slots among the first `count`.
  void transpose(int64_t count, function_ref<Index(const Index &)> getSlot);

  void emitRows(const Extents &rows, const Index &first, const Index &end);
  void emitColumns(const Index &outer, const Index &tile);

  Task &task;
  KernelBuilder &b;
  IndexSpace &space;
  FourierOp op;
  DType type;
  int64_t length, count, inner, lanes;
  Butterflies butterflies;
  Slots signals;
  /// The slot of each frequency. Those past the length keep their own.
  Buffer slotTable;
};
} // namespace

FourierEmitter::FourierEmitter(Task &task, FourierOp op)
    : task(task), b(task.b), space(task.space), op(op),
      type(getPartType(getDType(op.getResult()))),
      length(getShape(op.getInput())[op.getAxis()]),
      count(getShape(op)[op.getAxis()]),
      inner(getNumElements(getShape(op).drop_front(op.getAxis() + 1))),
      lanes(task.target.getLanes(type)),
      butterflies(task, type, lanes, length, op.getInverse()),
      signals(task, type, lanes, llvm::alignTo(length, lanes)) {
  SmallVector<int32_t> slots(llvm::alignTo(count, lanes));
  for (int64_t k : llvm::seq(std::ssize(slots)))
    slots[k] = static_cast<int32_t>(k < length ? butterflies.findSlot(k) : k);
  slotTable = task.defineTable(
      Tensor::copyOf<int32_t>(DType::I32, std::ssize(slots), slots));
}

Index FourierEmitter::findSlot(const Index &frequency) {
  return b.bind(b.load(slotTable, frequency),
                Interval::below(llvm::alignTo(length, lanes)));
}

void FourierEmitter::read(const Index &offset, const Index &slot) {
  DType from = getDType(op.getInput());
  Value x = b.splat(task.elements.emit(op.getInput(), offset),
                    space.getWidth(offset));
  Value zero = emitZero(b, type);
  auto getPart = [&](UnaryKind part) {
    return b.widen(emitUnary(b, part, from, x), lanes, zero);
  };
  signals.store(slot, isComplex(from)
                          ? ComplexVector{getPart(UnaryKind::Real),
                                          getPart(UnaryKind::Imag)}
                          : ComplexVector{b.widen(x, lanes, zero), zero});
}

void FourierEmitter::write(const Index &offset, const Index &frequency) {
  auto [re, im] = signals.load(findSlot(frequency), space.getWidth(offset));
  task.emitEpilogue(op, offset,
                    emitBinary(b, BinaryKind::Complex, type, re, im));
}

void FourierEmitter::transpose(int64_t count,
                               function_ref<Index(const Index &)> getSlot) {
  b.forEach(0, llvm::divideCeilSigned(count, lanes), [&](const Index &square) {
    Coordinates slots;
    for (int64_t row : llvm::seq(lanes))
      slots.push_back(getSlot(square * lanes + row));
    signals.transpose(slots);
  });
}

/// Before it is transposed, a square has a run of one signal in each slot.
void FourierEmitter::emitRows(const Extents &rows, const Index &first,
                              const Index &end) {
  auto forEachRun = [&](int64_t size, Mover move) {
    rows.enumerate(first, end, [&](const Index &number, const Index &row) {
      Index lane =
          b.bind(b.materialize(number - first), Interval::below(lanes));
      auto moveRun = [&](const Index &run, int64_t width) {
        (this->*move)(row * size + run * lanes + space.getLanes(width),
                      run * lanes + lane);
      };
      b.forEach(0, size / lanes,
                [&](const Index &run) { moveRun(run, lanes); });
      if (size % lanes != 0)
        moveRun(size / lanes, size % lanes);
    });
  };
  forEachRun(length, &FourierEmitter::read);
  transpose(length, [](const Index &slot) { return slot; });
  butterflies.emit(signals);
  transpose(count, [&](const Index &frequency) { return findSlot(frequency); });
  forEachRun(count, &FourierEmitter::write);
}

void FourierEmitter::emitColumns(const Index &outer, const Index &tile) {
  auto forEachRow = [&](int64_t size, Mover move) {
    task.withTile(tile, inner, lanes, [&](const Index &own, int64_t width) {
      b.forEach(0, size, [&](const Index &row) {
        (this->*move)((outer * size + row) * inner + own * lanes +
                          space.getLanes(width),
                      row);
      });
    });
  };
  forEachRow(length, &FourierEmitter::read);
  butterflies.emit(signals);
  forEachRow(count, &FourierEmitter::write);
}

void FourierEmitter::emit() {
  Extents result = Extents::ofRoots(task.elements);
  Extents outer =
      result.project(count * inner, result.getBound() / (count * inner));
  if (inner == 1) {
    Index rows = outer.getCount();
    return task.forEachUnit({b.divideUp(rows, lanes)}, [&](ArrayRef<Index> at) {
      emitRows(outer, at[0] * lanes, b.min((at[0] + 1) * lanes, rows));
    });
  }
  Index tiles = b.divideUp(result.project(1, inner).getEnd(), lanes);
  task.forEachUnit({outer.getCount(), tiles}, [&](ArrayRef<Index> at) {
    emitColumns(outer.locate(at[0]), at[1]);
  });
}

void cpu::emitFourierKernel(Task &task, FourierOp op) {
  FourierEmitter(task, op).emit();
}
