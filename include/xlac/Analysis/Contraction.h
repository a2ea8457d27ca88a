//===- Contraction.h - Matmul and convolution as one ----------------------===//

#ifndef XLAC_ANALYSIS_CONTRACTION_H
#define XLAC_ANALYSIS_CONTRACTION_H

#include "xlac/Dialect/Core/CoreOps.h"
#include "xlac/Support/TargetDescription.h"

namespace xlac {

/// On a dot of one row: many of its elements are likely to be zero, and all
/// weights are finite, so their products can be left out.
inline constexpr llvm::StringLiteral skipsZerosAttrName = "core.skips_zeros";

/// Whether `op` is a dot, or a convolution that is not depthwise.
bool isContraction(mlir::Operation *op);

/// A contraction as `batch * groups` products of [rows, depth] by [depth,
/// columns]. Its result is [batch, rows, groups, columns]. The rows of a
/// convolution are its output pixels.
struct ContractionShape {
  int64_t batch = 1, groups = 1, rows = 1, columns = 1, depth = 1;
  /// How many steps along the depth are neighbours in the left operand.
  int64_t run = 1;
  DType type = DType::F32;

  static ContractionShape of(mlir::Operation *op);
};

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

/// The time that a CPU core takes, with the weights coming from memory.
double estimateCpuCycles(const ContractionShape &shape,
                         const TargetDescription &target);
double estimateCpuCycles(const WinogradShape &shape,
                         const TargetDescription &target);

/// The columns in a register tile that finish `shape` soonest: whole vectors,
/// or 1 if the vectors are to run along the depth.
int64_t chooseTileColumns(const ContractionShape &shape,
                          const TargetDescription &target);

/// The most rows that a tile of `columns` can have without spilling.
int64_t getMaxTileRows(int64_t columns, DType type,
                       const TargetDescription &target);

/// Cuts a size into as few pieces as a limit allows, the first ones of `size`
/// and the rest one smaller, so that no piece is left too small to be fast.
struct EvenSplit {
  EvenSplit(int64_t total, int64_t limit);
  /// Cuts the same size into one piece more.
  void addPiece();

  int64_t count, size, fullCount;
};

} // namespace xlac

#endif // XLAC_ANALYSIS_CONTRACTION_H
