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

/// Unrolling spreads the cost of the loop and of the prefetch.
static constexpr int64_t maxSteps = 4;

/// A part is one block of a long sum, and 256 kB of a panel of 64 columns.
static constexpr int64_t partDepth = BlockedLoop::maxTerms;

static int64_t chooseSteps(int64_t size) {
  int64_t steps = maxSteps;
  while (size % steps != 0)
    --steps;
  return steps;
}

TileMultiplier::TileMultiplier(Task &task, Value rhs,
                               const ContractionShape &whole,
                               ArrayRef<int64_t> loops,
                               std::optional<Extents> needed)
    : task(task), b(task.b), reader(task, rhs, whole), shape(whole),
      depthLoops(loops), terms(std::move(needed)),
      lanes(task.target.getLanes(shape.type)) {
  shape.depth /= reader.getInterleave();
  depthLoops.back() /= reader.getInterleave();
  if (getPanelWidth() == 1)
    stepDepth = std::min(lanes, depthLoops.back());
  steps = (terms || isPanelTooDeep()) && stepDepth == 1
              ? std::min(maxSteps, shape.depth)
              : chooseSteps(depthLoops.back() / stepDepth);
  if (reader.getBlockSteps() > 0)
    steps = reader.getBlockSteps();
  else
    readsInStreams = steps == maxSteps && waitsForWeights();
}

/// Whether each weight comes from beyond the L2 cache to serve one tile only.
bool TileMultiplier::waitsForWeights() const {
  return depthLoops.size() == 1 && !terms && stepDepth == 1 &&
         shape.rows <= getMaxRows() && reader.findRuns() &&
         getStoredBytes() > task.target.getL2Bytes() &&
         getStoredBytes() / (shape.batch * shape.groups * getPanels()) >=
             maxSteps * pageBytes;
}

/// Whether each of several tiles would read a panel from beyond the L2 cache.
bool TileMultiplier::isPanelTooDeep() const {
  return depthLoops.size() == 1 && stepDepth == 1 && !reader.getMultiplyAdd() &&
         shape.rows > getMaxRows() &&
         getStoredBytes() / (shape.batch * shape.groups * getPanels()) >
             task.target.getL2Bytes();
}

Index TileMultiplier::countParts() const {
  // Even an empty sum has to be stored.
  return isPanelTooDeep() ? b.max(b.divideUp(getDepthOfRun(), partDepth), 1)
                          : 1;
}

int64_t TileMultiplier::getRowsAtOnce() const {
  const std::optional<MultiplyAdd> &instruction = reader.getMultiplyAdd();
  return instruction ? instruction->getRows() : 1;
}

int64_t TileMultiplier::getVectorWidth(const Panel &panel,
                                       int64_t vector) const {
  return std::min(lanes, (reader.isPadded() ? getPanelWidth() : panel.columns) -
                             vector * lanes);
}

Value TileMultiplier::readRow(const Tile &tile, int64_t row,
                              Coordinates counters) {
  int64_t interleave = reader.getInterleave();
  counters.back() =
      counters.back() * interleave + task.space.getLanes(interleave);
  if (interleave == 1)
    return emitConvert(b, shape.lhsType, shape.type,
                       tile.readRow(row, counters));
  // An odd row at the end is its own partner.
  Values rows;
  for (int64_t real :
       llvm::seq(row * getRowsAtOnce(), (row + 1) * getRowsAtOnce()))
    rows.push_back(b.splat(
        tile.readRow(std::min(real, tile.realRows - 1), counters), interleave));
  return MultiplyAdd::arrangeLeft(b, rows, lanes);
}

/// The last step of the innermost loop may have `used` only some of its lanes.
Value TileMultiplier::multiplyAdd(Value left, Value right, Value sum,
                                  int64_t used) {
  if (const std::optional<MultiplyAdd> &instruction = reader.getMultiplyAdd())
    return instruction->emit(b, left, right, sum);
  auto fill = [&](Value value) {
    return used == stepDepth ? value
                             : b.widen(b.splat(value, used), stepDepth,
                                       emitZero(b, shape.type));
  };
  left = fill(left);
  return emitMultiplyAdd(b, shape.type, left, fill(right), sum);
}

void TileMultiplier::emitStep(const Tile &tile, ArrayRef<Index> counters,
                              MutableArrayRef<Value> sums) {
  Index depth = task.space.linearize(counters, depthLoops);
  int64_t rows = tile.rows, vectors = tile.vectors;
  auto read = [&](bool isRow, int64_t number) {
    return isRow ? readRow(tile, number, Coordinates(counters))
                 : reader.read(tile.panel, number * lanes,
                               getVectorWidth(tile.panel, number), depth);
  };
  // The shorter side stays in registers while the longer one passes through.
  bool byRows = vectors <= rows;
  Values held;
  for (int64_t inner = 0; inner < std::min(vectors, rows); ++inner)
    held.push_back(read(!byRows, inner));
  for (int64_t outer = 0; outer < std::max(vectors, rows); ++outer) {
    Value passing = read(byRows, outer);
    for (auto [inner, value] : llvm::enumerate(held)) {
      Value &sum =
          sums[byRows ? outer * vectors + inner : inner * vectors + outer];
      sum = multiplyAdd(byRows ? passing : value, byRows ? value : passing, sum,
                        task.space.getWidth(depth));
    }
  }
}

/// Holds the codes of both steps in registers, while the rows pass through.
void TileMultiplier::emitTwoSteps(const Tile &tile, ArrayRef<Index> counters,
                                  MutableArrayRef<Value> sums) {
  Index depth = task.space.linearize(counters, depthLoops);
  Coordinates next(counters);
  next.back() += 1;
  SmallVector<std::array<Value, 2>> codes;
  Values factors;
  for (int64_t first = 0; first < tile.vectors * lanes; first += lanes) {
    factors.push_back(reader.readFactors(tile.panel, first, lanes, depth));
    codes.push_back({reader.read(tile.panel, first, lanes, depth),
                     reader.read(tile.panel, first, lanes, depth + 1)});
  }
  for (int64_t row = 0; row < tile.rows; ++row) {
    std::array left = {readRow(tile, row, Coordinates(counters)),
                       readRow(tile, row, next)};
    for (auto [right, factor, sum] :
         llvm::zip(codes, factors, sums.drop_front(row * tile.vectors)))
      sum = MultiplyAdd::emitTwo(b, left, right, factor, sum);
  }
}

SmallVector<Lookahead> TileMultiplier::getLookahead(const RowTile &rows,
                                                    const Panel &panel,
                                                    const Panel &next) const {
  const Buffer *weights = reader.findRuns();
  if (!weights || readsInStreams || isPanelTooDeep())
    return {};
  int64_t bytes = getStoredBytes(), size = reader.getRunLength();
  int64_t elementBytes = getByteWidth(weights->type);
  if (rows.allParts != 1 && bytes > task.target.getL1Bytes()) {
    Index share = b.divideUp(size, rows.allParts);
    Index start = reader.getStart(next) + b.multiply(rows.firstPart, share);
    if (share.isConstant())
      return {{*weights, start, share.getConstant()}};
    int64_t line = cacheLineBytes / elementBytes;
    if (rows.count > 1)
      return {{*weights, start, size,
               b.divideUp(line * rows.parts, rows.allParts)}};
  }
  // For a single row, the hardware's prefetcher alone is a tenth faster.
  if (rows.count > 1 && bytes > task.target.getL2Bytes())
    return {
        {*weights, reader.getStart(panel) + pageBytes / elementBytes, size}};
  return {};
}

void TileMultiplier::emitPrefetch(const Tile &tile, const Index &depth) {
  int64_t iterationDepth = steps * stepDepth;
  for (const Lookahead &ahead : tile.lookaheads) {
    int64_t count = divideCeilSigned(ahead.count * iterationDepth, shape.depth);
    Index iteration = task.space.divide(depth, iterationDepth);
    if (!ahead.pace) {
      task.prefetch(ahead.buffer, ahead.start + iteration * count, count);
      continue;
    }
    int64_t fetches = divideCeilSigned(count * getByteWidth(ahead.buffer.type),
                                       cacheLineBytes);
    Index start = ahead.start + b.multiply(iteration, *ahead.pace) * fetches;
    for (int64_t fetch = 0; fetch < fetches; ++fetch)
      task.prefetch(ahead.buffer, start + *ahead.pace * fetch, 1);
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
    if (reader.getBlockSteps() == 0)
      emitStep(tile, counters,
               MutableArrayRef(next).slice(step * count % next.size(), count));
    else if (step % 2 == 0)
      emitTwoSteps(tile, counters, next);
  }
  return next;
}

/// Adds one position from each of `steps` equal parts of the depth to `sums`.
Values TileMultiplier::emitStreams(const Tile &tile, const Index &position,
                                   ArrayRef<Value> sums) {
  Values next(sums);
  size_t count = tile.rows * tile.vectors;
  for (int64_t step = 0; step < steps; ++step)
    emitStep(tile, position + step * (shape.depth / steps),
             MutableArrayRef(next).slice(step * count % next.size(), count));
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
        return readsInStreams
                   ? emitStreams(tile, counter, current)
                   : emitSteps(tile, deeper, iterationDepth, current);
      });
  deeper.back() = size - size % iterationDepth;
  return emitSteps(tile, deeper, size % iterationDepth, most);
}

/// Ends exactly at `end`, so that no mask needs to be applied. Vectors along
/// the depth go on to their end, and keep the masks. `begin` is that of an
/// iteration, and the range has at `most` so many steps.
Values TileMultiplier::emitDepthRange(const Tile &tile, const Index &begin,
                                      const Index &end, int64_t most,
                                      ArrayRef<Value> sums) {
  int64_t iterationDepth = steps * stepDepth;
  auto emitExactly = [&](const Index &start, int64_t count,
                         ArrayRef<Value> current) {
    for (int64_t step = 0; step < count && terms && stepDepth == 1; ++step)
      terms->assumeInside(start + step);
    return emitSteps(tile, {start}, count, current);
  };
  // The ranges of the two ends would add up to more than the depth.
  auto locate = [&](const Index &distance, int64_t count) {
    return begin == 0 ? distance
                      : b.bind(b.materialize(begin + distance),
                               {0, shape.depth - count});
  };
  Index length = b.clamp(end - begin, {0, most});
  BlockedLoop loop = {most / iterationDepth, steps};
  loop.end = stepDepth == 1
                 ? task.space.divide(length, iterationDepth)
                 : b.min(b.divideUp(length, iterationDepth), loop.tripCount);
  Values whole = loop.emitSums(
      b, shape.type, sums, [&](const Index &counter, ArrayRef<Value> current) {
        Index start = locate(counter * iterationDepth, iterationDepth);
        emitPrefetch(tile, start);
        return emitExactly(start, iterationDepth, current);
      });
  if (stepDepth > 1)
    return emitExactly(loop.tripCount * iterationDepth,
                       shape.depth % iterationDepth, whole);
  return b.loop(*loop.end * iterationDepth, length, whole,
                [&](const Index &distance, ArrayRef<Value> current) {
                  return emitExactly(locate(distance, 1), 1, current);
                });
}

Values TileMultiplier::multiply(int64_t rows, RowReader readRow,
                                const Panel &panel,
                                ArrayRef<Lookahead> lookaheads,
                                const std::optional<Index> &part) {
  int64_t vectors = divideCeilSigned(panel.columns, lanes);
  int64_t atOnce = getRowsAtOnce();
  Tile tile = {divideCeilSigned(rows, atOnce),
               vectors,
               rows,
               readRow,
               panel,
               lookaheads};
  int64_t count = tile.rows * vectors;
  // A small tile has too few sums to hide the latency of an FMA, so successive
  // steps add to different copies of them.
  int64_t copies =
      reader.getBlockSteps() > 0
          ? 1
          : std::clamp<int64_t>(sumsInFlight / (count * atOnce), 1, steps);
  Values sums;
  for (int64_t sum = 0; sum < copies * count; ++sum)
    sums.push_back(
        emitZero(b, shape.type,
                 atOnce * stepDepth * getVectorWidth(panel, sum % vectors)));
  if (part)
    sums = emitDepthRange(tile, *part * partDepth, getDepthOfRun(), partDepth,
                          sums);
  else if (terms)
    sums = emitDepthRange(tile, 0, getDepthOfRun(), shape.depth, sums);
  else
    sums = emitDepthLoops(tile, {}, sums);

  Reducer adder(b, Combiner::Sum, shape.type);
  for (int64_t sum = count; sum < copies * count; ++sum)
    sums[sum % count] = adder.combineElements(sums[sum % count], sums[sum]);
  sums.truncate(count);
  if (stepDepth > 1)
    for (Value &sum : sums)
      sum = adder.combineLanes(sum).front();
  if (atOnce == 1)
    return sums;
  Values byRows;
  for (int64_t row = 0; row < rows; ++row)
    for (Value sum : ArrayRef(sums).slice(row / atOnce * vectors, vectors))
      byRows.push_back(MultiplyAdd::getRow(b, sum, row % atOnce));
  return byRows;
}
