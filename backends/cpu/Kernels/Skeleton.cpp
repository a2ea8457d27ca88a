//===- Skeleton.cpp - What the loop structures share ----------------------===//

#include "Skeleton.h"

#include "xlac/Analysis/Indexing.h"
#include "xlac/Analysis/Work.h"
#include "xlac/Backends/Common/Arithmetic.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using arith::CmpIPredicate;

static constexpr int64_t interleavedChains = 4;

void cpu::forEachUnitOf(KernelBuilder &b, Value begin, Value end, int64_t first,
                        int64_t count, function_ref<void(const Index &)> body) {
  Index from = b.clamp(b.apply<arith::SubIOp>(begin, first), {0, count});
  Index to = b.clamp(b.apply<arith::SubIOp>(end, first), {0, count});
  b.forEach(from, to, body);
}

Index cpu::getStart(KernelBuilder &b, const EvenSplit &split,
                    const Index &number) {
  return number * (split.size - 1) + b.min(number, split.fullCount);
}

void Task::forEachUnit(int64_t count, function_ref<void(const Index &)> body) {
  forEachUnitOf(b, begin, end, units, count, body);
  units += count;
}

std::pair<Index, Index> Task::takeUnits(int64_t count, const Index &needed) {
  auto place = [&](Value unit) {
    Index own = b.clamp(b.apply<arith::SubIOp>(unit, units), {0, count});
    if (needed == count)
      return own;
    Value scaled =
        b.apply<arith::MulIOp>(b.materialize(own), b.materialize(needed));
    return b.bind(b.apply<arith::DivUIOp>(scaled, count), {0, count});
  };
  std::pair<Index, Index> range = {place(begin), place(end)};
  units += count;
  return range;
}

void Task::forEachUnit(const Extents &needed,
                       function_ref<void(const Index &)> body) {
  auto [first, last] = takeUnits(needed.getBound(), needed.getCount());
  needed.forEach(first, last, body);
}

void Task::forEachUnit(ArrayRef<Index> counts,
                       function_ref<void(ArrayRef<Index>)> body) {
  Index needed = countUnits(counts);
  auto [first, last] = takeUnits(space.getRange(needed).most, needed);
  b.forEach(first, last,
            [&](const Index &unit) { body(b.delinearize(unit, counts)); });
}

void Task::forEachTile(
    const Extents &needed, int64_t columns, int64_t size,
    function_ref<void(const Index &, const Index &, int64_t)> body) {
  Extents rows = needed.project(columns, needed.getBound() / columns);
  Index tiles = b.divideUp(needed.project(1, columns).getEnd(), size);
  forEachUnit({rows.getCount(), tiles}, [&](ArrayRef<Index> at) {
    Index row = rows.locate(at[0]);
    withTile(at[1], columns, size, [&](const Index &tile, int64_t width) {
      body(row, tile * size, width);
    });
  });
}

Index Task::countUnits(ArrayRef<Index> counts) {
  Index product = 1;
  for (const Index &count : counts)
    product = b.multiply(product, count);
  return product;
}

Value Task::startsRun(const Index &unit, const Index &first,
                      const Index &place) {
  Value isStart = b.isBelow(place, 1);
  if (!isStart)
    return nullptr;
  Value number = b.materialize(unit);
  return b.apply<arith::OrIOp>(
      isStart, b.compare(CmpIPredicate::eq, number, b.materialize(first)));
}

void Task::ifInside(Coordinates at, ArrayRef<int64_t> shape,
                    function_ref<void(const Index &)> body) {
  Value condition;
  for (auto [coordinate, size] : llvm::zip_equal(at, shape)) {
    if (space.getRange(coordinate).least >= size)
      return;
    condition = b.both(condition, b.isBelow(coordinate, size));
  }
  b.ifThen(condition, [&] {
    for (auto [coordinate, size] : llvm::zip_equal(at, shape))
      if (!Interval::below(size).contains(space.getRange(coordinate)))
        coordinate = b.bind(b.materialize(coordinate), Interval::below(size));
    body(space.linearize(at, shape));
  });
}

void Task::withTile(const Index &tile, int64_t total, int64_t size,
                    function_ref<void(const Index &, int64_t)> body) {
  int64_t full = total / size, rest = total % size;
  if (rest == 0 || full == 0)
    return body(tile, std::min(size, total));
  Value number = b.materialize(tile);
  b.ifThen(b.compare(CmpIPredicate::slt, number, full),
           [&] { body(b.bind(number, Interval::below(full)), size); });
  b.ifThen(b.compare(CmpIPredicate::sge, number, full),
           [&] { body(full, rest); });
}

Coordinates Task::getVectors(const Index &start, int64_t size, int64_t lanes) {
  Coordinates vectors;
  for (int64_t done = 0; done < size; done += lanes)
    vectors.push_back(start + done +
                      space.getLanes(std::min(lanes, size - done)));
  return vectors;
}

int64_t Task::getLanes(Value tensor) const {
  // Narrow types are mostly computed as 32 bits, and indexed so.
  int64_t bytes = 4;
  llvm::SetVector<Value> values;
  values.insert(tensor);
  for (size_t next = 0; next < values.size(); ++next) {
    bytes = std::max(bytes, getByteWidth(getDType(values[next])));
    if (Operation *op = values[next].getDefiningOp())
      values.insert_range(getAlignedOperands(op));
  }
  return std::max<int64_t>(1, target.getVectorBytes() / bytes);
}

static bool isPolynomial(UnaryOp op) {
  using enum UnaryKind;
  return llvm::is_contained({Erf, Erfc, Exp, Expm1, Log, Log1p, Logistic, Tanh},
                            op.getKind());
}

int64_t Task::getInterleaving(int64_t length, int64_t lanes) const {
  // Several functions interleave with each other.
  constexpr int64_t maxFunctions = 4;
  int64_t functions = llvm::count_if(
      elements.getFusion().getBody()->getOps<UnaryOp>(), isPolynomial);
  bool gains = functions > 0 && functions <= maxFunctions;
  return gains && length >= interleavedChains * lanes ? interleavedChains : 1;
}

/// Computes `op` at several offsets, of one width, as a single long vector.
static void emitInterleaved(ElementEmitter &elements, UnaryOp op,
                            ArrayRef<Index> offsets) {
  KernelBuilder &b = elements.getBuilder();
  int64_t width = b.getSpace().getWidth(offsets.front());
  Value all;
  for (const Index &offset : offsets) {
    Value next = b.splat(elements.emit(op.getInput(), offset), width);
    all = !all ? next
               : vector::ShuffleOp::create(
                     b, all, b.widen(next, getWidth(all), b.getLane(next, 0)),
                     llvm::to_vector(llvm::seq(getWidth(all) + width)));
  }
  all = emitUnary(b, op.getKind(), getDType(op), all);
  for (auto [number, offset] : llvm::enumerate(offsets))
    elements.define(op, offset, b.getLanes(all, number * width, width));
}

void Task::emitEpilogue(Value hero, ArrayRef<Index> offsets,
                        ArrayRef<Value> values) {
  SetVector<Operation *> followers;
  getForwardSlice(hero, &followers);
  followers.remove_if([](Operation *op) {
    return !isa<UnaryOp>(op) || !isPolynomial(cast<UnaryOp>(op));
  });
  while (!offsets.empty()) {
    int64_t width = space.getWidth(offsets.front());
    ArrayRef<Index> group =
        offsets.take_front(followers.empty() ? 1 : interleavedChains)
            .take_while([&](const Index &offset) {
              return space.getWidth(offset) == width;
            });
    for (const Index &offset : group)
      elements.define(hero, offset, values.consume_front());
    if (llvm::has_single_bit<uint64_t>(width) && width > 1)
      for (Operation *follower : followers)
        emitInterleaved(elements, cast<UnaryOp>(follower), group);
    for (const Index &offset : group)
      elements.emitRoots(offset);
    offsets = offsets.drop_front(group.size());
  }
}

SmallVector<Buffer> Task::getStreams(int64_t size, Value except) const {
  FusionOp fusion = elements.getFusion();
  auto isStream = [&](Value tensor) {
    return getNumElements(tensor) == size &&
           getByteSize(tensor) > target.getL2Bytes() / 2;
  };
  SmallVector<Buffer> streams;
  for (Value input : fusion.getBody()->getArguments())
    if (isStream(input) && (!except || input != skipReshapes(except)))
      streams.push_back(*elements.findBuffer(input));
  for (OpResult result : fusion.getResults())
    if (isStream(result) && !isStreaming)
      streams.push_back(elements.getResultBuffer(result.getResultNumber()));
  return streams;
}

void Task::prefetch(const Buffer &buffer, const Index &start, int64_t count) {
  // A line that another core has would otherwise be asked for twice.
  bool isWritten = llvm::any_of(
      llvm::seq(elements.getFusion().getNumResults()), [&](unsigned result) {
        return elements.getResultBuffer(result).pointer == buffer.pointer;
      });
  for (int64_t done = 0; done < count;
       done += cacheLineBytes / getByteWidth(buffer.type))
    LLVM::Prefetch::create(b, b.getAddress(buffer, start + done), isWritten,
                           /*hint=*/2, /*cache=*/1);
}

bool Task::streamResults(int64_t size) {
  Operation *kernel = elements.getFusion();
  if (isa<ParallelOp>(kernel->getParentOp()))
    kernel = kernel->getParentOp();
  auto buffers = kernel->getAttrOfType<ArrayAttr>(CoreDialect::buffersAttrName);
  auto isOutput = [](BufferAttr buffer) {
    return buffer.getSpace() == Space::Output;
  };
  if (!buffers || !llvm::all_of(buffers.getAsRange<BufferAttr>(), isOutput) ||
      getWork(kernel).bytes <= target.getL3Bytes())
    return false;
  for (OpResult result : elements.getFusion().getResults()) {
    if (getNumElements(result) == size) {
      elements.streamResult(result.getResultNumber());
      isStreaming = true;
    }
  }
  return isStreaming;
}

void Task::finishStreaming() {
  if (isStreaming)
    LLVM::FenceOp::create(b, LLVM::AtomicOrdering::seq_cst);
}

Buffer Task::allocateScratch(DType type, int64_t size) {
  Value pointer = b.getAddress({scratch, DType::U8, 0}, scratchBytes);
  scratchBytes += llvm::alignTo(size * getByteWidth(type), cacheLineBytes);
  return {pointer, type, size, cacheLineBytes};
}

Buffer Task::defineTable(const Tensor &numbers) {
  auto function =
      b.getInsertionBlock()->getParent()->getParentOfType<LLVM::LLVMFuncOp>();
  OpBuilder outside(function);
  Type element = b.getRegisterType(numbers.getDType());
  int64_t count = numbers.getNumElements();
  auto value = DenseElementsAttr::getFromRawBuffer(
      RankedTensorType::get({count}, element), numbers.getBytes());
  auto global = LLVM::GlobalOp::create(
      outside, b.getLoc(), LLVM::LLVMArrayType::get(element, count),
      /*isConstant=*/true, LLVM::Linkage::Internal,
      (function.getName() + ".table" + Twine(tables++)).str(), value,
      /*alignment=*/sizeof(int64_t), /*addrSpace=*/0, /*dsoLocal=*/true);
  return {LLVM::AddressOfOp::create(b, global), numbers.getDType(), count};
}

Block *Task::emitTrial(function_ref<void()> body) {
  Block *block = nullptr;
  b.ifThen(b.integer(b.getI1Type(), 0), [&] {
    block = b.getInsertionBlock();
    body();
  });
  trials.push_back(block->getParentOp());
  return block;
}

void Task::eraseTrials() {
  for (Operation *trial : trials)
    trial->erase();
  trials.clear();
}
