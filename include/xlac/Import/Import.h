//===- Import.h - From files to the graph dialect -------------------------===//

#ifndef XLAC_IMPORT_IMPORT_H
#define XLAC_IMPORT_IMPORT_H

#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <string>
#include <vector>

namespace xlac {

// What a model holds besides its graph is in these attributes of `@main`, until
// the `prune` pass has used them.

/// The signature's inputs and outputs: dictionaries from its keys to
/// `{name = "x:0", dtype = f32, shape = #graph.shape<[-1]>}`. A sparse or
/// ragged tensor has an empty name.
inline constexpr llvm::StringLiteral inputsAttrName = "graph.inputs";
inline constexpr llvm::StringLiteral outputsAttrName = "graph.outputs";
/// The prefix of the checkpoint's files.
inline constexpr llvm::StringLiteral checkpointAttrName = "graph.checkpoint";
/// The name of the node that restores the variables from it.
inline constexpr llvm::StringLiteral restoreAttrName = "graph.restore";

/// What is left empty takes its default.
struct ImportOptions {
  /// Separated by commas.
  std::string tags;
  std::string signature;
  std::string checkpoint;
  /// Whether it is an error to have several signatures and no default.
  bool needsSignature = true;
};

/// With its tensors as under `inputsAttrName`; null if one has no key.
struct ImportedSignature {
  std::string key;
  mlir::DictionaryAttr inputs, outputs;
};

struct ImportedModel {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The paths of the model's file and of its checkpoint's.
  std::vector<std::string> files;
  /// All of the chosen graph, sorted by key.
  std::vector<ImportedSignature> signatures;
};

/// Reads the model at `path`, which is recognised by its content: a binary or
/// text GraphDef, MetaGraphDef or SavedModel, a SavedModel's folder, or MLIR
/// text in dialects that `context` knows. Warnings are reported as diagnostics.
Expected<ImportedModel> importModel(StringRef path,
                                    const ImportOptions &options,
                                    mlir::MLIRContext *context);

} // namespace xlac

#endif // XLAC_IMPORT_IMPORT_H
