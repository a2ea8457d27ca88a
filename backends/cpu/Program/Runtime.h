//===- Runtime.h - Joins kernels with the run-time code -------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_H
#define XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_H

#include "xlac/Backends/Cpu/Cpu.h"

#include "llvm/IR/Module.h"

namespace xlac::cpu {

std::unique_ptr<llvm::TargetMachine>
createTargetMachine(const Machine &machine);

/// Lets the functions of `module` use all that `machine` has, and then links
/// Runtime.c into it: all of that, or what the kernels call.
Error linkRuntime(llvm::Module &module, const Machine &machine,
                  bool onlyNeeded);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_RUNTIME_H
