//===- Cross.cpp - Crossed features ---------------------------------------===//
//
// A feature has some values in each row of a batch. A row of the cross has every
// way to choose one value of each feature, the last feature changing fastest.
//
//===----------------------------------------------------------------------===//

#include "Builders/SparseTensor.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
struct Feature {
  /// Those of all rows, as a vector of i64 or strings.
  Expr values;
  Size rows;
  /// The most values in a row.
  Size width;
  /// Nothing if all rows have that many.
  std::optional<Expr> splits = std::nullopt;
};
using Features = SmallVector<Feature, 2>;

struct Cross {
  /// Of the result, were it dense.
  Dims shape;
  Expansion elements;
  /// For each feature, which of its values each element takes.
  Columns choices;
};
} // namespace

//===----------------------------------------------------------------------===//
// Reading features
//===----------------------------------------------------------------------===//

static FailureOr<Feature> readDense(Node &node, Value matrix) {
  if (getRank(matrix) != 2)
    return node.refuse("needs a dense feature of rank 2, but has {0}", matrix);
  return Feature{flatten({node, matrix}), node.getDim(matrix, 0),
                 node.getDim(matrix, 1)};
}

static FailureOr<Feature> readSparse(Node &node, Value indices, Value values,
                                     Value shape) {
  SparseTensor tensor =
      XLAC_TRY(SparseTensor::read(node, indices, values, shape));
  if (tensor.getRank() != 2)
    return node.refuse("needs a sparse feature of rank 2, but has the shape {0}",
                       tensor.shape);
  XLAC_TRY(node.checkShape(tensor.shape[0]));
  Size rows = node.resolve(tensor.shape[0]);
  checkIndices(tensor.indices[0], rows);
  checkOrder(tensor.indices[0], Predicate::Le, "the rows are not sorted");
  Expr lengths = countPerRow(tensor.indices[0], rows);
  Size width = tensor.getCount();
  if (tensor.shape[1].getBound() < width.getBound()) {
    width = tensor.shape[1].getBound();
    node.checkAtRunTime(lengths <= lengths.splatSize(width),
                        "a row has more values than its shape allows");
  }
  return Feature{tensor.values, rows, width, getSplits(lengths)};
}

static FailureOr<Feature> readRagged(Node &node, Value values, Value splits) {
  if (getRank(values) != 1 || getRank(splits) != 1 ||
      !isInteger(getDType(splits)))
    return node.refuse("needs the values and splits of a ragged matrix, but "
                       "has {0} and {1}",
                       values, splits);
  Expr wide = Expr(node, splits).to(DType::I64);
  XLAC_TRY(checkSplits(wide, node.getCount(values)));
  return Feature{
      {node, values}, node.getCount(splits) - 1, node.getCount(values), wide};
}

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
    features.push_back(XLAC_TRY(
        readSparse(node, inputs[i], inputs[count + i], inputs[2 * count + i])));
  for (Value matrix : inputs.drop_front(3 * count))
    features.push_back(XLAC_TRY(readDense(node, matrix)));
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
    grouped.push_back(XLAC_TRY(readRagged(node, flat, cuts)));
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

//===----------------------------------------------------------------------===//
// Choosing values
//===----------------------------------------------------------------------===//

/// A bound for the elements of the cross. Each value of any one feature meets
/// at most a full row of every other.
static Size boundElements(ArrayRef<Feature> features) {
  Dims widths;
  for (const Feature &feature : features)
    widths.push_back(feature.width.getBound());
  Size most = widths.getCount() * features.front().rows.getBound();
  for (auto [i, feature] : llvm::enumerate(features))
    most = minimum(most,
                   widths.with(i, getNumElements(feature.values)).getCount());
  return most;
}

/// Without sparse or ragged features, no size depends on data.
static FailureOr<Cross> crossDense(Node &node, Size rows, const Dims &widths) {
  Size width = widths.getCount();
  XLAC_TRY(node.checkShape({rows, width}));
  auto number = [&](int64_t axis) {
    return flatten(getPositions(node, {rows, width}, axis));
  };
  Expr starts = getPositions(node, rows + 1, 0);
  Cross cross = {{rows, minimum(rows, 1) * width},
                 {starts * starts.splatSize(width), number(0), number(1)},
                 unravelColumns(number(1), widths)};
  for (auto [choice, size] : llvm::zip_equal(cross.choices, widths))
    choice = choice + cross.elements.rows * choice.splatSize(size);
  return cross;
}

static FailureOr<Cross> cross(Node &node, ArrayRef<Feature> features) {
  if (features.empty())
    return node.refuse("needs at least one feature");
  Dims widths;
  for (const Feature &feature : features) {
    DType type = feature.values.getDType();
    if (type != DType::I64 && !isString(type))
      return node.refuse("needs features of i64 or string, but has {0}", type);
    if (!node.requireEqual(features.front().rows, feature.rows))
      return node.refuse("has features of {0} and of {1} rows",
                         features.front().rows, feature.rows);
    widths.push_back(feature.width);
  }
  Size rows = node.resolve(features.front().rows);
  if (llvm::none_of(features, [](const Feature &f) { return f.splits; }))
    return crossDense(node, rows, widths);

  Columns starts, lengths;
  Expr numbers = getPositions(node, rows, 0), counts = numbers.splat(1);
  for (const Feature &feature : features) {
    Expr width = numbers.splatSize(feature.width);
    starts.push_back(feature.splits ? take(*feature.splits, numbers)
                                    : numbers * width);
    lengths.push_back(feature.splits ? take(*feature.splits, numbers + 1) -
                                           starts.back()
                                     : width);
    // A count that is too great for any tensor stays so, and does not wrap.
    counts = min(counts * lengths.back(), 2.0 * maxElements);
  }
  Expansion elements = XLAC_TRY(expandRows(counts, boundElements(features)));
  Size longest = findLongest(
      counts, minimum(widths.getCount(), node.getCount(elements.rows)));
  Columns choices = starts;
  Expr rest = elements.places;
  for (size_t i : llvm::reverse(llvm::seq(features.size()))) {
    Expr length = take(lengths[i], elements.rows);
    choices[i] = take(starts[i], elements.rows) + (i ? rest % length : rest);
    rest = rest / length;
  }
  return Cross{{rows, longest}, elements, choices};
}

//===----------------------------------------------------------------------===//
// Combining values
//===----------------------------------------------------------------------===//

static Expr splatBits(Expr like, uint64_t bits) {
  Node &node = like.getNode();
  return {node, node.integerSplat(DType::U64, like.getDims(), bits)};
}

static Expr exclusiveOr(Expr x, Expr y) { return x.apply(BinaryKind::Xor, y); }

static Expr shiftMix(Expr x) { return exclusiveOr(x, x >> 47); }

/// TensorFlow's FingerprintCat64.
static Expr chainHashes(Expr first, Expr second) {
  Expr factor = splatBits(first, 0xc6a4a7935bd1e995);
  Expr mixed = exclusiveOr(exclusiveOr(first, factor),
                           shiftMix(second * factor) * factor);
  return shiftMix(shiftMix(mixed * factor) * factor);
}

/// An integer is its own hash.
static Expr hashPlainly(Expr values) {
  return isString(values.getDType()) ? values.apply(UnaryKind::Fingerprint)
                                     : values.to(DType::U64);
}

/// The values of SparseCross and RaggedCross, whose type `typeName` states.
static FailureOr<Expr> combine(Node &node, ArrayRef<Feature> features,
                               const Cross &cross, StringRef typeName) {
  if (node.getType(typeName) != DType::I64)
    return node.refuse("cannot give strings");
  Expr hash = splatBits(cross.elements.rows, node.getInt("hash_key"));
  for (auto [feature, choice] : llvm::zip_equal(features, cross.choices))
    hash = chainHashes(hash, take(hashPlainly(feature.values), choice));
  int64_t buckets = node.getInt("num_buckets");
  return (hash % splatBits(hash, buckets > 0 ? buckets : llvm::maxIntN(64)))
      .to(DType::I64);
}

static Values getSparseOutputs(const Cross &cross, Expr values) {
  return SparseTensor{
      {cross.elements.rows, cross.elements.places}, values, cross.shape}
      .getOutputs();
}

static Outputs lowerSparseCross(Node &node) {
  Features features = XLAC_TRY(
      readSparseAndDense(node, node.getInputs("inputs"), "N", "sparse_types"));
  Cross crossed = XLAC_TRY(cross(node, features));
  return getSparseOutputs(
      crossed, XLAC_TRY(combine(node, features, crossed, "out_type")));
}

static Outputs lowerRaggedCross(Node &node) {
  Features features = XLAC_TRY(readInOrder(node));
  Cross crossed = XLAC_TRY(cross(node, features));
  Expr values = XLAC_TRY(combine(node, features, crossed, "out_values_type"));
  return Values{
      values, crossed.elements.splits.to(node.getType("out_row_splits_type"))};
}

void legalize::registerCrossOps(OpRegistry &ops) {
  StringRef hashing = "hashed_output: bool, num_buckets: int, hash_key: int";
  ops.addSized("SparseCross", "inputs: {i64 string}...",
               "N: int, sparse_types: types, dense_types: types, " + hashing +
                   ", out_type: {i64 string}, internal_type: {i64 string}",
               lowerSparseCross);
  ops.addSized("RaggedCross", "inputs: {index string}...",
               "Nsparse: int, input_order: string, ragged_values_types: types, "
               "ragged_splits_types: types, sparse_values_types: types, "
               "dense_types: types, " +
                   hashing +
                   ", out_values_type: {i64 string}, "
                   "out_row_splits_type: {index}",
               lowerRaggedCross);
}
