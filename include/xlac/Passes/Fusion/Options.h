//===- Options.h - What a back end may set in the fuse phase --------------===//

#ifndef XLAC_PASSES_FUSION_OPTIONS_H
#define XLAC_PASSES_FUSION_OPTIONS_H

#include <cstdint>
#include <limits>

namespace xlac {

/// When a long reduction is split into chunks, and how large they are. The
/// defaults suit a few cores with caches of their own.
struct ChunkOptions {
  /// The elements of a chunk: enough to hide the time to start and finish one.
  int64_t chunkElements = 1 << 14;
  /// The fewest rows in a chunk of a reduction down columns.
  int64_t chunkRows = 64;
  /// With this many results, a reduction along rows keeps the machine busy.
  int64_t enoughRows = 16;
  /// The same for a reduction down columns. By default no number is enough: a
  /// core walks down a few columns at a time, and needs the rows that it has
  /// touched to stay in its cache until it comes to the next columns.
  int64_t enoughColumns = std::numeric_limits<int64_t>::max();
};

/// The options that the phase hands to its passes; see Passes.td.
struct FusionOptions {
  /// `all-kinds` of lift-constants.
  bool liftsFromAllKinds = false;
  /// `merge-loops` of fuse-reductions.
  bool mergesLoops = false;
  ChunkOptions chunks;
};

} // namespace xlac

#endif // XLAC_PASSES_FUSION_OPTIONS_H
