//===- Tiling.cpp - How a contraction is cut up ---------------------------===//

#include "Tiling.h"

#include "Grid.h"

#include "xlac/Backends/Cuda/TileCycles.h"

#include <limits>

using namespace xlac;
using namespace xlac::cuda;
using llvm::divideCeilSigned;

int64_t Tiling::getDepthLanes() const {
  // Parts that share a warp must read neighbouring rows of the right operand,
  // or they would meet in the same banks.
  return getThreadsInPart() < warpSize ? 1 : lanes;
}

/// The warps among which each sum is shared out.
static int64_t getWarpsOfSum(const Tiling &tiling) {
  return std::min(tiling.parts, tiling.getThreads() / warpSize);
}

static bool isFeasible(const Tiling &tiling, int64_t bytes) {
  int64_t words = divideCeilSigned(bytes, 4);
  int64_t sums = tiling.ownRows * tiling.ownColumns;
  int64_t steps = tiling.depth / tiling.parts;
  int64_t staged = (tiling.getRows() + tiling.getColumns()) * tiling.depth;
  int64_t padding = (tiling.getRows() + tiling.depth) * tiling.lanes;
  // Registers hold the sums, beside the next tiles, and in the end the sums of
  // the other warps.
  bool fitsRegisters = sums * words * getWarpsOfSum(tiling) <= 64 &&
                       staged * words <= 16 * tiling.getThreads();
  bool fitsShared =
      (staged + padding) * bytes <= maxSharedBytes - 2 * vectorBytes;
  bool unrolls = steps <= 32 && steps * sums <= 1024;
  return steps >= tiling.getDepthLanes() && fitsRegisters && fitsShared &&
         unrolls;
}

/// The cycles of one of `count` multiprocessors which, in each, does `fmas`
/// multiply-adds, or hands its threads 64 words of shared memory, or gets one
/// 32-byte sector from the L2 cache. These are an A100's nominal rates, not
/// measurements.
static double estimateCycles(const Tiling &tiling,
                             const ContractionShape &shape,
                             int64_t count = multiprocessors,
                             double fmas = 64) {
  constexpr double latency = 500, rate = 64, sectorBytes = 32;
  constexpr int64_t residentThreads = 512;
  int64_t blocks = shape.batch * shape.groups *
                   divideCeilSigned(shape.rows, tiling.getRows()) *
                   divideCeilSigned(shape.columns, tiling.getColumns());
  int64_t blocksEach = divideCeilSigned(blocks, count);
  double waves =
      divideCeilSigned(blocksEach * tiling.getThreads(), residentThreads);

  double bytes = getByteWidth(shape.type), depth = tiling.depth;
  double sums = tiling.getRows() * tiling.getColumns();
  double reads =
      tiling.getThreadsInPart() * (tiling.ownRows + tiling.ownColumns);
  auto getSectors = [&](double run) {
    return std::max(1.0, run * bytes / sectorBytes);
  };
  double turn =
      depth * (sums / fmas + reads / rate) * std::max(1.0, bytes / 4) +
      tiling.getRows() * getSectors(depth) +
      depth * getSectors(tiling.getColumns());
  int64_t warps = getWarpsOfSum(tiling);
  double exchanges = warps + llvm::Log2_64(tiling.parts / warps);
  double ending = sums * tiling.parts * exchanges / warpSize;
  double turns = divideCeilSigned(shape.depth, tiling.depth);
  return blocksEach * (turns * turn + ending) + waves * (turns + 1) * latency;
}

Tiling Tiling::choose(const ContractionShape &shape) {
  int64_t bytes = getByteWidth(shape.type);
  Tiling best;
  double bestCycles = std::numeric_limits<double>::infinity();
  auto tryDepths = [&](Tiling tiling) {
    for (tiling.depth = 4; tiling.depth <= 1024; tiling.depth *= 2)
      if (isFeasible(tiling, bytes))
        if (double cycles = estimateCycles(tiling, shape); cycles < bestCycles)
          std::tie(best, bestCycles) = std::pair(tiling, cycles);
  };

  int64_t lanes = std::min<int64_t>(vectorBytes / bytes, 4);
  for (int64_t threads : {usualThreads, usualThreads / 2})
    for (int64_t rows = 1; rows <= threads; rows *= 2)
      for (int64_t columns = 1; rows * columns <= threads; columns *= 2)
        for (int64_t ownRows : {1, 2, 4, 8})
          for (int64_t ownColumns : {1, 2, 4, 8})
            tryDepths({ownRows, ownColumns, threads / (rows * columns), rows,
                       columns, /*depth=*/0, lanes});
  return best;
}

double cuda::estimateTileCycles(const ContractionShape &shape, int64_t count,
                                double fmas) {
  return estimateCycles(Tiling::choose(shape), shape, count, fmas);
}
