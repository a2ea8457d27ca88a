//===- Compilation.h - A model on its way through the phases --------------===//

#ifndef XLAC_DRIVER_PIPELINE_COMPILATION_H
#define XLAC_DRIVER_PIPELINE_COMPILATION_H

#include "xlac/Dialect/Core/SharedState.h"
#include "xlac/Driver/Options.h"
#include "xlac/Driver/Pipeline/CodeGenerator.h"
#include "xlac/Driver/Pipeline/Entry.h"
#include "xlac/Driver/Support/Destinations.h"
#include "xlac/Driver/Support/DiagnosticPrinter.h"
#include "xlac/Passes/Graph/Selection.h"
#include "xlac/Passes/Phases.h"
#include "xlac/TensorFlow/Import.h"

#include "mlir/IR/OwningOpRef.h"

namespace xlac {

class KeptGraph;

/// What a command wants of its compilation.
struct Purpose {
  /// These are checked as soon as the files of the model are known.
  Destinations destinations = {};
  /// Whether a back end will run, and add its files to those of `--dump-ir`.
  bool generatesCode = false;
  /// Whether the model must say what to fetch if the options do not.
  bool needsSignature = true;
  /// How the command asks for a GPU, for messages.
  StringRef gpuFlag = "--backend cuda or cuda-sim";
  /// What cannot take several signatures, for messages. Empty if the command
  /// compiles each by itself.
  StringRef takesOneSignature = "this command";
};

/// Owns the module of a model, and takes it through the phases. Products.h
/// turns it into code. Diagnostics are printed as they arise, so an error
/// returned here may have an empty message.
class Compilation {
public:
  /// `options` must outlive this object.
  Compilation(const Options &options, Purpose purpose);
  /// The same, in the context of `sibling`, so that their kernels and constants
  /// can be joined.
  Compilation(const Options &options, Purpose purpose, Compilation &sibling);
  ~Compilation();

  /// Resolves the target and the selection, if that has not been done.
  Error configure();

  /// Reads the model if that has not been done, and runs whichever phases up to
  /// `phase` it has not been through.
  Error runThrough(Phase phase);

  Phase getFinishedPhase() const { return finished; }

  /// Applies core::shareState() to a module that has just finished the graph
  /// phase, and to its variants.
  void shareState(const core::VariableNames &written);

  /// Reads the model anew, and takes it through legalization.
  Expected<mlir::OwningOpRef<mlir::ModuleOp>> legalizeAgain();

  /// Runs the phases after `from`, through `to`, on any module of this context.
  /// `afterPass` is told the name of each pass that has run.
  Error runPhases(mlir::ModuleOp other, Phase from, Phase to,
                  function_ref<void(StringRef)> afterPass = {});

  /// Keeps `other` alive as long as this object.
  mlir::ModuleOp keep(mlir::OwningOpRef<mlir::ModuleOp> other) {
    return *kept.emplace_back(std::move(other));
  }

  /// Prints the module such that compilation can resume from the text.
  void print(llvm::raw_ostream &os);

  const Options &getOptions() const { return options; }
  mlir::MLIRContext *getContext() { return context.get(); }
  DiagnosticPrinter &getDiagnostics() { return *diagnostics; }
  /// Those of the command, and the files of `--dump-ir`.
  const Destinations &getDestinations() const { return purpose.destinations; }

  // These are valid after configure().
  const CodeGenerator &getGenerator() const { return *generator; }
  Selection &getSelection() { return selection; }

  // These are valid once the model has been read.
  mlir::ModuleOp getModule() { return *model.module; }
  /// The GraphDef behind the module. Null without `--partition`, and for MLIR.
  const proto::GraphDef *getSource() const { return model.source.get(); }
  /// The paths of the model, its checkpoint, its assets and vocabularies, and
  /// the files that options name.
  ArrayRef<std::string> getInputFiles() const { return model.files; }
  ArrayRef<ImportedSignature> getSignatures() const { return model.signatures; }
  ArrayRef<ImportedSignature> getChosenSignatures() const {
    return model.chosenSignatures;
  }
  /// Null unless variants of the model's code may be wanted.
  const KeptGraph *getKeptGraph() const { return keptGraph.get(); }
  /// Null before the legalize phase.
  mlir::func::FuncOp getEntry() { return xlac::getEntry(getModule()); }

private:
  void addDestinations();
  Expected<ImportedModel> import();
  Expected<mlir::OwningOpRef<mlir::ModuleOp>> importAgain();
  Error open();
  void attachTarget(mlir::ModuleOp module) const;
  Error finishPhase(Phase phase);

  const Options &options;
  Purpose purpose;
  std::shared_ptr<mlir::MLIRContext> context;
  std::shared_ptr<DiagnosticPrinter> diagnostics;
  /// The compilation whose context this one shares, or null. It also lists the
  /// vocabularies that this one reads.
  Compilation *sibling = nullptr;

  std::unique_ptr<CodeGenerator> generator;
  Selection selection;

  ImportedModel model;
  std::unique_ptr<KeptGraph> keptGraph;
  /// The `core.calibration` of each module that enters the fuse phase; or null.
  mlir::Attribute calibration;
  std::vector<mlir::OwningOpRef<mlir::ModuleOp>> kept;
  /// The last phase that the module has been through.
  Phase finished = Phase::Import;
  /// The last that it had been through when it was read.
  Phase resumed = Phase::Import;
};

/// A clone whose constants have blobs of their own, which its passes may free.
mlir::OwningOpRef<mlir::ModuleOp> copyWithWeights(mlir::ModuleOp module);

/// Frees the constants of a module that has served its purpose.
void releaseWeights(mlir::ModuleOp module);

} // namespace xlac

#endif // XLAC_DRIVER_PIPELINE_COMPILATION_H
