//===- Export.h - The files that jax.export writes ------------------------===//

#ifndef XLAC_STABLEHLO_EXPORT_H
#define XLAC_STABLEHLO_EXPORT_H

#include "xlac/Support/LLVM.h"

#include <vector>

namespace xlac::hlo {

/// What `Exported.serialize()` puts around an artifact. It refers to the bytes
/// that it was read from.
struct Export {
  /// Whether `content` is such a file, or what is left of one.
  static bool matches(StringRef content);
  static Expected<Export> read(StringRef content);

  StringRef artifact;
  /// In lower case.
  std::vector<StringRef> platforms;
  /// The `version` that an XlaCallModule node would have.
  int64_t callingConvention = 0;
};

} // namespace xlac::hlo

#endif // XLAC_STABLEHLO_EXPORT_H
