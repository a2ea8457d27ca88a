//===- RegisterTile.cpp - The inner loop of a contraction -----------------===//

#include "RegisterTile.h"

#include "xlac/Backends/Common/Arithmetic.h"
#include "xlac/Backends/Common/Reducer.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cpu;
using llvm::divideCeilSigned;

/// A core starts two FMAs in each cycle and each takes four cycles, so it needs
/// this many independent sums to stay busy.
static constexpr int64_t sumsInFlight = 8;

RowBlocks::RowBlocks(int64_t rows, int64_t maxTileRows, int64_t maxBlockRows)
    : tiles(rows, maxTileRows),
      blocks(tiles.count, std::max<int64_t>(1, maxBlockRows / tiles.size)) {
  // With an even number of blocks, two tasks each get whole blocks. They then
  // get the same rows in every kernel, and find those in their own caches.
  if (blocks.count > 1 && blocks.count % 2 == 1 && blocks.count < tiles.count)
    blocks.addPiece();
}

Index RowBlocks::getFirstRow(KernelBuilder &b, const Index &block) const {
  return getStart(b, tiles, getStart(b, blocks, block));
}

void RowBlocks::forEachTile(KernelBuilder &b, const Index &block,
                            function_ref<void(const RowTile &)> body) const {
  Index first = getStart(b, blocks, block),
        last = getStart(b, blocks, block + 1);
  auto emitTiles = [&](int64_t begin, int64_t end, int64_t rows) {
    if (begin == end)
      return;
    b.forEach(b.max(first, begin), b.min(last, end), [&](const Index &number) {
      body({(number - begin) * rows + begin * tiles.size, rows, number - first,
            blocks.size});
    });
  };
  emitTiles(0, tiles.fullCount, tiles.size);
  emitTiles(tiles.fullCount, tiles.count, tiles.size - 1);
}

/// Unrolling spreads the cost of the loop and of the prefetch.
static int64_t chooseSteps(int64_t size) {
  int64_t steps = 4;
  while (size % steps != 0)
    --steps;
  return steps;
}

static Value getPacked(Value rhs) {
  auto unpack = rhs.getDefiningOp<UnpackOp>();
  return unpack ? unpack.getInput() : Value();
}

/// The weights may have been packed for another batch size. If they fit in the
/// cache, a tile can have its own best width and read from several panels at no
/// cost.
static int64_t choosePanelWidth(Value packed, const ContractionShape &shape,
                                TargetAttr target) {
  int64_t best = chooseTileColumns(shape, target),
          lanes = target.getLanes(shape.type);
  if (!packed)
    return best;
  int64_t stored = getShape(packed).back();
  bool isFree = stored % lanes == 0 && best % lanes == 0 &&
                getByteSize(packed) <= target.getL2Bytes() / 2;
  return isFree ? best : stored;
}

TileMultiplier::TileMultiplier(Task &task, Value rhs,
                               const ContractionShape &shape,
                               ArrayRef<int64_t> depthLoops)
    : task(task), b(task.b), rhs(rhs), packed(getPacked(rhs)), shape(shape),
      depthLoops(depthLoops), lanes(task.target.getLanes(shape.type)),
      panelWidth(choosePanelWidth(packed, shape, task.target)),
      panels(divideCeilSigned(shape.columns, panelWidth)),
      stepDepth(panelWidth == 1 ? std::min(lanes, depthLoops.back()) : 1),
      steps(chooseSteps(depthLoops.back() / stepDepth)) {}

int64_t TileMultiplier::getVectorWidth(const Panel &panel,
                                       int64_t vector) const {
  // A packed panel is padded, so even its last vector can be read whole.
  return std::min(lanes,
                  (packed ? panelWidth : panel.columns) - vector * lanes);
}

Value TileMultiplier::getZero(int64_t width) {
  return arith::ConstantOp::create(
      b, b.getZeroAttr(b.withWidth(b.getRegisterType(shape.type), width)));
}

Index TileMultiplier::getStart(const Panel &panel) const {
  return ((panel.batch * shape.groups + panel.group) * panels + panel.number) *
         (shape.depth * panelWidth);
}

Value TileMultiplier::readPanel(const Panel &panel, int64_t vector,
                                const Index &depth) {
  int64_t width = getVectorWidth(panel, vector);
  if (!packed || getShape(packed).back() != panelWidth)
    return readColumns(panel.batch, panel.group,
                       panel.number * panelWidth + vector * lanes, width,
                       depth);
  return task.elements.emit(packed, getStart(panel) + depth * panelWidth +
                                        vector * lanes +
                                        task.space.getLanes(width));
}

Value TileMultiplier::readColumns(const Index &batch, const Index &group,
                                  const Index &first, int64_t width,
                                  const Index &depth) {
  Index columns = first + task.space.getLanes(width);
  if (!packed) {
    Index row = (batch * shape.depth + depth) * shape.groups + group;
    return task.elements.emit(rhs, row * shape.columns + columns);
  }
  int64_t stored = getShape(packed).back();
  Index number = task.space.divide(first, stored);
  Index start =
      (batch * shape.groups + group) * divideCeilSigned(shape.columns, stored) +
      number;
  return task.elements.emit(
      packed, (start * shape.depth + depth - number) * stored + columns);
}

void TileMultiplier::emitStep(const Tile &tile, ArrayRef<Index> counters,
                              MutableArrayRef<Value> sums) {
  Index depth = task.space.linearize(counters, depthLoops);
  int64_t rows = tile.rows, vectors = tile.vectors;
  // The last step of the innermost loop may not fill all lanes.
  int64_t used = task.space.getWidth(depth);
  auto fill = [&](Value value) {
    return used == stepDepth
               ? value
               : b.widen(b.splat(value, used), stepDepth, getZero(1));
  };
  // The shorter side stays in registers while the longer one passes through.
  bool byRows = vectors <= rows;
  Values held;
  for (int64_t inner = 0; inner < std::min(vectors, rows); ++inner)
    held.push_back(byRows ? readPanel(tile.panel, inner, depth)
                          : tile.readRow(inner, counters));
  for (int64_t outer = 0; outer < std::max(vectors, rows); ++outer) {
    Value passing = byRows ? tile.readRow(outer, counters)
                           : readPanel(tile.panel, outer, depth);
    for (auto [inner, value] : llvm::enumerate(held)) {
      Value &sum =
          sums[byRows ? outer * vectors + inner : inner * vectors + outer];
      sum = emitMultiplyAdd(b, shape.type, fill(passing), fill(value), sum);
    }
  }
}

SmallVector<Lookahead> TileMultiplier::getLookahead(const RowTile &rows,
                                                    const Panel &panel,
                                                    const Panel &next) const {
  if (!packed || getShape(packed).back() != panelWidth)
    return {};
  const Buffer &weights = *task.elements.findBuffer(packed);
  int64_t bytes = getByteSize(packed);
  int64_t share = divideCeilSigned(shape.depth * panelWidth, rows.tilesInBlock);
  if (rows.tilesInBlock > 1 && bytes > task.target.getL1Bytes())
    return {{weights, getStart(next) + rows.numberInBlock * share, share}};
  // For a single row, the hardware's prefetcher alone is a tenth faster.
  if (rows.count > 1 && bytes > task.target.getL2Bytes())
    return {{weights, getStart(panel) + pageBytes / getByteWidth(shape.type),
             share}};
  return {};
}

void TileMultiplier::emitPrefetch(const Tile &tile, const Index &depth) {
  int64_t iterationDepth = steps * stepDepth;
  for (const Lookahead &ahead : tile.lookaheads) {
    int64_t count = divideCeilSigned(ahead.count * iterationDepth, shape.depth);
    task.prefetch(
        ahead.buffer,
        ahead.start + task.space.divide(depth, iterationDepth) * count, count);
  }
}

/// Adds the products of the `depth` positions from `counters` on to `sums`.
Values TileMultiplier::emitSteps(const Tile &tile, Coordinates counters,
                                 int64_t depth, ArrayRef<Value> sums) {
  Values next(sums);
  size_t count = tile.rows * tile.vectors;
  for (auto [step, counter] :
       llvm::enumerate(task.getVectors(counters.back(), depth, stepDepth))) {
    counters.back() = counter;
    emitStep(tile, counters,
             MutableArrayRef(next).slice(step * count % next.size(), count));
  }
  return next;
}

BlockedLoop TileMultiplier::getDepthLoop(size_t number) const {
  if (number + 1 < depthLoops.size())
    return {depthLoops[number], getDepthLoop(number + 1).getTerms()};
  return {depthLoops.back() / (steps * stepDepth), steps};
}

Values TileMultiplier::emitDepthLoops(const Tile &tile,
                                      const Coordinates &counters,
                                      ArrayRef<Value> sums) {
  BlockedLoop loop = getDepthLoop(counters.size());
  Coordinates deeper = counters;
  deeper.emplace_back();
  if (deeper.size() < depthLoops.size())
    return loop.emitSums(b, shape.type, sums,
                         [&](const Index &counter, ArrayRef<Value> current) {
                           deeper.back() = counter;
                           return emitDepthLoops(tile, deeper, current);
                         });

  int64_t size = depthLoops.back(), iterationDepth = steps * stepDepth;
  Values most = loop.emitSums(
      b, shape.type, sums, [&](const Index &counter, ArrayRef<Value> current) {
        deeper.back() = counter * iterationDepth;
        emitPrefetch(tile, task.space.linearize(deeper, depthLoops));
        return emitSteps(tile, deeper, iterationDepth, current);
      });
  deeper.back() = size - size % iterationDepth;
  return emitSteps(tile, deeper, size % iterationDepth, most);
}

Values TileMultiplier::multiply(int64_t rows, RowReader readRow,
                                const Panel &panel,
                                ArrayRef<Lookahead> lookaheads) {
  int64_t vectors = divideCeilSigned(panel.columns, lanes);
  int64_t count = rows * vectors;
  // A small tile has too few sums to hide the latency of an FMA, so successive
  // steps add to different copies of them.
  int64_t copies = std::clamp<int64_t>(sumsInFlight / count, 1, steps);
  Values sums;
  for (int64_t sum = 0; sum < copies * count; ++sum)
    sums.push_back(getZero(stepDepth * getVectorWidth(panel, sum % vectors)));
  sums = emitDepthLoops({rows, vectors, readRow, panel, lookaheads}, {}, sums);

  Reducer adder(b, Combiner::Sum, shape.type);
  for (int64_t sum = count; sum < copies * count; ++sum)
    sums[sum % count] = adder.combineElements(sums[sum % count], sums[sum]);
  sums.truncate(count);
  if (stepDepth > 1)
    for (Value &sum : sums)
      sum = adder.combineLanes(sum).front();
  return sums;
}
