//===- Cross.cpp - Crossed features ---------------------------------------===//

#include "Builders/FeatureHashes.h"
#include "Builders/Features.h"
#include "Builders/Spread.h"
#include "Builders/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

//===----------------------------------------------------------------------===//
// Reading features
//===----------------------------------------------------------------------===//

/// Takes as many of `inputs` as the list of types `name` has.
static FailureOr<ArrayRef<Value>> takeTyped(Node &node, ArrayRef<Value> &inputs,
                                            StringRef name) {
  ArrayRef<Value> taken =
      inputs.take_front(cast<ArrayAttr>(node.getAttr(name)).size());
  XLAC_TRY(node.checkStatedTypes(name, taken));
  inputs = inputs.drop_front(taken.size());
  return taken;
}

/// `inputs` are the indices of all sparse features, their values, their shapes,
/// and then the dense features. The arguments name attributes.
static FailureOr<Features> readSparseAndDense(Node &node,
                                              ArrayRef<Value> inputs,
                                              StringRef countName,
                                              StringRef typesName) {
  size_t count = cast<ArrayAttr>(node.getAttr(typesName)).size();
  if (inputs.size() < 3 * count ||
      node.getInt(countName) != static_cast<int64_t>(count))
    return node.refuse("has {0} = {1} and {2} such type(s), but {3} input(s)",
                       countName, node.getInt(countName), count, inputs.size());
  XLAC_TRY(node.checkStatedTypes(typesName, inputs.slice(count, count)));
  XLAC_TRY(node.checkStatedTypes("dense_types", inputs.drop_front(3 * count)));
  Features features;
  for (size_t i : llvm::seq(count))
    features.push_back(XLAC_TRY(Feature::readSparse(
        node, inputs[i], inputs[count + i], inputs[2 * count + i])));
  for (Value matrix : inputs.drop_front(3 * count))
    features.push_back(XLAC_TRY(Feature::readDense(node, matrix)));
  return features;
}

/// RaggedCross groups its inputs by kind, and states their order in letters.
static FailureOr<Features> readInOrder(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  auto values = XLAC_TRY(takeTyped(node, inputs, "ragged_values_types"));
  auto splits = XLAC_TRY(takeTyped(node, inputs, "ragged_splits_types"));
  if (values.size() != splits.size())
    return node.refuse("has {0} ragged value(s), but splits for {1}",
                       values.size(), splits.size());
  Features grouped;
  for (auto [flat, cuts] : llvm::zip_equal(values, splits))
    grouped.push_back(XLAC_TRY(Feature::readRagged(node, flat, cuts)));
  grouped.append(XLAC_TRY(
      readSparseAndDense(node, inputs, "Nsparse", "sparse_values_types")));

  std::string kinds(values.size(), 'R');
  kinds.append(node.getInt("Nsparse"), 'S').resize(grouped.size(), 'D');
  StringRef order = node.getString("input_order");
  if (!std::ranges::is_permutation(order, kinds))
    return node.refuse("has the input_order \"{0}\" for the inputs \"{1}\"",
                       order, kinds);
  Features features;
  for (char kind : order) {
    size_t next = kinds.find(kind);
    kinds[next] = ' ';
    features.push_back(grouped[next]);
  }
  return features;
}

/// For the ops that give a sparse tensor.
static FailureOr<Features> readFeatures(Node &node) {
  return readSparseAndDense(node, node.getInputs("inputs"), "N",
                            "sparse_types");
}

//===----------------------------------------------------------------------===//
// Combining values
//===----------------------------------------------------------------------===//

/// An integer is its own hash.
static Expr hashPlainly(Expr values) {
  return isString(values.getDType()) ? values.apply(UnaryKind::Fingerprint)
                                     : values.to(DType::U64);
}

/// Without buckets, the hash is only kept from being negative.
static Expr findBuckets(Expr hashes, Size buckets) {
  Node &node = hashes.getNode();
  if (buckets.isFixed() && buckets.getFixed() > 0)
    return (hashes % hashes.splatSize(buckets)).to(DType::I64);
  Expr given(node, node.materialize(buckets));
  Expr most(node, node.integerSplat(DType::I64, {}, llvm::maxIntN(64)));
  Expr count = select(given > 0, given, most).to(DType::U64);
  return (hashes % spread(count, hashes)).to(DType::I64);
}

static FailureOr<Expr> joinValues(Node &node, ArrayRef<Feature> features,
                                  const Cross &cross, StringRef separator) {
  Values parts;
  for (auto [feature, choice] : llvm::zip_equal(features, cross.choices)) {
    Expr texts = feature.values;
    if (!isString(texts.getDType()))
      texts = XLAC_TRY(formatIntegers(texts));
    parts.push_back(take(texts, choice));
  }
  return joinStrings(node, parts, separator);
}

/// The values of SparseCross and RaggedCross, whose type `typeName` states.
static FailureOr<Expr> combine(Node &node, ArrayRef<Feature> features,
                               const Cross &cross, StringRef typeName) {
  if (isString(node.getType(typeName)))
    return joinValues(node, features, cross, "_X_");
  Expr hashes = splatBits(cross.elements.rows, node.getInt("hash_key"));
  for (auto [feature, choice] : llvm::zip_equal(features, cross.choices))
    hashes = chainHashes(hashes, take(hashPlainly(feature.values), choice));
  return findBuckets(hashes, node.getSize("num_buckets"));
}

/// As SparseCrossHashed does it, which reads only four bytes of an integer.
static Expr hashWithSalt(Node &node, const Feature &feature) {
  Expr values = feature.values;
  bool hasText = isString(values.getDType());
  if (node.getInt("strong_hash")) {
    Shape salt = node.getInts("salt");
    return hasText ? sipHash(values, salt[0], salt[1])
                   : sipHashFourBytes(values.to(DType::U64), salt[0], salt[1]);
  }
  return hasText || !feature.splits
             ? hashPlainly(values)
             : fingerprintFourBytes(values.to(DType::U64));
}

//===----------------------------------------------------------------------===//
// The ops
//===----------------------------------------------------------------------===//

static Values getSparseOutputs(const Cross &cross, Expr values) {
  Columns indices = {cross.elements.rows, cross.elements.places};
  return SparseTensor{indices, values, cross.shape}.getOutputs();
}

static Outputs lowerSparseCross(Node &node) {
  Features features = XLAC_TRY(readFeatures(node));
  Cross cross = XLAC_TRY(Cross::of(node, features));
  return getSparseOutputs(cross,
                          XLAC_TRY(combine(node, features, cross, "out_type")));
}

static Outputs lowerSparseCrossV2(Node &node) {
  StringRef separator = XLAC_TRY(evaluateString(node, "sep"));
  Features features = XLAC_TRY(readFeatures(node));
  Cross cross = XLAC_TRY(Cross::of(node, features));
  return getSparseOutputs(
      cross, XLAC_TRY(joinValues(node, features, cross, separator)));
}

static Outputs lowerSparseCrossHashed(Node &node) {
  if (node.getInts("salt").size() != 2)
    return node.refuse("needs a salt of two numbers, but has {0}",
                       node.getInts("salt"));
  Features features = XLAC_TRY(readFeatures(node));
  Cross cross = XLAC_TRY(Cross::of(node, features));
  std::optional<Expr> hashes;
  for (auto [feature, choice] : llvm::zip_equal(features, cross.choices)) {
    Expr next = take(hashWithSalt(node, feature), choice);
    hashes = hashes ? chainHashes(*hashes, next) : next;
  }
  return getSparseOutputs(cross,
                          findBuckets(*hashes, node.getSize("num_buckets")));
}

static Outputs lowerRaggedCross(Node &node) {
  Features features = XLAC_TRY(readInOrder(node));
  Cross cross = XLAC_TRY(Cross::of(node, features));
  return Values{XLAC_TRY(combine(node, features, cross, "out_values_type")),
                cross.elements.splits.to(node.getType("out_row_splits_type"))};
}

void legalize::registerCrossOps(OpRegistry &ops) {
  StringRef inputs = "inputs: {i64 string}...";
  StringRef types = "N: int, sparse_types: types, dense_types: types";
  StringRef hashing = "hashed_output: bool, num_buckets: int, hash_key: int";
  ops.addSized("SparseCross", inputs,
               types + ", " + hashing +
                   ", out_type: {i64 string}, internal_type: {i64 string}",
               lowerSparseCross);
  ops.addSized("SparseCrossV2", inputs + ", sep: {string}[0]", types,
               lowerSparseCrossV2);
  ops.addSized("SparseCrossHashed",
               inputs + ", sizes num_buckets: {i64}[0], const strong_hash: "
                        "{bool}[0], const salt: {i64}[1]",
               types, lowerSparseCrossHashed);
  ops.addSized("RaggedCross", "inputs: {index string}...",
               "Nsparse: int, input_order: string, ragged_values_types: types, "
               "ragged_splits_types: types, sparse_values_types: types, "
               "dense_types: types, " +
                   hashing +
                   ", out_values_type: {i64 string}, "
                   "out_row_splits_type: {index}",
               lowerRaggedCross);
}
