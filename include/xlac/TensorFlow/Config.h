//===- Config.h - The configuration file of tfcompile ---------------------===//

#ifndef XLAC_TENSORFLOW_CONFIG_H
#define XLAC_TENSORFLOW_CONFIG_H

#include "xlac/Support/Shape.h"

#include <optional>
#include <string>
#include <vector>

namespace xlac {

/// A `tf2xla.Config`.
struct Config {
  struct Entry {
    std::string node;
    int64_t output = 0;
    /// For accessors; may be empty.
    std::string name;
    std::optional<DType> type;
    /// A feed or a variable that gives none is a scalar.
    std::optional<Shape> shape;
    bool isReadOnly = false;

    std::string getTensorName() const {
      return node + ":" + std::to_string(output);
    }
  };

  /// Binary or text.
  static Expected<Config> read(StringRef path);

  std::vector<Entry> feeds, fetches, variables;
};

} // namespace xlac

#endif // XLAC_TENSORFLOW_CONFIG_H
