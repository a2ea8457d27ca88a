//===- Input.h - What every reader of users' input needs ------------------===//

#ifndef XLAC_FORMATS_INPUT_H
#define XLAC_FORMATS_INPUT_H

#include "xlac/Support/LLVM.h"

#include "llvm/Support/MemoryBuffer.h"

#include <memory>

namespace xlac {

/// The content of the file at `path`. One that is empty is refused.
Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(StringRef path);

/// Refuses a shape with a negative size, or so large that arithmetic on its
/// sizes could overflow. The message starts with "the shape".
Error checkShape(ArrayRef<int64_t> shape);

/// A tensor as TensorFlow names it: `node`, `node:1`, or `^node` for the fact
/// that the node has run.
struct TensorName {
  /// No node has an output of this index or above.
  static constexpr unsigned maxOutputs = UINT16_MAX;

  StringRef node;
  unsigned output = 0;
  bool isControl = false;

  /// A suffix that is no index of an output counts as part of the node's name.
  static TensorName parse(StringRef text);

  bool operator==(const TensorName &) const = default;
};

} // namespace xlac

#endif // XLAC_FORMATS_INPUT_H
