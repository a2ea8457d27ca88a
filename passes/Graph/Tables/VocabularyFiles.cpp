//===- VocabularyFiles.cpp - The contents that a text file gives a table --===//

#include "VocabularyFiles.h"

#include "../Utils/NodeValue.h"
#include "xlac/Dialect/Graph/TableAttributes.h"
#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Formats/Input.h"
#include "xlac/Passes/Graph/Nodes.h"
#include "xlac/Support/Error.h"
#include "xlac/Support/Location.h"
#include "xlac/TensorFlow/Vocabulary.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace xlac;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

Expected<std::array<DType, 2>> xlac::getTableTypes(graph::NodeOp table) {
  auto getType = [&](StringRef name) {
    auto stated = table.getAttrs().getAs<TypeAttr>(name);
    return stated ? toDType(stated.getValue()) : std::nullopt;
  };
  std::optional<DType> key = getType("key_dtype"),
                       value = getType("value_dtype");
  if (!key || !value)
    return refusal("it states no supported key_dtype and value_dtype");
  return std::array{*key, *value};
}

static Expected<VocabularyFormat> getFormat(graph::NodeOp table,
                                            graph::NodeOp filler) {
  std::array<DType, 2> types{};
  if (Error error = getTableTypes(table).moveInto(types))
    return error;
  DictionaryAttr attrs = filler.getAttrs();
  auto getInt = [&](StringRef name) -> std::optional<int64_t> {
    auto number = attrs.getAs<IntegerAttr>(name);
    return number ? number.getValue().trySExtValue() : std::nullopt;
  };
  std::optional<int64_t> key = getInt("key_index"),
                         value = getInt("value_index");
  auto delimiter = attrs.getAs<StringAttr>("delimiter");
  if (!key || !value || (delimiter && delimiter.size() != 1))
    return refusal("'" + getNodeName(filler.getLoc()) +
                   "' needs a key_index, a value_index, and a delimiter of one "
                   "byte");
  return VocabularyFormat{.key = {*key, types[0]},
                          .value = {*value, types[1]},
                          .delimiter = delimiter ? *delimiter.begin() : '\t',
                          .size = getInt("vocab_size").value_or(-1),
                          .offset = getInt("offset").value_or(0)};
}

/// A graph keeps the path that its vocabulary had when it was built, and the
/// two are often moved together.
static Expected<std::string> locate(Value name, StringRef folder) {
  graph::NodeOp constant = getSource(name);
  auto text = hasTrait(constant, Trait::Constant)
                  ? constant.getAttrs().getAs<DenseStringElementsAttr>("value")
                  : nullptr;
  StringRef node = getNodeName(name.getLoc());
  if (!text || text.getNumElements() != 1)
    return refusal("the name of its vocabulary, '" + node +
                   "', is no constant string");
  StringRef stated = text.getRawStringData().front();
  if (fs::is_regular_file(stated))
    return stated.str();
  for (StringRef rest :
       {stated, path::filename(stated, path::Style::windows)}) {
    llvm::SmallString<128> moved(folder);
    path::append(moved, rest);
    if (!folder.empty() && fs::is_regular_file(moved)) {
      emitRemark(name.getLoc()) << "there is no file '" << stated
                                << "', so the vocabulary is '" << moved << "'";
      return moved.str().str();
    }
  }
  return refusal("its vocabulary '" + stated +
                 "' is missing; put the file there or beside the model, or "
                 "export the model again");
}

static void recordFile(ModuleOp module, StringRef file) {
  SmallVector<Attribute> files;
  if (auto known = module->getAttrOfType<ArrayAttr>(vocabulariesAttrName))
    llvm::append_range(files, known);
  files.push_back(StringAttr::get(module.getContext(), file));
  module->setAttr(vocabulariesAttrName,
                  ArrayAttr::get(module.getContext(), files));
}

Expected<TableContents> xlac::readVocabularyFile(graph::NodeOp table,
                                                 graph::NodeOp filler,
                                                 Value name, StringRef folder) {
  VocabularyFormat format;
  if (Error error = getFormat(table, filler).moveInto(format))
    return error;
  std::string file;
  if (Error error = locate(name, folder).moveInto(file))
    return error;
  auto content = readFile(file);
  if (!content)
    return content.takeError();
  Expected<Vocabulary> vocabulary =
      Vocabulary::parse((*content)->getBuffer(), format);
  if (!vocabulary)
    return refusal("'" + file + "': " + toString(vocabulary.takeError()));
  recordFile(table->getParentOfType<ModuleOp>(), file);
  return TableContents{toNodeValue(table.getContext(), vocabulary->keys),
                       toNodeValue(table.getContext(), vocabulary->values)};
}
