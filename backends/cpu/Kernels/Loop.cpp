//===- Loop.cpp - Kernels that visit each element once --------------------===//
//
// A tensor is walked as rows, each a run of vectors. Long rows waste fewer
// lanes, but a row must end wherever a broadcast or a transpose breaks the run
// of an operand. Rather than predict that, each length that could serve is
// emitted as a trial, and its instructions are counted.
//
//===----------------------------------------------------------------------===//

#include "Skeleton.h"

#include "xlac/Analysis/Indexing.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/SetVector.h"

#include <numeric>
#include <set>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;

using Visitor = function_ref<void(const Index &)>;

/// Fewer groups of rows would not keep the threads busy.
static constexpr int64_t leastGroups = 16;

/// The products of the last dimensions of `tensors` and of what they are
/// computed from in order, longest first.
static std::set<int64_t, std::greater<>>
getRowLengths(ArrayRef<Value> tensors) {
  std::set<int64_t, std::greater<>> lengths = {1};
  llvm::SetVector<Value> values(llvm::from_range, tensors);
  for (size_t next = 0; next < values.size(); ++next) {
    int64_t length = 1;
    for (int64_t size : llvm::reverse(getShape(values[next])))
      lengths.insert(length *= size);
    if (Operation *op = values[next].getDefiningOp())
      values.insert_range(getAlignedOperands(op));
  }
  return lengths;
}

static int64_t getCost(Operation &op) {
  if (isa<arith::ConstantOp>(op))
    return 0;
  if (isa<arith::DivUIOp, arith::RemUIOp>(op))
    return 4 * getWidth(op.getResult(0));
  return isa<vector::FromElementsOp>(op) ? getWidth(op.getResult(0)) : 1;
}

static bool movesVector(Operation &op) {
  return isa<LLVM::LoadOp, LLVM::StoreOp>(op) &&
         getWidth(isa<LLVM::LoadOp>(op) ? op.getResult(0) : op.getOperand(0)) >
             1;
}

/// The number of instructions per element, if `size` elements are walked in
/// lines of `length` whose neighbours are `stride` apart, with vectors that
/// span some `registers`.
static double estimateCost(Task &task, int64_t size, int64_t length,
                           int64_t stride, int64_t lanes, Visitor visit,
                           int64_t registers = 1) {
  KernelBuilder &b = task.b;
  lanes *= registers;
  int64_t width = std::min(lanes, length);
  DenseSet<Value> varying;
  Block *block = task.emitTrial([&] {
    auto addCounter = [&](int64_t count) {
      return b.bind(b.integer(b.getOffsetType(), 0), Interval::below(count));
    };
    Index start = addCounter(size / length / stride) * (length * stride);
    start += addCounter(stride);
    Value counter = b.integer(b.getOffsetType(), 0);
    varying.insert(counter);
    Index vector = b.bind(counter, Interval::below(length / width));
    visit(start + (vector * width + task.space.getLanes(width)) * stride);
  });

  int64_t perVector = 2, perRow = 4;
  for (Operation &op : *block) {
    bool varies = llvm::any_of(op.getOperands(), [&](Value operand) {
      return varying.contains(operand);
    });
    if (varies)
      varying.insert_range(op.getResults());
    (varies ? perVector : perRow) += getCost(op) * registers;
  }
  // A partial vector is moved in pieces, one for each bit of its width.
  int64_t vectors = length / lanes + llvm::popcount<uint64_t>(length % lanes);
  if (length < lanes)
    perRow += 2 * (vectors - 1) * llvm::count_if(*block, movesVector);
  else if (length < 2 * lanes)
    perRow *= vectors;
  return static_cast<double>(perRow + perVector * vectors) /
         static_cast<double>(length);
}

/// Whether every tensor of `fusion` is read in order, or is a single element.
static bool hasNoRows(FusionOp fusion) {
  return llvm::all_of(*fusion.getBody(), [](Operation &op) {
    return (keepsOffsets(&op) && !isa<MaskOp>(op)) ||
           isa<CheckOp, ConstantOp, YieldOp>(op) ||
           (isa<BroadcastOp>(op) && getRank(op.getOperand(0)) == 0);
  });
}

/// After how many vectors a very short row, such as the colours of a pixel, is
/// in the same lanes again. What is broadcast along it is then the same every
/// time.
static int64_t findPeriod(const std::set<int64_t, std::greater<>> &lengths,
                          int64_t lanes) {
  constexpr int64_t maxPeriod = 7;
  int64_t shortest = lengths.size() > 1 ? *std::next(lengths.rbegin()) : 1;
  int64_t period = shortest / std::gcd(shortest, lanes);
  return shortest < lanes && period <= maxPeriod ? period : 1;
}

namespace {
/// The cheapest way to walk `needed` of `tensors`, all of one size, by rows.
struct Rows {
  Rows(Task &task, ArrayRef<Value> tensors, const Extents &needed,
       Visitor visit)
      : needed(needed), size(needed.getBound()), length(needed.getRowLength()),
        lanes(task.getLanes(tensors.front())) {
    for (Value tensor : tensors.drop_front())
      lanes = std::min(lanes, task.getLanes(tensor));
    if (hasNoRows(task.elements.getFusion()))
      return;
    auto candidates = getRowLengths(tensors);
    candidates.insert(length);
    int64_t period = findPeriod(candidates, lanes);
    for (int64_t candidate : candidates) {
      if (needed.getRowLength() % candidate != 0)
        continue;
      consider(task, candidate, 1, visit);
      if (period > 1 && candidate >= 4 * period * lanes)
        consider(task, candidate, period, visit);
    }
    auto own = candidates.find(length);
    if (length < lanes && needed.isWhole() && own != candidates.begin())
      if (int64_t next = *std::prev(own);
          next % length == 0 && size / next >= leastGroups)
        group = next / length;
  }

  void consider(Task &task, int64_t candidate, int64_t span, Visitor visit) {
    if (double next =
            estimateCost(task, size, candidate, 1, lanes, visit, span);
        next < cost)
      std::tie(length, registers, cost) = std::tuple(candidate, span, next);
  }

  Extents needed;
  int64_t size, length, lanes;
  /// How many a vector spans.
  int64_t registers = 1;
  /// How many very short rows have a loop of their own, outside of which what
  /// they share is computed.
  int64_t group = 1;
  double cost = std::numeric_limits<double>::infinity();
};
} // namespace

/// Runs `visit` on vectors of offsets that cover the rows of `walk`.
static void forEachVector(Task &task, const Rows &walk, Visitor visit) {
  KernelBuilder &b = task.b;
  IndexSpace &space = task.space;
  int64_t length = walk.length;
  int64_t lanes = walk.lanes * (walk.registers > 1
                                    ? walk.registers
                                    : task.getInterleaving(length, walk.lanes));
  int64_t pitch = length * walk.group;
  Extents rows = walk.needed.project(pitch, walk.size / pitch);
  Extents columns = walk.needed.project(1, length);
  Index rowCount = rows.getCount(), end = columns.getEnd();
  Index vectors = b.min(b.divideUp(end, lanes), length / lanes);

  // A unit is several short rows, or a segment of a long one.
  int64_t rowsPerUnit =
      std::clamp<int64_t>(elementsPerUnit / pitch, 1, rows.getBound());
  int64_t vectorsPerUnit = elementsPerUnit / lanes;
  int64_t segmentLength = vectorsPerUnit * lanes;
  auto visitSegment = [&](const Index &start, const Index &segment) {
    Index first = segment * vectorsPerUnit;
    b.forEach(first, b.min(first + vectorsPerUnit, vectors),
              [&](const Index &vector) {
                Index column = vector * lanes + space.getLanes(lanes);
                if (space.modulo(end, lanes) == 0)
                  columns.assumeInside(column);
                visit(start + column);
              });
    int64_t rest = length % lanes;
    if (rest == 0)
      return;
    Value isLast = b.isBelow((length - 1) / segmentLength - segment, 1);
    b.ifThen(b.both(isLast, b.isLess(length - rest, end)),
             [&] { visit(start + length - rest + space.getLanes(rest)); });
  };
  task.forEachUnit(
      {b.divideUp(rowCount, rowsPerUnit), b.divideUp(end, segmentLength)},
      [&](ArrayRef<Index> at) {
        Index first = at[0] * rowsPerUnit;
        rows.forEach(first, b.min(first + rowsPerUnit, rowCount),
                     [&](const Index &row) {
                       b.forEach(0, walk.group, [&](const Index &member) {
                         visitSegment(row * pitch + member * length, at[1]);
                       });
                     });
      });
}

/// The rows and columns of the matrices that are cheaper to compute by columns
/// than `walk` is, if there are any.
static std::optional<std::pair<int64_t, int64_t>>
findTransposition(Task &task, const Rows &walk) {
  FusionOp fusion = task.elements.getFusion();
  ArrayRef<Value> roots = task.elements.getRoots();
  if (roots.size() != 1 || fusion.getNumResults() != 1 || walk.lanes == 1 ||
      fusion.getBody()->getOps<TransposeOp>().empty())
    return std::nullopt;

  std::optional<std::pair<int64_t, int64_t>> best;
  double least = walk.cost;
  auto lengths = getRowLengths(roots);
  for (auto [matrix, columns] : llvm::zip(lengths, llvm::drop_begin(lengths))) {
    if (matrix % columns != 0 || columns == 1)
      continue;
    int64_t rows = matrix / columns;
    // Transposing takes a shuffle for each halving of the lanes, and a store.
    double shuffles =
        (llvm::Log2_64(walk.lanes) + 3.0) /
        static_cast<double>(std::min({walk.lanes, rows, columns}));
    double cost =
        shuffles + estimateCost(task, walk.size, rows, columns, walk.lanes,
                                [&](const Index &offset) {
                                  task.elements.emit(roots[0], offset);
                                });
    if (cost < least)
      std::tie(best, least) = std::pair(std::pair(rows, columns), cost);
  }
  return best;
}

void cpu::emitLoopKernel(Task &task) {
  ElementEmitter &elements = task.elements;
  Rows walk(task, elements.getRoots(), Extents::ofRoots(elements),
            [&](const Index &offset) { elements.emitRoots(offset); });
  if (auto matrix = findTransposition(task, walk))
    return emitTransposingLoop(task, walk.needed, matrix->first,
                               matrix->second);

  // Streaming takes a quarter off the time of a large copy. What follows the
  // row of a gather is of no use to it.
  Block *body = elements.getFusion().getBody();
  if (task.streamResults(walk.size) && body->getOps<GatherOp>().empty())
    for (BlockArgument input : body->getArguments())
      if (getByteSize(input) > task.target.getL2Bytes() / 2)
        elements.streamInput(input.getArgNumber());
  forEachVector(task, walk,
                [&](const Index &offset) { elements.emitRoots(offset); });
}

void cpu::emitConcatKernel(Task &task) {
  auto concat = cast<ConcatOp>(getHero(task.elements.getFusion()));
  int64_t pitch = getNumElements(getShape(concat).drop_front(concat.getAxis()));
  Extents result = Extents::ofRoots(task.elements);
  Extents outer = result.project(pitch, result.getBound() / pitch);
  Extents inner = result.project(1, pitch);
  int64_t start = 0;
  for (Value input : concat.getInputs()) {
    int64_t run = getNumElements(getShape(input).drop_front(concat.getAxis()));
    Extents needed =
        Extents(task.elements, getNumElements(input), findLimits(input))
            .intersect(outer.join(inner.slice(start, run)));
    auto copy = [&](const Index &offset) {
      Index place = task.space.divide(offset, run) * pitch +
                    task.space.modulo(offset, run);
      task.b.store(task.elements.getResultBuffer(0), place + start,
                   task.elements.emit(input, offset));
    };
    forEachVector(task, Rows(task, input, needed, copy), copy);
    start += run;
  }
}
