//===- Cuda.h - The CUDA back end -----------------------------------------===//

#ifndef XLAC_BACKENDS_CUDA_CUDA_H
#define XLAC_BACKENDS_CUDA_CUDA_H

#include "xlac/Backends/Common/Executable.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Backends/Cuda/Target.h"

#include "llvm/TargetParser/Triple.h"

#include <memory>
#include <string>

namespace xlac::cuda {

/// A GPU to compile for, and the system that drives it.
struct Machine {
  llvm::Triple host;
  /// Ten times the major version of the compute capability, plus the minor.
  unsigned capability = 0;
  /// The shipped device for that capability, unless it is replaced.
  Device device;

  /// From `--triple` and `--gpu`, either of which may be empty. One that is not
  /// known is a usage error.
  static Expected<Machine> resolve(StringRef triple, StringRef gpu);

  /// As in `sm_80`.
  std::string getGpuName() const;

  /// Makes this the target of `module`.
  void attachTo(mlir::ModuleOp module, Precision precision) const;
};

struct CompileOptions {
  Machine machine;
  /// The prefix of every symbol; a C identifier.
  std::string name = "model";
  /// If not empty, a folder that receives the kernels as MLIR and LLVM IR.
  std::string dumpFolder;
};

/// Writes the launcher, PTX and weights of `module`, which has been through
/// every phase, to `code`, and its C header to `header`.
Error compile(mlir::ModuleOp module, const CompileOptions &options,
              Format format, llvm::raw_pwrite_stream &code,
              llvm::raw_ostream &header);

/// A model for those who launch its kernels themselves.
struct Ptx {
  std::string code;
  /// JSON, as docs/reference/launch-plan.md describes it.
  std::string plan;
  /// For writeConstants().
  Program program;
};

/// `weightsFile` is the name by which the plan refers to the constants.
Expected<Ptx> compileToPtx(mlir::ModuleOp module, const CompileOptions &options,
                           StringRef weightsFile);

enum class Platform : uint8_t { Gpu, Simulator };

/// Compiles `module` and loads it into this process, to run on `platform`.
Expected<std::unique_ptr<Executable>>
load(mlir::ModuleOp module, const CompileOptions &options, Platform platform);

} // namespace xlac::cuda

#endif // XLAC_BACKENDS_CUDA_CUDA_H
