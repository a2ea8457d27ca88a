//===- Compilation.h - A model on its way through the phases --------------===//

#ifndef XLAC_DRIVER_PIPELINE_COMPILATION_H
#define XLAC_DRIVER_PIPELINE_COMPILATION_H

#include "xlac/Backends/Cpu/Cpu.h"
#include "xlac/Backends/Cuda/Cuda.h"
#include "xlac/Driver/Options.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Passes/Phases.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace xlac {

/// What all commands share. Diagnostics are printed as they arise, so an error
/// returned here may have an empty message.
class Compilation {
public:
  /// Takes the name of a pass.
  using PassObserver = function_ref<void(StringRef)>;

  explicit Compilation(const Options &options);

  /// Resolves the target and the selection, if that has not been done.
  Error configure();

  /// Reads the model if that has not been done, and runs whichever phases up to
  /// `phase` it has not been through.
  Error runThrough(Phase phase);

  bool hasFinished(Phase phase) const;

  /// Reads the model anew, and runs the graph phase for a batch of `rows`.
  Expected<mlir::OwningOpRef<mlir::ModuleOp>> importFor(int64_t rows);
  /// Reads the model anew, and takes it through legalization.
  Expected<mlir::OwningOpRef<mlir::ModuleOp>> legalizeAgain();

  /// Runs the phases after `from`, through `to`, on another module than the
  /// model's own.
  Error runPhases(mlir::ModuleOp other, Phase from, Phase to,
                  PassObserver afterPass = {});
  /// `phase` is for messages.
  Error runPasses(mlir::ModuleOp other, Phase phase,
                  function_ref<void(mlir::OpPassManager &)> build,
                  PassObserver afterPass = {});

  /// Runs every phase, for each size that a run-time batch is made of. The
  /// result is valid as long as this object.
  Expected<Program> buildProgram();

  /// Runs the phases that `backend` needs, and makes the model ready to run.
  Expected<std::unique_ptr<Executable>> load(Backend backend);
  /// The same for another module, which has been through them.
  Expected<std::unique_ptr<Executable>> load(mlir::ModuleOp other,
                                             Backend backend);

  /// Keeps diagnostics back until they are released, for a compilation that may
  /// be given up for another.
  void holdDiagnostics() { heldDiagnostics.emplace(); }
  void releaseDiagnostics();

  /// Prints the module such that compilation can resume from the text.
  void print(llvm::raw_ostream &os);

  mlir::MLIRContext *getContext() { return &context; }
  mlir::ModuleOp getModule() { return *module; }
  /// The least and the most rows, if the feeds leave them to run time. The
  /// module is then for those of `--batch`.
  std::optional<std::pair<int64_t, int64_t>> getBatch() const { return batch; }
  /// The GraphDef behind the module. Null without `--partition`, and for MLIR.
  const proto::GraphDef *getSource() const { return source.get(); }
  Selection &getSelection() { return selection; }
  /// The paths of the model, its checkpoint and the files that options name.
  ArrayRef<std::string> getInputFiles() const { return inputFiles; }
  ArrayRef<ImportedSignature> getSignatures() const { return signatures; }
  const cpu::CompileOptions &getCpuOptions() const { return cpuOptions; }
  const cuda::CompileOptions &getCudaOptions() const { return cudaOptions; }

  // These are valid after the legalize phase.
  mlir::func::FuncOp getEntry();
  SmallVector<std::string> getFeedNames();
  SmallVector<std::string> getFetchNames();

private:
  Error open();
  Expected<ImportedModel> import();
  Error resolveBatch();
  Error disablePasses();
  Expected<TargetDescription> resolveTarget();
  Error findFinishedPhase();
  Error checkResumedSelection();
  Error runPhase(Phase phase, mlir::ModuleOp other,
                 PassObserver afterPass = {});
  Error runNextPhase();
  Error recordPhase();

  const Options &options;
  mlir::MLIRContext context{mlir::MLIRContext::Threading::DISABLED};
  mlir::OwningOpRef<mlir::ModuleOp> module;
  std::shared_ptr<const proto::GraphDef> source;
  Selection selection;
  std::optional<TargetDescription> target;
  std::optional<std::pair<int64_t, int64_t>> batch;
  /// What the program of a batch refers to.
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> pieces;
  std::vector<std::string> inputFiles;
  std::vector<ImportedSignature> signatures;
  cpu::CompileOptions cpuOptions;
  cuda::CompileOptions cudaOptions;
  /// The last phase that the module has been through.
  Phase finished = Phase::Import;
  /// The last that it had been through when it was read.
  Phase resumed = Phase::Import;
  bool hasReportedError = false;
  /// Whether notes would only repeat those of the first import.
  bool isRepeating = false;
  std::optional<std::vector<mlir::Diagnostic>> heldDiagnostics;
};

/// Frees the constants of a module that has served its purpose.
void releaseWeights(mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_COMPILATION_H
