//===- FileKind.h - Telling files apart by their content ------------------===//

#ifndef XLAC_LIB_TENSORFLOW_PROTO_FILEKIND_H
#define XLAC_LIB_TENSORFLOW_PROTO_FILEKIND_H

#include "xlac/Support/LLVM.h"

namespace xlac {

enum class FileKind : uint8_t {
  /// Also whatever is not recognised as something else.
  GraphDef,
  MetaGraphDef,
  SavedModel,
  Mlir,
  /// A file of jax.export, or the artifact within one.
  StableHlo,
  Hdf5,
  Zip,
  TfLite,
  Onnx,
  GitLfsPointer,
  Gzip,
  Tar,
  Json,
  Npy,
  Checkpoint,
};

/// Whether `content` is text in ASCII or UTF-8, rather than binary.
bool isText(StringRef content);

/// `content` has no byte-order mark.
FileKind identify(StringRef content);

bool isGitLfsPointer(StringRef content);

/// Says what the file at `path` is instead of `expected`, and what to do.
/// `kind` is not one that xlac takes.
Error refuseKind(StringRef path, FileKind kind, StringRef expected);

} // namespace xlac

#endif // XLAC_LIB_TENSORFLOW_PROTO_FILEKIND_H
