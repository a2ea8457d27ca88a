//===- Tiling.h - How a contraction is cut up -----------------------------===//

#ifndef XLAC_BACKENDS_CUDA_KERNELS_TILING_H
#define XLAC_BACKENDS_CUDA_KERNELS_TILING_H

#include "xlac/Analysis/Contraction.h"
#include "xlac/Backends/Cuda/Target.h"

namespace xlac::cuda {

/// On tensor cores, a warp is this array of threads, and takes this much of the
/// depth at a time.
inline constexpr int64_t fragmentRows = 8, fragmentColumns = 4,
                         fragmentDepth = 16;

/// The tile of a block. Its threads are an array [parts, threadRows,
/// threadColumns], where the parts share out the depth. All are powers of two.
struct Tiling {
  /// The sums that each thread holds.
  int64_t ownRows = 1, ownColumns = 1;
  int64_t parts = 1, threadRows = 1, threadColumns = 1;
  /// How much of the depth is in shared memory at a time.
  int64_t depth = 1;
  /// The most elements that one access takes.
  int64_t lanes = 1;
  /// How many tiles of each operand shared memory holds. All but one are on
  /// their way while that one is multiplied.
  int64_t stages = 1;
  Precision precision = Precision::F32;

  /// The tiling that a model of the GPU predicts to finish `shape` soonest.
  static Tiling choose(const ContractionShape &shape,
                       const KernelOptions &options);

  bool usesTensorCores() const { return precision != Precision::F32; }

  int64_t getRows() const { return ownRows * threadRows; }
  int64_t getColumns() const { return ownColumns * threadColumns; }
  int64_t getThreadsInPart() const { return threadRows * threadColumns; }
  int64_t getThreads() const { return parts * getThreadsInPart(); }
  /// How many neighbours along the depth a thread takes at a time.
  int64_t getDepthLanes() const;
};

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNELS_TILING_H
