//===- OperandTile.h - An operand's way through shared memory ---*- C++ -*-===//

#ifndef XLAC_BACKENDS_CUDA_KERNELS_OPERANDTILE_H
#define XLAC_BACKENDS_CUDA_KERNELS_OPERANDTILE_H

#include "Grid.h"
#include "Tiling.h"

#include <array>

namespace xlac::cuda {

/// An operand of a contraction as a matrix: [rows, depth] on the left, [depth,
/// columns] on the right. Shared memory has a tile of it for each stage.
class OperandTile {
public:
  enum Side : uint8_t { Left, Right };

  /// Which tile of the result a block computes.
  struct Place {
    Index batch, group, rowTile, columnTile;
  };

  OperandTile(Grid &grid, const Tiling &tiling, Side side, Place place);

  /// Starts to fill the stage of `iteration`, which is below the number of
  /// iterations, if `isWanted`. That may be null. What cannot be copied
  /// asynchronously waits in registers for finishCopy().
  void startCopy(const Index &iteration, mlir::Value isWanted);
  void finishCopy();

  /// `lanes` neighbours in a row of the stage of `iteration`.
  mlir::Value read(const Index &iteration, const Index &row,
                   const Index &column, int64_t lanes);

private:
  /// A vector of the tile that this thread copies.
  struct Piece {
    /// Its position in the tile, counted in vectors along `vectorDim`.
    std::array<Index, 2> at;
    mlir::Value isInside;
  };
  struct Store {
    Index offset;
    mlir::Value value, condition;
  };

  int64_t getLanes(size_t dim) const { return dim == vectorDim ? lanes : 1; }
  void planPieces();
  Index locate(const Index &iteration, const Index &row, const Index &column);
  Confined findInConv(const Index &row, const Index &depth);
  Confined findSource(const Piece &piece, const Index &iteration);
  mlir::Value findAddress(Index offset);

  Grid &grid;
  KernelBuilder &b;
  IndexSpace &space;
  const Tiling &tiling;
  Side side;
  Place place;
  mlir::Operation *op;
  ContractionShape shape;
  mlir::Value tensor;
  std::array<int64_t, 2> sizes, tile;
  /// Vectors of `lanes` are read along this dimension, the one that is
  /// contiguous in memory.
  size_t vectorDim = 1;
  int64_t lanes = 1, pitch = 0;
  Buffer shared = {};
  SmallVector<Piece> pieces;
  SmallVector<Store> stores;
};

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_KERNELS_OPERANDTILE_H
