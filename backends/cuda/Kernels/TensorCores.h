//===- TensorCores.h - Multiplying tiles with mma.sync ----------*- C++ -*-===//

#ifndef XLAC_BACKENDS_CUDA_KERNELS_TENSORCORES_H
#define XLAC_BACKENDS_CUDA_KERNELS_TENSORCORES_H

#include "OperandTile.h"

namespace xlac::cuda {

/// Where a thread is in the tile of a block: its first row, and its first
/// vector of columns. Its others follow at `rowStep` and `vectorStep`.
struct Seat {
  Index row, vector;
  int64_t rowStep = 1, vectorStep = 1;
};

/// The seat of the thread with that `number` in its part of the block.
Seat getSeatOnTensorCores(IndexSpace &space, const Tiling &tiling,
                          const Index &number);

/// Adds the product over `fragmentDepth` from `depth`, in the stage of
/// `iteration`, to the thread's `sums`, which are vectors, row by row.
void multiplyOnTensorCores(Grid &grid, const Tiling &tiling, const Seat &seat,
                           OperandTile &lhs, OperandTile &rhs,
                           const Index &iteration, const Index &depth,
                           MutableArrayRef<mlir::Value> sums);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNELS_TENSORCORES_H
