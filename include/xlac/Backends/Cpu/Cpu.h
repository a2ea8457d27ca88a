//===- Cpu.h - The CPU back end -------------------------------------------===//

#ifndef XLAC_BACKENDS_CPU_CPU_H
#define XLAC_BACKENDS_CPU_CPU_H

#include "xlac/Backends/Common/Executable.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Backends/Cpu/Target.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/raw_ostream.h"

#include <functional>
#include <memory>
#include <string>

namespace xlac::cpu {

/// A machine to compile for.
struct Machine {
  std::string triple;
  std::string cpu;
  /// As LLVM takes them: `+avx2,+fma`.
  std::string features;
  VectorUnit vectors;
  /// Those that the shipped device files give for `cpu`, unless they are
  /// replaced.
  Caches caches;

  /// From `--triple`, `--cpu` and `--features`, any of which may be empty. One
  /// that is not known is a usage error.
  static Expected<Machine> resolve(StringRef triple, StringRef cpu,
                                   StringRef features = "");

  /// Makes this the target of `module`.
  void attachTo(mlir::ModuleOp module,
                Precision precision = Precision::F32) const;
};

struct CompileOptions {
  Machine machine;
  /// The prefix of every symbol; a C identifier.
  std::string name = "model";
  /// If not empty, a folder that receives the kernels as MLIR and LLVM IR.
  std::string dumpFolder;
  /// The threads to compile on, or 0 for all cores. The code is the same.
  unsigned jobs = 1;
  /// If set, told on any of those threads how many of all kernels are compiled.
  std::function<void(size_t done, size_t all)> progress;
};

/// Adds the dialects that the back end needs in the module's context.
void registerBackendDialects(mlir::DialectRegistry &registry);

/// Writes the code for `program` to `code`, and its C header to `header`.
Error compile(const Program &program, const CompileOptions &options,
              Format format, llvm::raw_pwrite_stream &code,
              llvm::raw_ostream &header);

/// An object that defines nothing.
Error writeEmptyObject(const Machine &machine, llvm::raw_pwrite_stream &os);

/// Compiles `program` and loads it into this process, to run on `threads`.
Expected<std::unique_ptr<Executable>>
load(Program program, const CompileOptions &options, int32_t threads);

} // namespace xlac::cpu

#endif // XLAC_BACKENDS_CPU_CPU_H
