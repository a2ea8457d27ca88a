//===- Readers.h - What reads a constant as weights -----------------------===//

#ifndef XLAC_PASSES_NARROW_READERS_H
#define XLAC_PASSES_NARROW_READERS_H

#include "xlac/Dialect/Core/CoreOps.h"

namespace xlac::narrow {

/// Element `i` of some weights belongs to the channel `i / stride % count`.
struct Channels {
  int64_t count = 1, stride = 1;
};

/// The products and gathers that read a constant, by way of reshapes and of
/// conversions.
struct Readers {
  static Readers of(core::ConstantOp constant);

  /// What the readers keep apart: the columns of a right operand, or else the
  /// rows of a left one or of a table. Nothing if the constant is no weights.
  std::optional<Channels> channels;
  /// The products whose right operand it is, with those channels as columns.
  SmallVector<mlir::Operation *> products;
  /// Whether anything else reads it.
  bool hasOthers = false;
};

} // namespace xlac::narrow

#endif // XLAC_PASSES_NARROW_READERS_H
