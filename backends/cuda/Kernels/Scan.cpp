//===- Scan.cpp - Kernels that scan ---------------------------------------===//
//
// Short lines get a thread each, and so do many lines that lie side by side.
// Otherwise a team walks along each line: every thread scans a few neighbouring
// elements, and the team scans the totals of those.
//
//===----------------------------------------------------------------------===//

#include "Team.h"

#include "xlac/Backends/Common/Lines.h"

#include <numeric>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::cuda;
using llvm::divideCeilSigned;

static constexpr int64_t elementsPerThread = 8;
/// This many lines side by side fill a sector of memory.
static constexpr int64_t linesAbreast = 8;

/// Scans the elements of `line` from `first * elementsPerThread`, which are
/// this thread's. Returns `carry` combined with those of all the team.
static Value emitIteration(Grid &grid, Team &team, const Reducer &reducer,
                           const Confined &line, const Index &first,
                           Value carry) {
  KernelBuilder &b = grid.b;
  FusionOp fusion = grid.elements.getFusion();
  Value input = getHero(fusion)->getOperand(0);
  Lines lines = Lines::of(fusion);
  int64_t lanes = lines.inner > 1
                      ? 1
                      : std::gcd(std::gcd(getVectorLanes(input), lines.length),
                                 elementsPerThread);
  int64_t vectors = elementsPerThread / lanes;
  Coordinates at =
      grid.space.delinearize(line.index, {lines.outer, lines.inner});

  // What is read past the end of a line only reaches results that are past it.
  SmallVector<Confined> offsets;
  Values totals;
  for (int64_t vector = 0; vector < vectors; ++vector) {
    Confined step =
        grid.confine(first * vectors + vector, lines.length / lanes);
    Index position = step.index * lanes + grid.space.getLanes(lanes);
    offsets.push_back({(at[0] * lines.length + position) * lines.inner + at[1],
                       b.both(line.isInside, step.isInside)});
    Value elements = grid.elements.emit(input, offsets.back().index);
    for (int64_t lane = 0; lane < lanes; ++lane) {
      Value element = b.getLane(elements, lane);
      totals.push_back(totals.empty()
                           ? element
                           : reducer.combineElements(totals.back(), element));
    }
  }

  Team::Prefix prefix = team.scan(reducer, totals.back());
  Value before = reducer.combineElements(carry, prefix.before);
  for (auto [vector, offset] : llvm::enumerate(offsets))
    b.ifThen(offset.isInside, [&] {
      Value own = b.fromLanes(ArrayRef(totals).slice(vector * lanes, lanes));
      b.store(grid.elements.getResultBuffer(0), offset.index,
              reducer.combineElements(b.splat(before, lanes), own));
    });
  return reducer.combineElements(carry, prefix.total);
}

void cuda::emitScanKernel(Grid &grid) {
  FusionOp fusion = grid.elements.getFusion();
  auto op = cast<ScanOp>(getHero(fusion));
  Lines lines = Lines::of(fusion);
  int64_t count = lines.outer * lines.inner;
  int64_t stride = std::min(ceilToPowerOf2(lines.inner), linesAbreast);
  int64_t parts = 1;
  while (
      parts * elementsPerThread < lines.length && parts * stride < maxThreads &&
      (count * parts < grid.getBusyThreads() || parts * stride < linesAbreast))
    parts *= 2;

  if (parts == 1)
    return grid.forEachThread(count, [&](const Index &line) {
      Coordinates at = grid.space.delinearize(line, {lines.outer, lines.inner});
      emitScan(grid.elements, op, at[0], at[1]);
    });

  grid.chooseThreads(std::max(
      parts * stride, std::min(ceilToPowerOf2(count) * parts, usualThreads)));
  Team team(grid, parts, stride);
  Reducer reducer(grid.b, op.getCombiner(), getDType(op.getResult()));
  grid.forEachBlock(
      divideCeilSigned(count, team.getCount()), [&](const Index &block) {
        Confined line =
            grid.confine(block * team.getCount() + team.getNumber(), count);
        grid.b.loop(0,
                    divideCeilSigned(lines.length, parts * elementsPerThread),
                    reducer.getIdentity(),
                    [&](const Index &iteration, ArrayRef<Value> carry) {
                      return Values{emitIteration(
                          grid, team, reducer, line,
                          iteration * parts + team.getPart(), carry.front())};
                    });
      });
}
