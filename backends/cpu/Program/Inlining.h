//===- Inlining.h - A small model as one function -------------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_INLINING_H
#define XLAC_BACKENDS_CPU_PROGRAM_INLINING_H

#include "xlac/Backends/Common/Program.h"
#include "xlac/Backends/Cpu/Kernel.h"

#include "llvm/IR/Module.h"

namespace xlac::cpu {

/// Whether the steps of `program` have so little code in `kernels` that walking
/// the tables would be a large part of a run.
bool isWorthInlining(const Program &program, llvm::Module &kernels);

/// Defines `xlac_run_inlined` of Runtime.c to do `steps`, in a module that has
/// their kernels. With every index a constant, the tables fold away.
/// Only the short ones of `kernels` are inlined.
void defineInlinedRun(llvm::Module &module, ArrayRef<Step> steps,
                      ArrayRef<KernelInfo> kernels);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_INLINING_H
