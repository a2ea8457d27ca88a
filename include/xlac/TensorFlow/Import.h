//===- Import.h - From files to the graph dialect -------------------------===//

#ifndef XLAC_TENSORFLOW_IMPORT_H
#define XLAC_TENSORFLOW_IMPORT_H

#include "xlac/Dialect/Graph/AttributeNames.h"
#include "xlac/Support/LLVM.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

#include <memory>
#include <string>
#include <vector>

namespace xlac {

namespace proto {
class GraphDef;
} // namespace proto

/// What is left empty takes its default.
struct ImportOptions {
  /// Separated by commas.
  std::string tags;
  /// A key, or else several that are separated by commas.
  std::string signature;
  /// Its prefix, one of its files, or a folder.
  std::string checkpoint;
  bool initializesVariables = false;
  /// Whether it is an error to have several signatures and no default.
  bool needsSignature = true;
  /// A function of the library, to take the place of the signature.
  std::string function = {};
  /// Set this to partition the model: calls are then inlined where that can be
  /// done, and the GraphDef is kept. It tells the ops whose outputs are known.
  bool (*isKnownOp)(StringRef) = nullptr;
  /// May refuse a file of MLIR after it is parsed and before it is verified.
  Error (*checkMlir)(mlir::ModuleOp, StringRef path) = nullptr;
};

/// With its tensors as under `inputsAttrName`; null if one has no key.
struct ImportedSignature {
  std::string key;
  mlir::DictionaryAttr inputs, outputs;
};

/// The keys of the arguments and results of a function, in their order.
struct FunctionKeys {
  std::vector<std::string> feeds, fetches;
};

struct ImportedModel {
  mlir::OwningOpRef<mlir::ModuleOp> module;
  /// The paths of the model's file, of its checkpoint's and of its assets.
  std::vector<std::string> files;
  /// Empty unless a function or a StableHLO program is the model.
  FunctionKeys functionKeys;
  /// For a partition, the GraphDef that the module was made from.
  std::shared_ptr<const proto::GraphDef> source;
  /// All of the chosen graph, sorted by key.
  std::vector<ImportedSignature> signatures;
  /// Those that the options choose, in their order. The module has the first.
  std::vector<ImportedSignature> chosenSignatures;
};

/// Reads the model at `path`, which is recognised by its content: a binary or
/// text GraphDef, MetaGraphDef or SavedModel, a folder with one SavedModel in
/// or below it, a file of jax.export or the artifact within one, or MLIR text
/// in dialects that `context` knows. Warnings are reported as diagnostics.
Expected<ImportedModel> importModel(StringRef path,
                                    const ImportOptions &options,
                                    mlir::MLIRContext *context);

/// ImportedModel::files without the cost of importing. It lacks a checkpoint
/// that only MLIR names.
Expected<std::vector<std::string>> findModelFiles(StringRef path,
                                                  StringRef checkpoint);

/// All files of the SavedModel whose graph is in the file `path`, whether or
/// not xlac reads them. Another kind of model has none.
std::vector<std::string> listSavedModelParts(StringRef path);

} // namespace xlac

#endif // XLAC_TENSORFLOW_IMPORT_H
