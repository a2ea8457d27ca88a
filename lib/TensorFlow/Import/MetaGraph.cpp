//===- MetaGraph.cpp - Tags and signatures --------------------------------===//

#include "MetaGraph.h"

#include "Graph.h"
#include "Proto/Tensors.h"
#include "SignatureChoice.h"
#include "xlac/Dialect/Graph/GraphOps.h"
#include "xlac/Support/Error.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

#include <map>
#include <set>

using namespace mlir;
using namespace xlac;

using Tags = std::set<StringRef>;

static Tags getTags(const proto::MetaGraphDef &meta) {
  const auto &tags = meta.meta_info_def().tags();
  return {tags.begin(), tags.end()};
}

Expected<proto::MetaGraphDef *> xlac::chooseMetaGraph(proto::SavedModel &model,
                                                      StringRef tags) {
  auto &graphs = *model.mutable_meta_graphs();
  if (graphs.empty())
    return refusal("it has no graph; export it again");
  if (tags.empty() && graphs.size() == 1)
    return &graphs[0];
  Tags wanted;
  for (StringRef tag : llvm::split(tags.empty() ? "serve" : tags, ','))
    wanted.insert(tag.trim());

  // Tags need not be given in full where that leaves no doubt.
  SmallVector<proto::MetaGraphDef *> partial;
  SmallVector<std::string> choices;
  for (proto::MetaGraphDef &meta : graphs) {
    Tags own = getTags(meta);
    if (own == wanted)
      return &meta;
    if (std::ranges::includes(own, wanted))
      partial.push_back(&meta);
    choices.push_back("'" + llvm::join(own, ",") + "'");
  }
  if (partial.size() == 1)
    return partial.front();
  return refusal("it has no graph with just the tags '" +
                 llvm::join(wanted, ",") + "'; give --tags one of " +
                 llvm::join(choices, ", "));
}

static DictionaryAttr convertTensorInfo(const proto::TensorInfo &info,
                                        Builder &builder) {
  NamedAttrList fields;
  fields.set("name", builder.getStringAttr(info.name()));
  if (info.dtype() != proto::DT_INVALID)
    fields.set("dtype",
               TypeAttr::get(convertType(info.dtype(), builder.getContext())));
  if (info.has_tensor_shape() && !info.tensor_shape().unknown_rank()) {
    SmallVector<int64_t> sizes;
    for (const auto &dim : info.tensor_shape().dim())
      sizes.push_back(std::max<int64_t>(dim.size(), -1));
    fields.set("shape", builder.getAttr<graph::ShapeAttr>(
                            builder.getDenseI64ArrayAttr(sizes)));
  }
  return fields.getDictionary(builder.getContext());
}

/// A sparse or ragged tensor gets a key for each tensor that it consists of.
static void addKeys(NamedAttrList &keys, const std::string &key,
                    const proto::TensorInfo &info, Builder &builder) {
  auto addPart = [&](const char *suffix, const std::string &name) {
    NamedAttribute field("name", builder.getStringAttr(name));
    keys.set(key + suffix, builder.getDictionaryAttr(field));
  };
  const auto &components = info.composite_tensor().components();
  if (info.has_coo_sparse()) {
    addPart(".indices", info.coo_sparse().indices_tensor_name());
    addPart(".values", info.coo_sparse().values_tensor_name());
    addPart(".dense_shape", info.coo_sparse().dense_shape_tensor_name());
  } else if (components.empty()) {
    keys.set(key, convertTensorInfo(info, builder));
  }
  for (auto [number, component] : llvm::enumerate(components))
    addKeys(keys, key + "." + std::to_string(number), component, builder);
}

/// A tensor without a key makes its signature null, which is an error only if
/// that one is chosen.
template <typename Entries>
static DictionaryAttr convertTensors(const Entries &tensors, Builder &builder) {
  NamedAttrList keys;
  for (const auto &tensor : tensors) {
    if (tensor.key().empty())
      return nullptr;
    addKeys(keys, tensor.key(), tensor.value(), builder);
  }
  return keys.getDictionary(builder.getContext());
}

static std::vector<ImportedSignature>
convertSignatures(const proto::MetaGraphDef &meta, Builder &builder) {
  std::map<StringRef, const proto::SignatureDef *> sorted;
  for (const auto &entry : meta.signature_def())
    if (!StringRef(entry.key()).starts_with("__saved_model_"))
      sorted[entry.key()] = &entry.value();
  std::vector<ImportedSignature> signatures;
  signatures.reserve(sorted.size());
  for (auto [key, signature] : sorted)
    signatures.push_back({key.str(),
                          convertTensors(signature->inputs(), builder),
                          convertTensors(signature->outputs(), builder)});
  return signatures;
}

Expected<ImportedModel> xlac::convertMetaGraph(proto::MetaGraphDef &meta,
                                               const ImportOptions &options,
                                               MLIRContext *context) {
  context->loadDialect<graph::GraphDialect>();
  Builder builder(context);
  ImportedModel model;
  model.signatures = convertSignatures(meta, builder);
  if (Error error = chooseSignatures(model.signatures, options)
                        .moveInto(model.chosenSignatures))
    return error;
  if (Error error =
          convertGraph(*meta.mutable_graph_def(),
                       meta.meta_info_def().stripped_op_list(), context)
              .moveInto(model.module))
    return error;

  Operation *entry = model.module->lookupSymbol(graph::entryName);
  if (StringRef name = meta.saver_def().restore_op_name(); !name.empty())
    entry->setAttr(restoreAttrName, builder.getStringAttr(name));
  if (model.chosenSignatures.empty())
    return model;
  for (const ImportedSignature &signature : model.chosenSignatures)
    if (!signature.inputs || !signature.outputs)
      return refusal("its signature has a tensor without a key");
  entry->setAttr(inputsAttrName, model.chosenSignatures.front().inputs);
  entry->setAttr(outputsAttrName, model.chosenSignatures.front().outputs);
  return model;
}
