//===- Scatter.cpp - Kernels that scatter ---------------------------------===//
//
// Each element of the result belongs to one thread, which goes through all the
// indices in order and applies the updates that are its own. That needs neither
// atomics nor barriers, and gives the same bits as a serial loop. A thread owns
// one vector of columns, in the rows that equal its number modulo the owners.
//
//===----------------------------------------------------------------------===//

#include "Grid.h"

#include "xlac/Backends/Common/Reducer.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using arith::CmpIPredicate;

/// Every thread reads every index, so more threads than a multiprocessor can
/// issue instructions for at once would only add work.
static constexpr int64_t maxOwningThreads = 256;
/// Indices are read this many at a time.
static constexpr int64_t indexLanes = 4;

namespace {
class ScatterEmitter {
public:
  explicit ScatterEmitter(Grid &grid);

  void emit();

private:
  void copyInput();
  /// Applies those of `count` updates from `first` that are this thread's.
  void applyUpdates(const Index &first, int64_t count);

  Grid &grid;
  KernelBuilder &b;
  ScatterOp op;
  const Buffer &result;
  int64_t rows, columns, lanes;
  /// A power of two.
  int64_t owners;
  Index owner, column;
};
} // namespace

ScatterEmitter::ScatterEmitter(Grid &grid)
    : grid(grid), b(grid.b),
      op(cast<ScatterOp>(getHero(grid.elements.getFusion()))),
      result(grid.elements.getResultBuffer(0)), rows(getShape(op)[0]),
      columns(getShape(op)[1]),
      lanes(
          std::gcd(getVectorLanes({op.getInput(), op.getUpdates()}), columns)),
      owners(ceilToPowerOf2(std::clamp<int64_t>(
          grid.getMultiprocessors() * maxOwningThreads / (columns / lanes), 1,
          rows))) {}

void ScatterEmitter::copyInput() {
  b.forEach(
      0, llvm::divideCeilSigned(rows, owners), [&](const Index &iteration) {
        grid.ifBelow(iteration * owners + owner, rows, [&](const Index &row) {
          Index offset = row * columns + column;
          b.store(result, offset, grid.elements.emit(op.getInput(), offset));
        });
      });
}

void ScatterEmitter::applyUpdates(const Index &first, int64_t count) {
  Reducer reducer(b, op.getCombiner(), result.type);
  Value indices =
      grid.elements.emit(op.getIndices(), first + grid.space.getLanes(count));
  for (int64_t lane = 0; lane < count; ++lane) {
    Value row = b.resizeInteger(b.getLane(indices, lane), b.getI64Type(),
                                /*isSigned=*/true);
    Value rowOwner = b.apply<arith::AndIOp>(
        b.resizeInteger(row, b.getOffsetType(), /*isSigned=*/true), owners - 1);
    Value isOwn = b.compare(CmpIPredicate::eq, rowOwner, b.materialize(owner));
    b.ifThen(b.both(isOwn, b.compare(CmpIPredicate::ult, row, rows)), [&] {
      Index offset = b.bind(row, Interval::below(rows)) * columns + column;
      Value old = b.load(result, offset);
      Value update = grid.elements.emit(op.getUpdates(),
                                        (first + lane) * columns + column);
      b.store(result, offset, reducer.combineElements(old, update));
    });
  }
}

void ScatterEmitter::emit() {
  int64_t vectors = columns / lanes, count = getNumElements(op.getIndices());
  grid.forEachThread(
      std::min(owners, rows) * vectors, [&](const Index &thread) {
        owner = grid.space.divide(thread, vectors);
        column = grid.space.modulo(thread, vectors) * lanes +
                 grid.space.getLanes(lanes);
        if (!grid.elements.getFusion().getInPlace())
          copyInput();
        b.forEach(0, count / indexLanes, [&](const Index &iteration) {
          applyUpdates(iteration * indexLanes, indexLanes);
        });
        for (int64_t rest = count - count % indexLanes; rest < count; ++rest)
          applyUpdates(rest, 1);
      });
}

void cuda::emitScatterKernel(Grid &grid) { ScatterEmitter(grid).emit(); }
