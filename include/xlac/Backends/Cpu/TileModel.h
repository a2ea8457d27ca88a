//===- TileModel.h - The sizes and times of register tiles ----------------===//

#ifndef XLAC_BACKENDS_CPU_TILEMODEL_H
#define XLAC_BACKENDS_CPU_TILEMODEL_H

#include "xlac/Analysis/Contraction.h"
#include "xlac/Dialect/Core/Target.h"

namespace xlac::cpu {

/// A convolution as one product for each point of its Winograd transform.
struct WinogradShape {
  WinogradShape(core::ConvOp op, ArrayRef<int64_t> points);

  /// For each spatial dimension, the points and the pixels of a patch.
  Shape points, pixels;
  /// How many patches there are along the batch and each spatial dimension.
  Shape patches;
  /// Its batch is the points, and its rows are the patches.
  ContractionShape products;
};

/// The cycles that the tiles of chooseTileColumns() take if no operand has to
/// be waited for, on a core that starts two FMAs a cycle.
double estimateTileCycles(const ContractionShape &shape,
                          core::TargetAttr target);

/// The time that a core takes, with the weights coming from memory.
double estimateCycles(const ContractionShape &shape, core::TargetAttr target);
double estimateCycles(const WinogradShape &shape, core::TargetAttr target);

/// The columns in a register tile that finish `shape` soonest: whole vectors,
/// or 1 if the vectors are to run along the depth.
int64_t chooseTileColumns(const ContractionShape &shape,
                          core::TargetAttr target);

/// The most rows that a tile of `columns` can have without spilling.
int64_t getMaxTileRows(int64_t columns, const ContractionShape &shape,
                       core::TargetAttr target);

/// Cuts a size into as few pieces as a limit allows, the first ones of `size`
/// and the rest one smaller, so that no piece is left too small to be fast.
struct EvenSplit {
  EvenSplit(int64_t total, int64_t limit);
  /// Cuts the same size into one piece more.
  void addPiece();

  int64_t count, size, fullCount;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_TILEMODEL_H
