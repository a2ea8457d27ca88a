//===- Shards.h - Compiles kernels on several cores -----------------------===//

#ifndef XLAC_BACKENDS_CPU_PROGRAM_SHARDS_H
#define XLAC_BACKENDS_CPU_PROGRAM_SHARDS_H

#include "xlac/Backends/Cpu/Cpu.h"
#include "xlac/Backends/Cpu/Kernel.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/ThreadPool.h"

namespace xlac::cpu {

/// The kernels of a program as LLVM IR, in shards that share nothing. How they
/// are cut depends on the program alone, so the code is the same on any number
/// of cores.
class Shards {
public:
  Shards(const Program &program, const CompileOptions &options);

  /// Outlines each shard, and runs the passes that emit and lower its kernels.
  Error emit();

  /// One for each of Program::kernels.
  ArrayRef<KernelInfo> getKernels() const { return kernels; }

  /// Whether the floating-point mode could matter to any of them.
  bool hasFloatArithmetic() const;

  /// Whether there is enough code to gain by assembleInto().
  bool areWorthSharing() const;

  /// Adds the kernels to `module` as they are.
  Error linkInto(llvm::Module &module);

  /// Compiles the kernels side by side, and adds them to `module` as assembly.
  /// Appends their optimised IR to `log`, if there is a folder to dump it in.
  Error assembleInto(llvm::Module &module, std::string &log);

private:
  struct Shard {
    size_t begin = 0, end = 0;
    std::unique_ptr<llvm::LLVMContext> context;
    std::unique_ptr<llvm::Module> code;
    std::string log, assembly;
  };

  Error forEach(function_ref<Error(Shard &)> work);
  Error emit(Shard &shard);
  Error assemble(Shard &shard);

  const Program &program;
  const CompileOptions &options;
  llvm::DefaultThreadPool pool;
  std::vector<Shard> shards;
  std::vector<KernelInfo> kernels;
};

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_PROGRAM_SHARDS_H
