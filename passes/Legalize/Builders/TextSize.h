//===- TextSize.h - How much memory text can take -------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_TEXTSIZE_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_TEXTSIZE_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac::legalize {

class Node;

/// Upper bounds on the bytes in a tensor of strings. They saturate.
struct TextSize {
  /// What `tensor` can hold, judged by the ops that it comes from. A string of
  /// which nothing is known counts as one of `--bound` bytes.
  static TextSize of(Node &node, mlir::Value tensor);

  /// That of `count` strings of at most `longest` bytes.
  static TextSize each(uint64_t count, uint64_t longest);

  /// With each byte `factor` times, and `added` more for each of `count`.
  TextSize grow(uint64_t factor, uint64_t count, uint64_t added) const;

  /// That of this text and `other` together.
  TextSize operator+(const TextSize &other) const;

  uint64_t longest = 0, total = 0;
  /// Whether the figures rest on `--bound`.
  bool isAssumed = false;
};

/// The ops in `loop` whose text may outlast the iteration that makes it.
SmallVector<core::TextOp> findLastingWriters(core::WhileOp loop);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_TEXTSIZE_H
