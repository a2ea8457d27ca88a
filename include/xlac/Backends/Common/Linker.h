//===- Linker.h - The system's C compiler ---------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_LINKER_H
#define XLAC_BACKENDS_COMMON_LINKER_H

#include "xlac/Support/LLVM.h"

#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <string>

namespace xlac {

/// The C compiler for a target, and a temporary folder for its files.
class Linker {
public:
  /// `purpose` says in an error what the compiler is needed for, and `remedy`
  /// what else can be done.
  static Expected<std::unique_ptr<Linker>>
  create(const llvm::Triple &triple, StringRef purpose, StringRef remedy = "");
  ~Linker();

  /// Writes a file into the folder, and returns its path.
  Expected<std::string>
  addFile(const Twine &name, function_ref<Error(llvm::raw_fd_ostream &)> write);

  /// Runs the compiler, and copies what it makes to `os`.
  Error run(ArrayRef<std::string> arguments, llvm::raw_ostream &os);

  /// Links what xlac wrote. `inputs` are objects, C files and their options.
  Error linkSharedLibrary(ArrayRef<std::string> inputs, llvm::raw_ostream &os);

private:
  Linker(llvm::Triple triple, std::string program, std::string folder)
      : triple(std::move(triple)), program(std::move(program)),
        folder(std::move(folder)) {}

  llvm::Triple triple;
  std::string program;
  std::string folder;
};

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_LINKER_H
