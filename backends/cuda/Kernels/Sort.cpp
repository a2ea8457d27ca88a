//===- Sort.cpp - Kernels that sort ---------------------------------------===//
//
// There are three ways. Very many rows get a thread and a heap each. Otherwise
// a block sorts a row in shared memory, with a bitonic network. Rows too short
// for that to pay, or of which too much is wanted for it to fit, are ranked: a
// thread for each element counts those that precede it.
//
//===----------------------------------------------------------------------===//

#include "Grid.h"
#include "HeapSort.h"

#include "xlac/Backends/Common/Reducer.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using arith::CmpIPredicate;

static constexpr int64_t maxShortLength = 2 * warpSize;

/// The most keys of 8 bytes that shared memory holds with their positions.
static int64_t getMaxSlots(const Grid &grid) {
  return llvm::bit_floor<uint64_t>(grid.getMaxSharedBytes() / (8 + 4));
}

namespace {
class SortEmitter {
public:
  explicit SortEmitter(Grid &grid);

  void emit();

private:
  /// The entry at `position` of `row`. Past its end, one that sorts last.
  SortEntry read(const Index &row, const Index &position);
  void emitRank(const Index &row, const Index &position);

  void emitBitonic(const Index &row);
  /// Shares out [0, size) among the threads of the block.
  void forEachInBlock(int64_t size, function_ref<void(const Index &)> body);
  void sortSlots();
  void orderPair(const Index &pair, Value distance, Value runLength);
  SortEntry load(const Index &slot) {
    return {b.load(keys, slot), b.load(positions, slot)};
  }
  void store(const Index &slot, SortEntry entry) {
    b.store(keys, slot, entry.key);
    b.store(positions, slot, entry.position);
  }

  Grid &grid;
  KernelBuilder &b;
  SortOp op;
  DType type;
  /// The first `count` of each row of `length` are wanted.
  int64_t length, count;
  /// The entries in shared memory.
  int64_t slots;
  Buffer keys = {}, positions = {};
};
} // namespace

SortEmitter::SortEmitter(Grid &grid)
    : grid(grid), b(grid.b),
      op(cast<SortOp>(getHero(grid.elements.getFusion()))),
      type(getDType(op.getInput())), length(getShape(op.getInput()).back()),
      count(getShape(op).back()),
      slots(ceilToPowerOf2(
          std::min(length, std::max(2 * count, getMaxSlots(grid) / 2)))) {}

SortEntry SortEmitter::read(const Index &row, const Index &position) {
  Confined inside = grid.confine(position, length);
  SortEntry entry = {
      grid.elements.emit(op.getInput(), row * length + inside.index),
      b.resizeInteger(b.materialize(b.min(position, length)), b.getI32Type(),
                      /*isSigned=*/true)};
  if (inside.isInside)
    entry.key = b.select(inside.isInside, entry.key,
                         Reducer(b, Combiner::Max, type).getIdentity().front());
  return entry;
}

void SortEmitter::emitRank(const Index &row, const Index &position) {
  SortEntry own = read(row, position);
  Type offsetType = b.getOffsetType();
  Values rank = b.loop(
      0, length, b.integer(offsetType, 0),
      [&](const Index &other, ArrayRef<Value> ahead) {
        Value precedes = emitPrecedes(b, type, read(row, other), own);
        return Values{b.apply<arith::AddIOp>(
            ahead.front(), b.castTo<arith::ExtUIOp>(precedes, offsetType))};
      });
  grid.ifBelow(b.bind(rank.front(), Interval::below(length)), count,
               [&](const Index &place) {
                 b.store(grid.elements.getResultBuffer(0), row * count + place,
                         own.position);
               });
}

void SortEmitter::forEachInBlock(int64_t size,
                                 function_ref<void(const Index &)> body) {
  int64_t threads = grid.getThreads();
  b.forEach(0, llvm::divideCeilSigned(size, threads),
            [&](const Index &iteration) {
              grid.ifBelow(iteration * threads + grid.getThread(), size, body);
            });
}

/// Orders two slots `distance` apart. Sorted runs alternate in direction.
void SortEmitter::orderPair(const Index &pair, Value distance,
                            Value runLength) {
  Value within = b.apply<arith::AndIOp>(b.materialize(pair),
                                        b.apply<arith::SubIOp>(distance, 1));
  Value start = b.apply<arith::SubIOp>(b.materialize(pair * 2), within);
  Index low = b.bind(start, Interval::below(slots));
  Index high =
      b.bind(b.apply<arith::AddIOp>(start, distance), Interval::below(slots));
  SortEntry first = load(low), second = load(high);
  Value isForwards =
      b.compare(CmpIPredicate::eq, b.apply<arith::AndIOp>(start, runLength), 0);
  Value isReversed = emitPrecedes(b, type, second, first);
  b.ifThen(b.compare(CmpIPredicate::eq, isReversed, isForwards), [&] {
    store(low, second);
    store(high, first);
  });
}

void SortEmitter::sortSlots() {
  auto getPowerOf2 = [&](const Index &exponent) {
    Value one = b.integer(b.getOffsetType(), 1);
    return b.apply<arith::ShLIOp>(one, b.materialize(exponent));
  };
  grid.nvvm.emitBarrier();
  b.forEach(0, llvm::Log2_64(slots), [&](const Index &level) {
    Value runLength = getPowerOf2(level + 1);
    b.forEach(0, level + 1, [&](const Index &step) {
      Value distance = getPowerOf2(level - step);
      forEachInBlock(slots / 2, [&](const Index &pair) {
        orderPair(pair, distance, runLength);
      });
      grid.nvvm.emitBarrier();
    });
  });
}

/// The first `count` slots hold the best entries so far. Each iteration fills
/// the other slots with further ones, and sorts them all.
void SortEmitter::emitBitonic(const Index &row) {
  keys = grid.allocateShared(type, slots);
  positions = grid.allocateShared(DType::I32, slots);
  forEachInBlock(count,
                 [&](const Index &slot) { store(slot, read(row, slot)); });
  int64_t room = slots - count;
  int64_t iterations =
      length <= slots ? 1 : llvm::divideCeilSigned(length - count, room);
  b.forEach(0, iterations, [&](const Index &iteration) {
    forEachInBlock(room, [&](const Index &slot) {
      store(slot + count, read(row, iteration * room + slot + count));
    });
    sortSlots();
  });
  forEachInBlock(count, [&](const Index &slot) {
    b.store(grid.elements.getResultBuffer(0), row * count + slot,
            b.load(positions, slot));
  });
}

void SortEmitter::emit() {
  int64_t rows = getNumElements(op.getInput()) / length;
  bool isShort = length <= maxShortLength;
  if (!isShort && rows >= grid.getMultiprocessors() * 2 * warpSize)
    return grid.forEachThread(
        rows, [&](const Index &row) { emitHeapSort(grid.elements, op, row); });
  if (isShort || slots > getMaxSlots(grid))
    return grid.forEachThread(rows * length, [&](const Index &element) {
      Coordinates at = grid.space.delinearize(element, {rows, length});
      emitRank(at[0], at[1]);
    });
  grid.chooseThreads(std::min(slots / 2, maxThreads));
  grid.forEachBlock(rows, [&](const Index &row) { emitBitonic(row); });
}

void cuda::emitSortKernel(Grid &grid) { SortEmitter(grid).emit(); }
