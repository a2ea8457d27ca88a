//===- Import.cpp - From files to the graph dialect -----------------------===//

#include "xlac/TensorFlow/Import.h"

#include "EntryFunction.h"
#include "Folders.h"
#include "Graph.h"
#include "InlineCalls.h"
#include "JaxExport.h"
#include "MetaGraph.h"
#include "Proto/FileKind.h"
#include "Proto/Loader.h"
#include "Proto/Messages.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Dialect/Graph/TableAttributes.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"
#include "xlac/TensorFlow/Checkpoint.h"
#include "xlac/TensorFlow/Effects.h"

#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace xlac;
namespace protobuf = google::protobuf;

static Expected<ImportedModel> parseMlir(StringRef path, StringRef content,
                                         const ImportOptions &options,
                                         MLIRContext *context) {
  std::string problem;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (!problem.empty())
      return;
    problem = path;
    if (auto loc = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
      problem += llvm::formatv(":{0}:{1}", loc.getLine(), loc.getColumn());
    problem += ": " + diagnostic.str();
  });
  ImportedModel model;
  model.module = parseSourceString<ModuleOp>(
      content, ParserConfig(context, /*verifyAfterParse=*/false), path);
  if (!model.module &&
      (content.contains("= stablehlo.") || content.contains("= \"stablehlo.")))
    return refusal("'" + path +
                   "' is StableHLO as text; save the binary form, which in JAX "
                   "is jax.export.export(jax.jit(f))(x).serialize()");
  if (model.module && options.checkMlir)
    if (Error error = options.checkMlir(*model.module, path))
      return std::move(error);
  if (!model.module || failed(verify(*model.module)))
    return refusal(problem);
  return model;
}

/// From text, an Ignored message has lost its content, and TensorFlow would
/// refuse the empty one.
static void dropIgnoredMessages(protobuf::Message &root) {
  SmallVector<protobuf::Message *> worklist = {&root};
  while (!worklist.empty()) {
    protobuf::Message *message = worklist.pop_back_val();
    const protobuf::Reflection &reflection = *message->GetReflection();
    std::vector<const protobuf::FieldDescriptor *> fields;
    reflection.ListFields(*message, &fields);
    for (const protobuf::FieldDescriptor *field : fields) {
      if (!field->message_type())
        continue;
      if (field->message_type() == proto::Ignored::descriptor())
        reflection.ClearField(message, field);
      else if (!field->is_repeated())
        worklist.push_back(reflection.MutableMessage(message, field));
      else
        for (int index : llvm::seq(reflection.FieldSize(*message, field)))
          worklist.push_back(
              reflection.MutableRepeatedMessage(message, field, index));
    }
  }
}

/// Gives `entry` what `load-tables` needs to know besides the graph.
static void describeTables(const proto::MetaGraphDef &meta, StringRef path,
                           Operation *entry) {
  Builder builder(entry);
  if (SmallVector<StringRef> names = listTableFillers(meta); !names.empty())
    entry->setAttr(tableFillersAttrName, builder.getStrArrayAttr(names));
  StringRef folder = llvm::sys::path::parent_path(path);
  entry->getParentOp()->walk([&](graph::NodeOp node) {
    if (node.getOp().starts_with("InitializeTableFromTextFile"))
      entry->setAttr(folderAttrName,
                     builder.getStringAttr(folder.empty() ? "." : folder));
  });
}

/// Converts the graph that `options` choose, after the changes they ask for.
static Expected<ImportedModel> convertModel(proto::SavedModel &saved,
                                            StringRef path, FileKind kind,
                                            const ImportOptions &options,
                                            MLIRContext *context) {
  Expected<proto::MetaGraphDef *> meta = chooseMetaGraph(saved, options.tags);
  if (!meta)
    return meta.takeError();
  std::string initOp;
  if (kind == FileKind::SavedModel) {
    if (Error error = findInitOp(**meta).moveInto(initOp))
      return std::move(error);
    if (Error error = bindAssets(**meta, path))
      return std::move(error);
  }
  FunctionKeys keys;
  if (!options.function.empty())
    if (Error error = callFunction(**meta, options.function).moveInto(keys))
      return std::move(error);
  completeControlOutputs(*(*meta)->mutable_graph_def());
  std::shared_ptr<const proto::GraphDef> source;
  if (options.isKnownOp) {
    inlineCalls(**meta, options.isKnownOp);
    source = std::make_shared<proto::GraphDef>((*meta)->graph_def());
  }
  Expected<ImportedModel> model = convertMetaGraph(**meta, options, context);
  if (!model)
    return model;
  model->functionKeys = std::move(keys);
  model->source = source;
  Operation *entry = model->module->lookupSymbol(graph::entryName);
  if (!initOp.empty())
    entry->setAttr(initOpAttrName, StringAttr::get(context, initOp));
  if (source)
    entry->walk([&](graph::NodeOp node) {
      node->setAttr(originalAttrName, UnitAttr::get(context));
    });
  else
    describeTables(**meta, path, entry);
  return model;
}

/// Reads a GraphDef, a MetaGraphDef or a SavedModel. The first two are the
/// inner parts of the third.
static Expected<ImportedModel> parseGraph(StringRef path, StringRef content,
                                          FileKind kind,
                                          const ImportOptions &options,
                                          MLIRContext *context) {
  protobuf::Arena arena;
  auto *model = protobuf::Arena::CreateMessage<proto::SavedModel>(&arena);
  protobuf::Message *message = model;
  if (kind == FileKind::MetaGraphDef)
    message = model->add_meta_graphs();
  else if (kind == FileKind::GraphDef)
    message = model->add_meta_graphs()->mutable_graph_def();
  if (Error error = parseMessage(path, content, *message))
    return std::move(error);
  if (options.isKnownOp && isText(content))
    dropIgnoredMessages(*model);

  Expected<ImportedModel> imported =
      convertModel(*model, path, kind, options, context);
  if (!imported)
    return refusal("'" + path + "': " + toString(imported.takeError()));
  return imported;
}

static Expected<ImportedModel> parseStableHlo(StringRef path, StringRef content,
                                              const ImportOptions &options,
                                              MLIRContext *context) {
  proto::SavedModel saved;
  Expected<FunctionKeys> keys =
      wrapJaxExport(content, *saved.add_meta_graphs(), context);
  Expected<ImportedModel> imported =
      keys ? convertModel(saved, path, FileKind::StableHlo, options, context)
           : keys.takeError();
  if (!imported)
    return refusal("'" + path + "': " + toString(imported.takeError()));
  imported->functionKeys = std::move(*keys);
  return imported;
}

static Error checkOptions(StringRef path, FileKind kind,
                          const ImportOptions &options) {
  if ((kind != FileKind::MetaGraphDef && kind != FileKind::SavedModel) &&
      (!options.tags.empty() || !options.signature.empty()))
    return refusal(
        "'" + path +
        "' is no SavedModel or MetaGraphDef; leave --tags and --signature out");
  if (!options.function.empty() && !options.signature.empty())
    return usageError("--function takes the place of --signature; drop one");
  if (!options.function.empty() && kind == FileKind::Mlir)
    return refusal("'" + path +
                   "' is MLIR, whose entry point is fixed; give --function "
                   "with the original model");
  return Error::success();
}

/// Where TensorFlow puts the checkpoint of such a file; empty if nowhere.
static std::string getUsualCheckpoint(StringRef path, FileKind kind) {
  if (kind == FileKind::SavedModel)
    return getVariablesPrefix(path);
  if (kind == FileKind::MetaGraphDef && path.consume_back(".meta"))
    return path.str();
  return "";
}

/// The prefix of the checkpoint that goes with the graph; empty if there is
/// none.
static std::string findCheckpoint(StringRef path, FileKind kind,
                                  Operation *entry) {
  if (auto recorded = entry->getAttrOfType<StringAttr>(checkpointAttrName))
    return recorded.str();
  std::string prefix = getUsualCheckpoint(path, kind);
  // A SavedModel that has lost its variables must not run on their
  // initialisers.
  bool isRequired =
      kind == FileKind::SavedModel && entry->hasAttr(restoreAttrName);
  return isRequired || llvm::sys::fs::exists(prefix + ".index") ? prefix : "";
}

/// Appends the files of the checkpoint that `--checkpoint` gives, or else of
/// the one at `usual`, and returns its prefix.
static Expected<std::string>
addCheckpointFiles(StringRef given, StringRef usual,
                   std::vector<std::string> &files) {
  FoundCheckpoint found = {usual.str()};
  if (!given.empty()) {
    if (Error error = resolveCheckpoint(given).moveInto(found))
      return error;
  } else if (usual.empty() || !llvm::sys::fs::exists(usual + ".index")) {
    // Its lack is an error only if a variable is needed.
    return found.prefix;
  }
  Expected<Checkpoint> checkpoint = Checkpoint::open(found.prefix);
  if (!checkpoint)
    return checkpoint.takeError();
  if (!found.stateFile.empty())
    files.push_back(found.stateFile);
  llvm::append_range(files, checkpoint->getFiles());
  return found.prefix;
}

static Error addCheckpoint(ImportedModel &model, FileKind kind,
                           StringRef given) {
  StringRef path = model.files.front();
  auto entry = model.module->lookupSymbol<graph::FuncOp>(graph::entryName);
  if (!entry || entry.getFetches()) {
    if (given.empty())
      return Error::success();
    return refusal("'" + path +
                   "' was written after the graph phase, which fixed its "
                   "variables; drop --checkpoint");
  }
  Expected<std::string> prefix =
      addCheckpointFiles(given, findCheckpoint(path, kind, entry), model.files);
  if (!prefix)
    return prefix.takeError();
  if (!prefix->empty())
    entry->setAttr(checkpointAttrName,
                   StringAttr::get(entry.getContext(), *prefix));
  return Error::success();
}

Expected<ImportedModel> xlac::importModel(StringRef path,
                                          const ImportOptions &options,
                                          MLIRContext *context) {
  Expected<std::string> found = findModelFile(path);
  if (!found)
    return found.takeError();
  path = *found;
  auto file = readDecoded(path);
  if (!file)
    return file.takeError();
  StringRef content = (*file)->getBuffer();

  FileKind kind = identify(content);
  if (!llvm::is_contained({FileKind::GraphDef, FileKind::MetaGraphDef,
                           FileKind::SavedModel, FileKind::Mlir,
                           FileKind::StableHlo},
                          kind))
    return refuseKind(path, kind, "a GraphDef");
  if (Error error = checkOptions(path, kind, options))
    return std::move(error);
  Expected<ImportedModel> model =
      kind == FileKind::Mlir ? parseMlir(path, content, options, context)
      : kind == FileKind::StableHlo
          ? parseStableHlo(path, content, options, context)
          : parseGraph(path, content, kind, options, context);
  if (!model)
    return model;
  model->files = {*found};
  if (auto entry = model->module->lookupSymbol<graph::FuncOp>(graph::entryName);
      entry && !entry.getFetches() && options.initializesVariables)
    entry->setAttr(initializeAttrName, UnitAttr::get(context));
  if (Error error = addCheckpoint(*model, kind, options.checkpoint))
    return std::move(error);
  if (kind == FileKind::SavedModel)
    llvm::append_range(model->files, listAssetFiles(path));
  return model;
}

Expected<std::vector<std::string>> xlac::findModelFiles(StringRef path,
                                                        StringRef checkpoint) {
  Expected<std::string> found = findModelFile(path);
  if (!found)
    return found.takeError();
  auto file = readDecoded(*found);
  if (!file)
    return file.takeError();
  std::vector<std::string> files = {*found};
  FileKind kind = identify((*file)->getBuffer());
  std::string usual = getUsualCheckpoint(*found, kind);
  if (Error error = addCheckpointFiles(checkpoint, usual, files).takeError())
    return error;
  if (kind == FileKind::SavedModel)
    llvm::append_range(files, listAssetFiles(*found));
  return files;
}
