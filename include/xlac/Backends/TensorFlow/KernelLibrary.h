//===- KernelLibrary.h - Compiled parts as an op --------------------------===//

#ifndef XLAC_BACKENDS_TENSORFLOW_KERNELLIBRARY_H
#define XLAC_BACKENDS_TENSORFLOW_KERNELLIBRARY_H

#include "xlac/Backends/Common/Linker.h"

namespace xlac {

/// Entry points for a CPU, compiled to objects in a linker's folder.
struct CompiledParts {
  /// The prefix of each one's symbols, and the path of its object.
  std::vector<std::string> names, objects;
  /// Declares them all.
  std::string header;
};

/// The name of the op that launches `parts`. It holds a hash of their code, so
/// that a graph never runs with the library of another compilation.
Expected<std::string> getLaunchOp(const CompiledParts &parts, StringRef model);

/// Writes a shared library that holds `parts` and, when TensorFlow loads it,
/// registers `op` and its kernel.
Error writeKernelLibrary(Linker &linker, const CompiledParts &parts,
                         StringRef op, llvm::raw_ostream &os);

} // namespace xlac

#endif // XLAC_BACKENDS_TENSORFLOW_KERNELLIBRARY_H
