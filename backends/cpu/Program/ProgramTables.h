//===- ProgramTables.h - Fills the tables that drive a run ----------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_PROGRAMTABLES_H
#define XLAC_BACKENDS_CPU_PROGRAM_PROGRAMTABLES_H

#include "Target.h"

#include "xlac/Backends/Common/Program.h"
#include "xlac/Backends/Cpu/Kernel.h"

namespace xlac::cpu {

/// The most tasks that can work on one of `kernels` at once.
int64_t getMaxTasks(ArrayRef<KernelInfo> kernels);

/// Defines all that Runtime.c declares, but for the constants. `module` holds
/// the kernels, as functions or as assembly.
void defineProgramTables(llvm::Module &module, const Program &program,
                         ArrayRef<KernelInfo> kernels, bool hasFloatArithmetic,
                         ArrayRef<Feature> features,
                         const CompileOptions &options);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_PROGRAMTABLES_H
