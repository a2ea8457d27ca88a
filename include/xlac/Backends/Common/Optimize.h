//===- Optimize.h - Prepares an LLVM module for emission ------------------===//

#ifndef XLAC_BACKENDS_COMMON_OPTIMIZE_H
#define XLAC_BACKENDS_COMMON_OPTIMIZE_H

#include "xlac/Support/LLVM.h"

#include "llvm/IR/Module.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace xlac {

/// Links `bitcode` into `module`: all of it, or what the module refers to.
Error linkBitcode(llvm::Module &module, StringRef bitcode,
                  bool onlyNeeded = false);

/// Renames the functions of the C interface from `model_run` and so on to start
/// with `prefix`, and makes all other definitions internal. `extras` are the
/// endings of further functions to treat alike. If there are `signatures`,
/// `model_WORD_run` and `model_WORD_describe` for each of those words take the
/// place of `model_run` and `model_describe`.
void exportInterface(llvm::Module &module, StringRef prefix,
                     ArrayRef<StringRef> extras = {},
                     ArrayRef<StringRef> signatures = {});

/// Inlines what asks for it, drops what is unused, and cleans up. It neither
/// unrolls nor vectorises, as kernels come tiled.
Error optimize(llvm::Module &module, llvm::TargetMachine &machine);

/// For ELF on x86-64 and AArch64, gives a landing pad to each function that is
/// exported or has its address taken, and on AArch64 signs return addresses.
void protectFunctions(llvm::Module &module);

/// The same, with the note that says so. A linker switches these protections
/// off for a whole program if one of its objects lacks the note.
void protectObject(llvm::Module &module);

} // namespace xlac

#endif // XLAC_BACKENDS_COMMON_OPTIMIZE_H
