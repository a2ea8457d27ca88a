//===- Outline.h - Moves ops into a fusion --------------------------------===//

#ifndef XLAC_PASSES_FUSION_OUTLINE_H
#define XLAC_PASSES_FUSION_OUTLINE_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac {

/// Creates a fusion with copies of `ops`, which are in dependency order, whose
/// results are the copies of `roots`. What they read from elsewhere becomes its
/// inputs, in order of first use. The originals stay as they are.
core::FusionOp outlineFusion(mlir::OpBuilder &builder, core::FusionKind kind,
                             ArrayRef<mlir::Operation *> ops,
                             mlir::ValueRange roots);

/// A fusion with the bodies of several, which are still in place.
struct MergedFusion {
  /// A later part may read an earlier one's results. Those that nothing else
  /// reads are no results of the merged fusion.
  MergedFusion(mlir::OpBuilder &builder, core::FusionKind kind,
               ArrayRef<core::FusionOp> parts);

  /// Erases the parts, and gives their users the results of the merged fusion.
  void replaceParts();

  core::FusionOp fusion;
  SmallVector<core::FusionOp> parts;
  /// The results of the parts that `fusion` has too, in its order.
  SmallVector<mlir::Value> kept;
  /// The values in its body that were results of parts.
  SmallVector<mlir::Value> joints;
};

/// Whether each element of `tensor` in a fusion, and of all that follows from
/// it before a reduction, is used only at its own offset.
bool isReadInOrder(mlir::Value tensor);

/// Moves each op of `block` that comes after a user up to before it.
void restoreDependencyOrder(mlir::Block &block);

/// The ops of its own block that `op` or its regions read.
SmallVector<mlir::Operation *> getProducers(mlir::Operation *op);

/// The blocks of `function` that hold kernels, inner ones first.
SmallVector<mlir::Block *> getKernelBlocks(mlir::func::FuncOp function);

} // namespace xlac

#endif // XLAC_PASSES_FUSION_OUTLINE_H
