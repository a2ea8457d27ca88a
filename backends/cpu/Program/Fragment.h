//===- Fragment.h - Assembly that another module includes -----------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_FRAGMENT_H
#define XLAC_BACKENDS_CPU_PROGRAM_FRAGMENT_H

#include "xlac/Support/LLVM.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace xlac::cpu {

/// Compiles `module` to assembly that can stand in one file with the code of
/// another module, and with fragments that have another `number`. Of the
/// module's symbols, only `entries` keep their names.
///
/// The machine is taken because its way of naming labels is changed.
Expected<std::string>
generateFragment(llvm::Module &module,
                 std::unique_ptr<llvm::TargetMachine> machine, unsigned number,
                 ArrayRef<llvm::GlobalValue *> entries);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_FRAGMENT_H
