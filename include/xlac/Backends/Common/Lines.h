//===- Lines.h - Ops that run along independent lines ---------------------===//
//
// Scan, scatter and sort each do serial work on many independent lines.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_LINES_H
#define XLAC_BACKENDS_COMMON_LINES_H

#include "xlac/Backends/Common/Extents.h"

namespace xlac {

/// Lines are numbered as the elements of an [outer, inner] array. Neighbours
/// along `inner` are neighbours in memory, and can be the lanes of a vector.
struct Lines {
  int64_t outer, inner;
  /// The number of steps in each.
  int64_t length;

  /// Of a fusion of kind scan, scatter or sort.
  static Lines of(core::FusionOp fusion);

  /// The lines that a run needs.
  Extents findNeeded(ElementEmitter &elements) const;
  /// The positions in the result of each line that it needs.
  Extents findNeededAlong(ElementEmitter &elements) const;
};

/// How much of each row a run of a sort needs.
struct SortCounts {
  static SortCounts of(ElementEmitter &elements);

  /// The positions to write; the keys before the padding; and the lesser of the
  /// two, which is how many keys have to be put in order.
  Index results, keys, sorted;
};

/// Scans the line, or vector of lines, at `outer` and `inner`, one position
/// after another.
void emitScan(ElementEmitter &elements, core::ScanOp op, const Index &outer,
              const Index &inner);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_LINES_H
