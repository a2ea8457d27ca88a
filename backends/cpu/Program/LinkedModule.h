//===- LinkedModule.h - A model as an optimised LLVM module ---------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_LINKEDMODULE_H
#define XLAC_BACKENDS_CPU_PROGRAM_LINKEDMODULE_H

#include "xlac/Backends/Common/Program.h"
#include "xlac/Backends/Cpu/Cpu.h"

#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace xlac::cpu {

/// Kernels, tables and run-time code, ready for the functions of Output.h.
struct LinkedModule {
  /// `extraExports` are as for exportInterface(). For `Format::LlvmIr` the
  /// kernels stay IR.
  static Expected<LinkedModule> create(const Program &program,
                                       const CompileOptions &options,
                                       Format format,
                                       ArrayRef<StringRef> extraExports = {});

  /// The most threads that a run can use.
  int64_t maxTasks = 1;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::Module> code;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_LINKEDMODULE_H
