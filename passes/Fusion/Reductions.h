//===- Reductions.h - What may share a reduction's loops ------------------===//

#ifndef XLAC_PASSES_FUSION_REDUCTIONS_H
#define XLAC_PASSES_FUSION_REDUCTIONS_H

#include "xlac/Analysis/Indexing.h"
#include "xlac/Passes/Fusion/Options.h"

namespace xlac {

/// Each takes a register for every vector in flight.
inline constexpr size_t maxReductionsInGroup = 8;

/// Why the body of `fusion` cannot run in the loops of its reductions; empty if
/// it can. The values in `computedOnce`, like the results of the reductions,
/// may be read only where they are computed.
StringRef findReductionObstacle(core::FusionOp fusion,
                                ArrayRef<mlir::Value> computedOnce = {});

/// Whether `fusion` only reduces and applies an epilogue, as splitting needs.
bool canSplit(core::FusionOp fusion);

/// The arguments of its fusion that `op` reads whole and in order.
SmallVector<mlir::BlockArgument> getStreamedArguments(core::ReduceOp op);

/// Fails with an error at `op` if a chunk would be too small to shorten a
/// reduction, or absurdly large.
LogicalResult checkChunkOptions(mlir::Operation *op,
                                const ChunkOptions &options);

/// How many of the elements of each result should go into one chunk; 0 if the
/// reduction is best left whole.
int64_t chooseChunk(const ReductionForm &form, const ChunkOptions &options);

/// Replaces `op` with a reduction of chunks of about `chunk` elements and a
/// reduction of those. Appends the results of the first to `partials`, and
/// returns the second.
core::ReduceOp splitReduction(core::ReduceOp op, int64_t chunk,
                              SmallVectorImpl<mlir::Value> &partials);

} // namespace xlac

#endif // XLAC_PASSES_FUSION_REDUCTIONS_H
