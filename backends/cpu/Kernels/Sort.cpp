//===- Sort.cpp - Kernels that sort and select ----------------------------===//
//
// A unit is one row. Its elements become entries in scratch memory: a signed
// integer key that has the order of the elements, and a position. A few entries
// are ranked by comparing all pairs in vectors, and many are sorted by radix.
//
// If only the first k are wanted, there is room for about 2k entries. Once
// those are sorted, the k-th key is a threshold, and a scan of the row takes in
// only what exceeds it, until the room is full again. Most vectors then cost
// one comparison, and no order of the input takes more than linear time.
//
//===----------------------------------------------------------------------===//

#include "Skeleton.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Backends/Common/Lines.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using arith::CmpIPredicate;

static constexpr int64_t digitValues = 256;

namespace {
class SortEmitter {
public:
  explicit SortEmitter(Task &task);

  void emitRow(const Index &row);

private:
  Value readKeys(const Index &offset);
  Value toI32(const Index &index) {
    return b.resizeInteger(b.materialize(index), b.getI32Type(),
                           /*isSigned=*/true);
  }
  /// The first slot of one of the two halves of the scratch memory.
  Index asHalf(Value start) { return b.bind(start, {0, capacity}); }
  Index asCount(Value count) { return b.bind(count, {0, capacity - lanes}); }
  Index asSlot(Value slot) { return b.bind(slot, Interval::below(capacity)); }
  /// Copies the entry `from` to the slot `to`.
  void move(const Index &from, const Index &to);

  void fill(const Index &start, const Index &count);
  /// Appends the entries from position `next` on that exceed the `wanted`-th,
  /// until there are `room`. Gives the next position, and their number.
  Values collect(const Index &start, Value next, const Index &end,
                 const Index &wanted, const Index &room, const Index &half);

  // These sort the entries in `half`, and give the half that they end up in.
  Value sort(const Index &half, const Index &count);
  Value sortByRank(const Index &half, const Index &count);
  Value sortByRadix(const Index &half, const Index &count);

  Index getDigit(Value key, Value shift);
  Value findVaryingBits(const Index &half, const Index &count);
  void distribute(const Index &half, const Index &count, Value shift);

  Task &task;
  KernelBuilder &b;
  IndexSpace &space;
  Value input;
  int64_t length, kept;
  DType keyType;
  int64_t lanes;
  /// Up to here, ranking takes less time than the passes of a radix sort.
  int64_t maxRanked;
  /// The slots in each half, with a vector to spare.
  int64_t capacity;
  Buffer keys, positions;
};
} // namespace

SortEmitter::SortEmitter(Task &task)
    : task(task), b(task.b), space(task.space),
      input(getHero(task.elements.getFusion())->getOperand(0)),
      length(getShape(input).back()),
      kept(getShape(getHero(task.elements.getFusion())->getResult(0)).back()),
      keyType(getByteWidth(getDType(input)) > 4 ? DType::I64 : DType::I32),
      lanes(std::min<int64_t>(task.target.getLanes(keyType),
                              llvm::bit_floor<uint64_t>(length))),
      maxRanked(3 * task.target.getVectorBytes()),
      capacity(std::min(length, kept + std::max(kept, 2 * lanes)) + 2 * lanes),
      keys(task.allocateScratch(keyType, 2 * capacity + lanes)),
      positions(task.allocateScratch(DType::I32, 2 * capacity + lanes)) {}

Value SortEmitter::readKeys(const Index &offset) {
  DType type = getDType(input);
  Type integer = b.getRegisterType(keyType);
  int64_t most = llvm::maxIntN(integer.getIntOrFloatBitWidth());
  Value x = b.splat(task.elements.emit(input, offset), space.getWidth(offset));
  if (!isFloat(type)) {
    x = b.resizeInteger(x, integer, isSigned(type));
    return isSigned(type) ? x : b.apply<arith::XOrIOp>(x, ~most);
  }
  Value bits = b.castTo<arith::BitcastOp>(x, integer);
  Value size = b.apply<arith::AndIOp>(bits, most), zero = emitZero(b, keyType);
  // Whatever compares as equal to zero has one key, and so have all NaNs.
  auto compare = [&](Predicate predicate) {
    return emitCompare(b, predicate, type, x, emitZero(b, type));
  };
  Value key = b.select(compare(Predicate::Gt), size, zero);
  key =
      b.select(compare(Predicate::Lt), b.apply<arith::SubIOp>(zero, size), key);
  return b.select(emitIsNan(b, x), b.integer(integer, most), key);
}

void SortEmitter::move(const Index &from, const Index &to) {
  for (const Buffer &buffer : {keys, positions})
    b.store(buffer, to, b.load(buffer, from));
}

/// The last vector of a row overlaps the one before.
void SortEmitter::fill(const Index &start, const Index &count) {
  b.forEach(0, b.divideUp(count, lanes), [&](const Index &vector) {
    Index at = b.min(vector * lanes, length - lanes) + space.getLanes(lanes);
    b.store(keys, at, readKeys(start + at));
    b.store(positions, at, toI32(at));
  });
}

Values SortEmitter::collect(const Index &start, Value next, const Index &end,
                            const Index &wanted, const Index &room,
                            const Index &half) {
  Value threshold = b.load(keys, half + b.max(wanted - 1, 0));
  auto takeVector = [&](ArrayRef<Value> state) {
    Index position = b.bind(state[0], Interval::below(length));
    Index first = b.min(position, length - lanes);
    Value exceeds =
        b.compare(CmpIPredicate::sgt,
                  readKeys(start + first + space.getLanes(lanes)), threshold);
    // A bit for each position from `position` on. Any past `end` are the least.
    Value hits = b.resizeInteger(
        LLVM::BitcastOp::create(b, b.getIntegerType(lanes), exceeds),
        b.getOffsetType(), /*isSigned=*/false);
    hits = b.apply<arith::ShRUIOp>(hits, b.materialize(position - first));
    Values last = b.loopWhile(
        {hits, state[1]},
        [&](ArrayRef<Value> left) {
          return b.compare(CmpIPredicate::ne, left[0], 0);
        },
        [&](ArrayRef<Value> left) {
          Value lane = math::CountTrailingZerosOp::create(b, left[0]);
          Index hit = b.bind(b.apply<arith::AddIOp>(state[0], lane),
                             Interval::below(length));
          Index slot = asSlot(left[1]);
          b.store(keys, half + slot, readKeys(start + hit));
          b.store(positions, half + slot, toI32(hit));
          return Values{b.apply<arith::AndIOp>(
                            left[0], b.apply<arith::SubIOp>(left[0], 1)),
                        b.materialize(slot + 1)};
        });
    return Values{b.materialize(position + lanes), last[1]};
  };
  return b.loopWhile(
      {next, b.materialize(wanted)},
      [&](ArrayRef<Value> state) {
        Value hasMore =
            b.compare(CmpIPredicate::slt, state[0], b.materialize(end));
        return b.both(hasMore, b.compare(CmpIPredicate::slt, state[1],
                                         b.materialize(room)));
      },
      takeVector);
}

/// An entry's rank is the number of greater keys, and of equal ones before it.
Value SortEmitter::sortByRank(const Index &half, const Index &count) {
  Buffer ranks =
      task.allocateScratch(keyType, std::min(maxRanked, capacity) + lanes);
  b.forEach(0, b.divideUp(count, lanes), [&](const Index &vector) {
    Index first = vector * lanes, own = first + space.getLanes(lanes);
    Value key = b.load(keys, half + own), rank = emitZero(b, keyType, lanes);
    auto countAhead = [&](const Index &begin, const Index &end,
                          function_ref<Value(const Index &, Value)> isAhead) {
      rank = b.loop(begin, end, rank,
                    [&](const Index &other, ArrayRef<Value> sum) {
                      Value ahead = isAhead(other, b.load(keys, half + other));
                      return Values{b.select(
                          ahead, b.apply<arith::AddIOp>(sum[0], 1), sum[0])};
                    })
                 .front();
    };
    auto isAtLeast = [&](const Index &, Value other) {
      return b.compare(CmpIPredicate::sge, other, key);
    };
    auto isGreater = [&](const Index &, Value other) {
      return b.compare(CmpIPredicate::sgt, other, key);
    };
    countAhead(0, first, isAtLeast);
    countAhead(first, b.min(first + lanes, count),
               [&](const Index &slot, Value other) {
                 Value isEarlier = b.isLess(first - own, first - slot);
                 Value winsTie = b.both(isEarlier, isAtLeast(slot, other));
                 return b.apply<arith::OrIOp>(winsTie, isGreater(slot, other));
               });
    countAhead(first + lanes, count, isGreater);
    b.store(ranks, own, rank);
  });
  b.forEach(0, count, [&](const Index &slot) {
    move(half + slot, capacity - half + asSlot(b.load(ranks, slot)));
  });
  return b.materialize(capacity - half);
}

/// The digit of `key` from the bit `shift` on, such that a greater key has a
/// lower one.
Index SortEmitter::getDigit(Value key, Value shift) {
  key = b.apply<arith::XOrIOp>(
      key, llvm::maxIntN(key.getType().getIntOrFloatBitWidth()));
  Value digit = b.apply<arith::AndIOp>(b.apply<arith::ShRUIOp>(key, shift),
                                       digitValues - 1);
  return b.bind(digit, Interval::below(digitValues));
}

/// The bits in which some of the keys differ.
Value SortEmitter::findVaryingBits(const Index &half, const Index &count) {
  Value first = b.load(keys, half);
  // The last vector would reach past the entries.
  b.store(keys, half + count + space.getLanes(lanes), first);
  auto addVector = [&](const Index &vector, ArrayRef<Value> bits) {
    Value key = b.load(keys, half + vector * lanes + space.getLanes(lanes));
    return Values{
        b.apply<arith::OrIOp>(bits[0], b.apply<arith::XOrIOp>(key, first))};
  };
  Value bits = b.loop(0, b.divideUp(count, lanes), emitZero(b, keyType, lanes),
                      addVector)
                   .front();
  return lanes == 1
             ? bits
             : vector::ReductionOp::create(b, vector::CombiningKind::OR, bits);
}

/// Copies the entries into the other half, in the order of one digit.
void SortEmitter::distribute(const Index &half, const Index &count,
                             Value shift) {
  Buffer counters = task.allocateScratch(DType::I32, digitValues);
  auto advance = [&](const Index &slot) {
    Index digit = getDigit(b.load(keys, half + slot), shift);
    Value old = b.load(counters, digit);
    b.store(counters, digit, b.apply<arith::AddIOp>(old, 1));
    return old;
  };
  Value zero = emitZero(b, DType::I32);
  b.forEach(0, digitValues / lanes, [&](const Index &vector) {
    b.store(counters, vector * lanes + space.getLanes(lanes), zero);
  });
  b.forEach(0, count, [&](const Index &slot) { advance(slot); });
  b.loop(0, digitValues, zero, [&](const Index &digit, ArrayRef<Value> before) {
    Value size = b.load(counters, digit);
    b.store(counters, digit, before[0]);
    return Values{b.apply<arith::AddIOp>(before[0], size)};
  });
  b.forEach(0, count, [&](const Index &slot) {
    move(half + slot, capacity - half + asSlot(advance(slot)));
  });
}

/// Each digit starts at the lowest bit that varies and is not yet in order.
Value SortEmitter::sortByRadix(const Index &half, const Index &count) {
  auto sortByDigit = [&](ArrayRef<Value> state) {
    Index from = asHalf(state[0]);
    Value shift = math::CountTrailingZerosOp::create(b, state[1]);
    distribute(from, count, shift);
    Value later =
        b.apply<arith::ShLIOp>(b.integer(shift.getType(), -digitValues), shift);
    return Values{b.materialize(capacity - from),
                  b.apply<arith::AndIOp>(state[1], later)};
  };
  auto hasBits = [&](ArrayRef<Value> state) {
    return b.compare(CmpIPredicate::ne, state[1], 0);
  };
  return b
      .loopWhile({b.materialize(half), findVaryingBits(half, count)}, hasBits,
                 sortByDigit)
      .front();
}

Value SortEmitter::sort(const Index &half, const Index &count) {
  if (space.getRange(count).least > maxRanked)
    return sortByRadix(half, count);
  Value areFew = b.isLess(count, maxRanked + 1);
  if (!areFew)
    return sortByRank(half, count);
  return b.ifAll(
      areFew, b.getOffsetType(),
      [&] { return sortByRank(half, b.min(count, maxRanked)); },
      [&] { return sortByRadix(half, count); });
}

void SortEmitter::emitRow(const Index &row) {
  ElementEmitter &elements = task.elements;
  Index start = row * length;
  auto [needed, end, wanted] = SortCounts::of(elements);
  Index room = b.min(end, wanted + b.max(wanted, 2 * lanes));
  fill(start, room);

  auto sortAndCollect = [&](ArrayRef<Value> state) {
    Value half = sort(asHalf(state[0]), asCount(state[2]));
    Values found = collect(start, state[1], end, wanted, room, asHalf(half));
    Value hasNew =
        b.compare(CmpIPredicate::sgt, found[1], b.materialize(wanted));
    return Values{half, found[0], found[1], hasNew};
  };
  Index half = asHalf(
      room == end ? sort(0, room)
                  : b.loopWhile(
                         {b.materialize(0), b.materialize(room),
                          b.materialize(room), b.integer(b.getI1Type(), 1)},
                         [](ArrayRef<Value> state) { return state.back(); },
                         sortAndCollect)
                        .front());

  const Buffer &result = elements.getResultBuffer(0);
  b.forEach(0, wanted, [&](const Index &slot) {
    b.store(result, row * kept + slot, b.load(positions, half + slot));
  });
  // The keys of the padding are the least, so they stay where they are.
  b.forEach(wanted, needed, [&](const Index &slot) {
    b.store(result, row * kept + slot, toI32(slot));
  });
}

void cpu::emitSortKernel(Task &task) {
  SortEmitter sorter(task);
  task.forEachUnit(
      Lines::of(task.elements.getFusion()).findNeeded(task.elements),
      [&](const Index &row) { sorter.emitRow(row); });
}
