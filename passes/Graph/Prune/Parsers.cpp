//===- Parsers.cpp - What the ops give that read serialized data ----------===//

#include "xlac/Passes/Graph/Parsers.h"

#include "xlac/Dialect/Graph/Traits.h"
#include "xlac/Passes/Graph/Nodes.h"

using namespace mlir;
using namespace xlac;
using enum ParsedTensor::OpenSize;

namespace {
/// Lists the outputs of a parser of examples. All versions order them alike,
/// and differ in where they keep the keys of the features.
class ExampleReader {
public:
  ExampleReader(graph::NodeOp node, bool isBatched);

  std::vector<ParsedTensor> outputs;

private:
  /// The features of one kind.
  struct Group {
    ArrayRef<Attribute> types;
    SmallVector<StringRef> keys;
  };

  ArrayRef<Attribute> getList(const Twine &name) const;
  Group takeGroup(const Twine &typesName, const Twine &keysName);
  void add(const Group &group, StringRef part, ArrayRef<int64_t> shape,
           ArrayRef<Attribute> types = {});
  void addSparse(const Group &group, int64_t rank);
  void addDense(const Group &group, const Twine &shapesName,
                ArrayRef<int64_t> front);
  void addFeatures(StringRef prefix, StringRef denseTypes);
  void addFeatureLists();

  graph::NodeOp node;
  DictionaryAttr attrs;
  bool isV2;
  Shape batch;
  /// The inputs from the next one that holds keys.
  ValueRange keyInputs;
};
} // namespace

static std::optional<DType> toType(Attribute stated) {
  auto type = dyn_cast_if_present<TypeAttr>(stated);
  return type ? toDType(type.getValue()) : std::nullopt;
}

/// A file may leave out a list that is empty.
ArrayRef<Attribute> ExampleReader::getList(const Twine &name) const {
  auto list = attrs.getAs<ArrayAttr>(name.str());
  return list ? list.getValue() : ArrayRef<Attribute>();
}

static void appendStrings(Value tensor, SmallVectorImpl<StringRef> &texts) {
  graph::NodeOp source = getSource(tensor);
  if (hasTrait(source, Trait::Constant))
    if (auto value = source.getAttrs().getAs<DenseStringElementsAttr>("value"))
      llvm::append_range(texts, value.getRawStringData());
}

/// Keys are in an attribute, or in an input for each, or in one input for all.
ExampleReader::Group ExampleReader::takeGroup(const Twine &typesName,
                                              const Twine &keysName) {
  Group group = {getList(typesName), {}};
  for (Attribute key : getList(keysName))
    if (auto text = dyn_cast<StringAttr>(key))
      group.keys.push_back(text);
  size_t count = std::min(isV2 ? 1 : group.types.size(), keyInputs.size());
  for (Value input : keyInputs.take_front(count))
    appendStrings(input, group.keys);
  keyInputs = keyInputs.drop_front(count);
  if (group.keys.size() != group.types.size())
    group.keys.assign(group.types.size(), "");
  return group;
}

/// Adds a tensor for each feature. It is of i64 unless `types` says otherwise.
void ExampleReader::add(const Group &group, StringRef part,
                        ArrayRef<int64_t> shape, ArrayRef<Attribute> types) {
  for (auto [index, key] : llvm::enumerate(group.keys))
    outputs.push_back({index < types.size() ? toType(types[index]) : DType::I64,
                       Shape(shape), key, part});
}

void ExampleReader::addSparse(const Group &group, int64_t rank) {
  add(group, "indices", {Values, rank});
  add(group, "values", {Values}, group.types);
  add(group, "dense shape", {rank});
}

void ExampleReader::addDense(const Group &group, const Twine &shapesName,
                             ArrayRef<int64_t> front) {
  add(group, "", front, group.types);
  for (auto [output, stated] :
       llvm::zip(MutableArrayRef(outputs).take_back(group.keys.size()),
                 getList(shapesName)))
    if (auto shape = dyn_cast<graph::ShapeAttr>(stated);
        shape && shape.getDims())
      for (int64_t size : shape.getDims().asArrayRef())
        output.shape.push_back(size < 0 ? int64_t{Steps} : size);
}

void ExampleReader::addFeatures(StringRef prefix, StringRef denseTypes) {
  addSparse(takeGroup(prefix + "sparse_types", prefix + "sparse_keys"),
            std::ssize(batch) + 1);
  addDense(takeGroup(denseTypes, prefix + "dense_keys"),
           prefix + "dense_shapes", batch);
  if (!isV2)
    return;
  Group ragged = takeGroup(prefix + "ragged_value_types", "ragged_keys");
  add(ragged, "values", {Values}, ragged.types);
  add(ragged, "row splits", {batch.empty() ? 2 : int64_t{Splits}},
      getList(prefix + "ragged_split_types"));
}

void ExampleReader::addFeatureLists() {
  addSparse(takeGroup("feature_list_sparse_types", "feature_list_sparse_keys"),
            std::ssize(batch) + 2);
  Group dense =
      takeGroup("feature_list_dense_types", "feature_list_dense_keys");
  Shape steps = batch;
  steps.push_back(Steps);
  addDense(dense, "feature_list_dense_shapes", steps);
  if (node.getOp() != "ParseSingleSequenceExample")
    add(dense, "lengths", batch);
  if (!isV2)
    return;
  Group ragged = takeGroup("feature_list_ragged_value_types", "ragged_keys");
  ArrayRef<Attribute> splitTypes = getList("feature_list_ragged_split_types");
  add(ragged, "values", {Values}, ragged.types);
  add(ragged, "outer splits", {batch.empty() ? 2 : int64_t{Splits}},
      splitTypes);
  add(ragged, "inner splits", {StepSplits}, splitTypes);
}

ExampleReader::ExampleReader(graph::NodeOp node, bool isBatched)
    : node(node), attrs(node.getAttrs()), isV2(node.getOp().ends_with("V2")) {
  StringRef op = node.getOp();
  if (isV2 ? isBatched : !op.contains("Single"))
    batch = {Batch};
  if (op != "ParseSingleExample" && op != "ParseSequenceExample" &&
      node.getInputs().size() > 2)
    keyInputs = node.getInputs().drop_front(2);
  if (!op.contains("Sequence")) {
    addFeatures("", "Tdense");
    return;
  }
  addFeatures("context_", "Tcontext_dense");
  addFeatureLists();
}

static bool parsesExamples(StringRef op) {
  return llvm::is_contained<StringRef>(
      {"ParseExample", "ParseExampleV2", "ParseSequenceExample",
       "ParseSequenceExampleV2", "ParseSingleExample",
       "ParseSingleSequenceExample"},
      op);
}

static bool decodesImage(StringRef op) {
  return llvm::is_contained<StringRef>({"DecodeAndCropJpeg", "DecodeBmp",
                                        "DecodeGif", "DecodeImage",
                                        "DecodeJpeg", "DecodePng"},
                                       op);
}

bool xlac::isParser(graph::NodeOp node) {
  StringRef op = node.getOp();
  return parsesExamples(op) || decodesImage(op) || op == "DecodeWav" ||
         op == "DecodeCSV";
}

std::vector<ParsedTensor> xlac::describeParser(graph::NodeOp node,
                                               bool isBatched) {
  StringRef op = node.getOp();
  DictionaryAttr attrs = node.getAttrs();
  auto getSize = [&](StringRef name, int64_t otherwise) {
    auto stated = attrs.getAs<IntegerAttr>(name);
    int64_t size = stated ? stated.getValue().trySExtValue().value_or(0) : 0;
    return size > 0 ? size : otherwise;
  };
  if (parsesExamples(op))
    return ExampleReader(node, isBatched).outputs;
  if (op == "DecodeWav")
    return {{DType::F32,
             {getSize("desired_samples", Samples),
              getSize("desired_channels", Channels)}},
            {DType::I32, {}}};
  if (op == "DecodeGif")
    return {{DType::U8, {Steps, Height, Width, 3}}};
  if (decodesImage(op))
    return {{attrs.contains("dtype") ? toType(attrs.get("dtype")) : DType::U8,
             {Height, Width, getSize("channels", Channels)}}};
  std::vector<ParsedTensor> columns;
  if (auto types = attrs.getAs<ArrayAttr>("OUT_TYPE");
      op == "DecodeCSV" && types)
    for (Attribute type : types)
      columns.push_back({toType(type), isBatched ? Shape{Batch} : Shape()});
  return columns;
}
