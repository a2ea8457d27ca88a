//===- Entries.h - The ways to run a program ------------------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_ENTRIES_H
#define XLAC_BACKENDS_CPU_PROGRAM_ENTRIES_H

#include "Runtime/Tables.h"

#include "xlac/Backends/Common/Program.h"
#include "xlac/Backends/Cpu/Kernel.h"

#include "llvm/IR/Module.h"

namespace xlac::cpu {

/// Defines `xlac_entries` of Runtime.c. Adds what they need to the arena of
/// `row`, and appends the messages for wrong sizes.
void defineEntries(llvm::Module &module, const Program &program,
                   ArrayRef<KernelInfo> kernels, StringRef name,
                   xlac_program &row, std::vector<std::string> &messages);

/// For a program of several signatures, defines `model_WORD_run` and
/// `model_WORD_describe` for each, in a module that has the run-time code.
/// Returns their words.
SmallVector<StringRef> defineSignatureFunctions(llvm::Module &module,
                                                const Program &program);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_ENTRIES_H
