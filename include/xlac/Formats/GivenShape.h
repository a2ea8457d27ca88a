//===- GivenShape.h - Shapes and types as people write them ---------------===//

#ifndef XLAC_FORMATS_GIVENSHAPE_H
#define XLAC_FORMATS_GIVENSHAPE_H

#include "xlac/Support/Shape.h"

#include <optional>

namespace xlac {

/// What an option says of a tensor: its type, its shape or both.
struct GivenShape {
  std::optional<DType> type;
  std::optional<Shape> shape;
  /// If not 0, the first size is a range from this up to that of `shape`.
  int64_t leastRows = 0;

  /// Reads `1x3xf32`, `1..8,3`, `(2, 3)`, `float32[2,3]`, `scalar`, `int64` and
  /// the like. `flag` and `name` are from the option `FLAG NAME=TEXT`; only
  /// `--feed` takes a range.
  static Expected<GivenShape> parse(StringRef flag, StringRef name,
                                    StringRef text);
};

} // namespace xlac

#endif // XLAC_FORMATS_GIVENSHAPE_H
