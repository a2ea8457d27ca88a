//===- CodeGenerator.h - A back end, set up for one machine ---------------===//

#ifndef XLAC_DRIVER_PIPELINE_CODEGENERATOR_H
#define XLAC_DRIVER_PIPELINE_CODEGENERATOR_H

#include "xlac/Backends/Common/Executable.h"
#include "xlac/Backends/Common/Output.h"
#include "xlac/Driver/Options.h"

#include "mlir/IR/BuiltinOps.h"

namespace xlac {

namespace cpu {
struct CompileOptions;
} // namespace cpu
namespace cuda {
struct CompileOptions;
} // namespace cuda

/// The driver reaches every back end through this interface. The modules that
/// it compiles and loads have been through every phase.
class CodeGenerator {
public:
  /// Chooses the back end and the machine that `options` describe. `gpuFlag` is
  /// how the command asks for a GPU, for messages.
  static Expected<std::unique_ptr<CodeGenerator>> create(const Options &options,
                                                         StringRef gpuFlag);

  /// Adds the dialects that any of the back ends needs.
  static void registerDialects(mlir::DialectRegistry &registry);

  virtual ~CodeGenerator() = default;

  /// The triple of the program that calls the code.
  virtual std::string getTriple() const = 0;

  /// Text that tells the machine from any other, after defaults such as "this
  /// CPU" have been resolved.
  virtual std::string describeMachine() const = 0;

  /// Tells the passes what the machine can do.
  virtual void attachTarget(mlir::ModuleOp module) const = 0;

  /// Writes the code, whose symbols start with `name`, and its C header.
  virtual Error compile(mlir::ModuleOp module, StringRef name, Format format,
                        llvm::raw_pwrite_stream &code,
                        llvm::raw_ostream &header) const = 0;

  /// Compiles `module` and loads it into this process.
  virtual Expected<std::unique_ptr<Executable>>
  load(mlir::ModuleOp module) const = 0;

  // These are for what only one back end can do, such as a batch size at run
  // time or PTX. They are null for any other.
  virtual const cpu::CompileOptions *getCpuOptions() const { return nullptr; }
  virtual const cuda::CompileOptions *getCudaOptions() const { return nullptr; }
};

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_CODEGENERATOR_H
