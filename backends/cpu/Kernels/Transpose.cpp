//===- Transpose.cpp - Loops that transpose tiles in registers ------------===//
//
// Where the elements of a row of the result are far apart in the input, a
// vector along that row takes a load for each lane. This loop runs its vectors
// down the columns instead, and transposes a square of them before it stores
// them.
//
//===----------------------------------------------------------------------===//

#include "Skeleton.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::cpu;

/// The side of a unit, in tiles. The cache lines that it reads and writes all
/// stay in the L1 cache.
static constexpr int64_t tilesPerSide = 8;

/// Swaps ever smaller blocks across the diagonal.
void cpu::transposeSquare(KernelBuilder &b, MutableArrayRef<Value> square) {
  int64_t size = std::ssize(square);
  for (int64_t block = size / 2; block > 0; block /= 2) {
    SmallVector<int64_t> low, high;
    for (int64_t lane = 0; lane < size; ++lane) {
      low.push_back(lane & block ? size + lane - block : lane);
      high.push_back(low.back() + block);
    }
    for (int64_t row = 0; row < size; ++row) {
      if (row & block)
        continue;
      Value first = square[row], second = square[row + block];
      square[row] = vector::ShuffleOp::create(b, first, second, low);
      square[row + block] = vector::ShuffleOp::create(b, first, second, high);
    }
  }
}

static void emitTile(Task &task, const Index &corner, int64_t pitch,
                     int64_t rows, int64_t columns) {
  KernelBuilder &b = task.b;
  int64_t side = llvm::PowerOf2Ceil(std::max(rows, columns));
  Values square;
  for (int64_t column = 0; column < columns; ++column) {
    Value vector = b.splat(
        task.elements.emit(task.elements.getRoots().front(),
                           corner + task.space.getLanes(rows) * pitch + column),
        rows);
    square.push_back(b.widen(vector, side, b.getLane(vector, 0)));
  }
  square.resize(side, square.back());
  transposeSquare(b, square);
  for (int64_t row = 0; row < rows; ++row)
    b.store(task.elements.getResultBuffer(0),
            corner + row * pitch + task.space.getLanes(columns),
            b.getLanes(square[row], 0, columns));
}

void cpu::emitTransposingLoop(Task &task, const Extents &needed, int64_t rows,
                              int64_t columns) {
  KernelBuilder &b = task.b;
  Value root = task.elements.getRoots().front();
  int64_t lanes = task.getLanes(root), side = tilesPerSide * lanes;
  Shape shape = {getNumElements(root) / (rows * columns), rows, columns};
  Extents matrices = needed.project(shape, 0);
  Index rowEnd = needed.project(shape, 1).getEnd();
  Index columnEnd = needed.project(shape, 2).getEnd();

  auto forEachTile = [&](const Index &part, const Index &end, int64_t size,
                         function_ref<void(const Index &, int64_t)> body) {
    Index first = part * tilesPerSide;
    b.forEach(
        first, b.min(first + tilesPerSide, b.divideUp(end, lanes)),
        [&](const Index &tile) { task.withTile(tile, size, lanes, body); });
  };
  Coordinates grid = {matrices.getCount(), b.divideUp(rowEnd, side),
                      b.divideUp(columnEnd, side)};
  task.forEachUnit(grid, [&](ArrayRef<Index> at) {
    Index top = matrices.locate(at[0]) * rows;
    forEachTile(
        at[2], columnEnd, columns, [&](const Index &column, int64_t width) {
          forEachTile(
              at[1], rowEnd, rows, [&](const Index &row, int64_t height) {
                emitTile(task, (top + row * lanes) * columns + column * lanes,
                         columns, height, width);
              });
        });
  });
}
