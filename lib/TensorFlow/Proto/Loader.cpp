//===- Loader.cpp - What TensorFlow does on loading a SavedModel ----------===//

#include "Loader.h"

#include "Protos.h"
#include "xlac/Formats/Input.h"
#include "xlac/Support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace xlac;

/// Null if there is none.
static const proto::CollectionDef *
findCollection(const proto::MetaGraphDef &meta, StringRef key) {
  for (const auto &entry : llvm::reverse(meta.collection_def()))
    if (entry.key() == key)
      return &entry.value();
  return nullptr;
}

Expected<std::string> xlac::findInitOp(const proto::MetaGraphDef &meta) {
  StringRef initKey = "__saved_model_init_op";
  for (const auto &signature : meta.signature_def())
    if (signature.key() == initKey)
      for (const auto &output : signature.value().outputs())
        if (output.key() == initKey)
          return TensorName::parse(output.value().name()).node.str();

  for (StringRef key : {"saved_model_main_op", "legacy_init_op"}) {
    const proto::CollectionDef *collection = findCollection(meta, key);
    if (!collection)
      continue;
    const auto &names = collection->node_list().value();
    if (names.size() != 1)
      return refusal("its collection '" + key +
                     "' must name exactly one node; export it again");
    return TensorName::parse(names[0]).node.str();
  }
  return "";
}

SmallVector<StringRef> xlac::listTableFillers(const proto::MetaGraphDef &meta) {
  SmallVector<StringRef> names;
  if (const auto *collection = findCollection(meta, "table_initializer"))
    for (StringRef name : collection->node_list().value())
      names.push_back(TensorName::parse(name).node);
  return names;
}

/// TensorFlow 1 may list them in a collection instead of their own field.
static Expected<std::vector<proto::AssetFileDef>>
listAssets(const proto::MetaGraphDef &meta) {
  std::vector<proto::AssetFileDef> assets(meta.asset_file_def().begin(),
                                          meta.asset_file_def().end());
  const proto::CollectionDef *collection =
      findCollection(meta, "saved_model_assets");
  if (!assets.empty() || !collection)
    return assets;
  for (const google::protobuf::Any &packed : collection->any_list().value())
    if (!assets.emplace_back().ParseFromString(packed.value()))
      return refusal("its list of assets is damaged; export it again");
  return assets;
}

static void makeAssetConstant(proto::NodeDef &node, StringRef path) {
  node.set_op("Const");
  node.clear_input();
  node.clear_attr();
  addAttr(node, "dtype").set_type(proto::DT_STRING);
  addAttr(node, assetAttrKey).set_b(true);
  proto::TensorProto &value = *addAttr(node, "value").mutable_tensor();
  value.set_dtype(proto::DT_STRING);
  value.mutable_tensor_shape();
  value.add_string_val(path.str());
}

Error xlac::bindAssets(proto::MetaGraphDef &meta, StringRef modelFile) {
  Expected<std::vector<proto::AssetFileDef>> assets = listAssets(meta);
  if (!assets)
    return assets.takeError();
  llvm::StringMap<StringRef> files;
  for (const proto::AssetFileDef &asset : *assets)
    files[TensorName::parse(asset.tensor_info().name()).node] =
        asset.filename();

  for (proto::NodeDef &node : *meta.mutable_graph_def()->mutable_node()) {
    auto file = files.find(node.name());
    if (file == files.end())
      continue;
    llvm::SmallString<128> path = llvm::sys::path::parent_path(modelFile);
    llvm::sys::path::append(path, "assets", file->second);
    if (std::error_code code = llvm::sys::fs::make_absolute(path))
      return refusal("cannot locate '" + path + "': " + code.message());
    llvm::sys::path::remove_dots(path);
    makeAssetConstant(node, path);
  }
  return Error::success();
}
