//===- Tiling.cpp - How a contraction is cut up ---------------------------===//

#include "Tiling.h"

#include "Grid.h"

#include "xlac/Backends/Cuda/TileCycles.h"

#include <limits>

using namespace xlac;
using namespace xlac::cuda;
using llvm::divideCeilSigned;

int64_t Tiling::getDepthLanes() const {
  if (usesTensorCores())
    return fragmentDepth;
  // Parts that share a warp must read neighbouring rows of the right operand,
  // or they would meet in the same banks.
  return getThreadsInPart() < warpSize ? 1 : lanes;
}

/// The warps among which each sum is shared out.
static int64_t getWarpsOfSum(const Tiling &tiling) {
  return std::min(tiling.parts, tiling.getThreads() / warpSize);
}

static bool isFeasible(const Tiling &tiling, int64_t bytes,
                       int64_t maxSharedBytes) {
  int64_t words = divideCeilSigned(bytes, 4);
  int64_t sums = tiling.ownRows * tiling.ownColumns;
  int64_t steps = tiling.depth / tiling.parts;
  int64_t staged = (tiling.getRows() + tiling.getColumns()) * tiling.depth;
  if (steps < tiling.getDepthLanes() ||
      sums * words * getWarpsOfSum(tiling) > 64)
    return false;
  // A row of a swizzled tile spans all banks.
  if (tiling.usesTensorCores())
    return tiling.depth * bytes >= bankBytes && steps <= 4 * fragmentDepth &&
           staged <= 24 * tiling.getThreads() &&
           tiling.stages * staged * bytes <= maxSharedBytes;
  // Beside the sums, registers hold the next tiles or their addresses.
  int64_t padding = (tiling.getRows() + tiling.depth) * tiling.lanes;
  return staged * words <= 16 * tiling.getThreads() && steps <= 32 &&
         steps * sums <= 1024 &&
         tiling.stages * (staged + padding) * bytes <=
             maxSharedBytes - 2 * vectorBytes;
}

/// The cycles of one of `count` multiprocessors which, in each, does `fmas`
/// multiply-adds, or hands its threads 64 words of shared memory, or gets one
/// 32-byte sector from the L2 cache. These are an A100's nominal rates, not
/// measurements.
static double estimateCycles(const Tiling &tiling,
                             const ContractionShape &shape, int64_t count,
                             double fmas = 64) {
  constexpr double latency = 500, rate = 64;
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
  double multiplying = sums / fmas + reads / rate;
  if (tiling.usesTensorCores()) {
    // A warp reads each element of its fragments once, and converts it.
    constexpr double conversions = 16;
    double speedUp = tiling.precision == Precision::TF32 ? 8 : 16;
    multiplying =
        sums / fmas / speedUp + tiling.getThreadsInPart() *
                                    (tiling.ownRows * fragmentRows +
                                     tiling.ownColumns * fragmentColumns) /
                                    conversions / warpSize;
  }
  auto getSectors = [&](double run) {
    return std::max(1.0, run * bytes / sectorBytes);
  };
  double perIteration = depth * multiplying * std::max(1.0, bytes / 4) +
                        tiling.getRows() * getSectors(depth) +
                        depth * getSectors(tiling.getColumns());
  int64_t warps = getWarpsOfSum(tiling);
  double exchanges = warps + llvm::Log2_64(tiling.parts / warps);
  double ending = sums * tiling.parts * exchanges / warpSize;
  double iterations = divideCeilSigned(shape.depth, tiling.depth);
  double waits = iterations / std::max<int64_t>(tiling.stages - 1, 1) + 1;
  return blocksEach * (iterations * perIteration + ending) +
         waves * waits * latency;
}

/// A thinner product would leave most of a fragment empty.
static bool suitsTensorCores(const ContractionShape &shape) {
  return shape.type == DType::F32 &&
         std::min({shape.rows, shape.columns, shape.depth}) >= 8;
}

Tiling Tiling::choose(const ContractionShape &shape,
                      const KernelOptions &options) {
  Precision precision = options.precision;
  int64_t multiprocessors = options.target.getMultiprocessors(),
          sharedBytes = options.target.getSharedBytes();
  constexpr int64_t maxStages = 4;
  int64_t bytes = getByteWidth(shape.type);
  Tiling best;
  double bestCycles = std::numeric_limits<double>::infinity();
  auto tryDepths = [&](Tiling tiling) {
    // A narrower tile would use only a part of each sector that it reads.
    if (tiling.getColumns() < std::min(shape.columns, sectorBytes / bytes))
      return;
    tiling.lanes = std::min<int64_t>(vectorBytes / bytes, 4);
    for (tiling.depth = 4; tiling.depth <= 1024; tiling.depth *= 2) {
      int64_t iterations = divideCeilSigned(shape.depth, tiling.depth);
      tiling.stages = std::min(iterations, maxStages);
      while (tiling.stages > 2 && !isFeasible(tiling, bytes, sharedBytes))
        --tiling.stages;
      if (isFeasible(tiling, bytes, sharedBytes))
        if (double cycles = estimateCycles(tiling, shape, multiprocessors);
            cycles < bestCycles)
          std::tie(best, bestCycles) = std::pair(tiling, cycles);
    }
  };

  Tiling least;
  if (precision != Precision::F32 && suitsTensorCores(shape))
    least = {.ownRows = 2,
             .ownColumns = 8,
             .threadRows = fragmentRows,
             .threadColumns = fragmentColumns,
             .precision = precision};
  int64_t mostColumns = least.usesTensorCores() ? 16 : 8;
  for (int64_t threads : {usualThreads, usualThreads / 2})
    for (int64_t rows = least.threadRows; rows <= threads; rows *= 2)
      for (int64_t columns = least.threadColumns; rows * columns <= threads;
           columns *= 2)
        for (int64_t ownRows = least.ownRows; ownRows <= 8; ownRows *= 2)
          for (int64_t own = least.ownColumns; own <= mostColumns; own *= 2)
            tryDepths({.ownRows = ownRows,
                       .ownColumns = own,
                       .parts = threads / (rows * columns),
                       .threadRows = rows,
                       .threadColumns = columns,
                       .precision = least.precision});
  return best;
}

double cuda::estimateTileCycles(const ContractionShape &shape,
                                core::TargetAttr target, double fmas) {
  return estimateCycles(Tiling::choose(shape, {target}), shape,
                        target.getMultiprocessors(), fmas);
}
