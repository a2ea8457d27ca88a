//===- Search.cpp - Searches and selections by value ----------------------===//

#include "Builders/Indexing.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

#include <map>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// For each of `values`, how many leading entries along the last dimension of
/// `sorted` come before it. A binary search finds one bit of that in each step.
static Expr countPreceding(Value sorted, Expr values, bool countsEqual) {
  Node &node = values.getNode();
  int64_t axis = getRank(sorted) - 1, size = getShape(sorted).back();
  DType type = llvm::isInt<31>(size) ? DType::I32 : DType::I64;
  Expr count(node, node.splat(type, getShape(values), 0));
  for (uint64_t step = llvm::bit_floor<uint64_t>(size); step > 0; step /= 2) {
    Expr more = count + step;
    Expr last(node, node.gather(sorted, more - 1, axis, axis));
    Expr precedes =
        countsEqual ? (values < last).apply(UnaryKind::Not) : last < values;
    count = select((more <= size) & precedes, more, count);
  }
  return count;
}

static Outputs buildBound(Node &node, bool countsEqual) {
  Expr sorted(node, node.getInput(0)), values(node, node.getInput(1));
  if (getShape(sorted)[0] != getShape(values)[0])
    return node.refuse("needs equally many rows in {0} and {1}", sorted,
                       values);
  return countPreceding(sorted, values, countsEqual)
      .to(node.getType("out_type"));
}

static Outputs lowerBucketize(Node &node) {
  SmallVector<float> boundaries;
  for (Attribute boundary : cast<ArrayAttr>(node.getAttr("boundaries")))
    boundaries.push_back(cast<FloatAttr>(boundary).getValueAsDouble());
  if (!llvm::is_sorted(boundaries))
    return node.refuse("needs its boundaries in ascending order");
  Expr input(node, node.getInput(0));
  DType type = input.getDType() == DType::F64 ? DType::F64 : DType::F32;
  Value sorted = node.constant(
      Tensor::copyOf<float>(DType::F32, std::ssize(boundaries), boundaries));
  return countPreceding(node.convert(sorted, type), input.to(type), true);
}

//===----------------------------------------------------------------------===//
// Ops whose operands' values decide the size of the result
//===----------------------------------------------------------------------===//

/// An integer for each element of a constant, equal where the elements are
/// equal. NaN, which equals nothing, has none.
static FailureOr<SmallVector<std::optional<int64_t>>> getKeys(Expr x) {
  Node &node = x.getNode();
  bool hasNan = isFloat(x.getDType());
  Value bits = hasNan
                   ? node.bitcast(select(x == 0, x.splat(0), x).to(DType::F64),
                                  DType::I64)
                   : x;
  std::optional<Shape> keys = node.tryEvaluateInts(bits),
                       isAbsent = node.tryEvaluateInts(isNan(x));
  if (!keys || !isAbsent)
    return refuseDataDependentShape(node, {x});
  SmallVector<std::optional<int64_t>> result;
  for (auto [key, absent] : llvm::zip_equal(*keys, *isAbsent))
    result.push_back(absent ? std::nullopt : std::optional(key));
  return result;
}

static Value takeRows(Node &node, Value input, ArrayRef<int64_t> rows) {
  return node.gather(input, node.integers(DType::I64, rows), 0);
}

static Outputs lowerWhere(Node &node) {
  Value input = node.getInput(0);
  std::optional<Shape> flags =
      node.tryEvaluateInts(node.convert(input, DType::Bool));
  if (!flags)
    return refuseDataDependentShape(node, input);
  Shape coordinates, strides = computeStrides(getShape(input));
  for (auto [position, isSet] : llvm::enumerate(*flags))
    if (isSet)
      llvm::append_range(coordinates, delinearize(position, strides));
  return node.reshape(node.integers(DType::I64, coordinates),
                      {llvm::count(*flags, 1), getRank(input)});
}

static Outputs lowerUnique(Node &node) {
  Expr x(node, node.getInput(0));
  auto keys = XLAC_TRY(getKeys(x));
  std::map<int64_t, int64_t> groupOfKey;
  Shape firsts, groups, counts;
  for (auto [position, key] : llvm::enumerate(keys)) {
    int64_t group = std::ssize(firsts);
    if (key)
      group = groupOfKey.try_emplace(*key, group).first->second;
    if (group == std::ssize(firsts)) {
      firsts.push_back(position);
      counts.push_back(0);
    }
    groups.push_back(group);
    ++counts[group];
  }
  DType type = node.getType("out_idx");
  return Values{takeRows(node, x, firsts), node.integers(type, groups),
                node.integers(type, counts)};
}

static Outputs lowerListDiff(Node &node) {
  Expr x(node, node.getInput(0));
  auto keys = XLAC_TRY(getKeys(x));
  auto removed = XLAC_TRY(getKeys({node, node.getInput(1)}));
  llvm::sort(removed);
  Shape kept;
  for (auto [position, key] : llvm::enumerate(keys))
    if (!key || !llvm::binary_search(removed, key))
      kept.push_back(position);
  return Values{takeRows(node, x, kept),
                node.integers(node.getType("out_idx"), kept)};
}

static Outputs lowerDynamicPartition(Node &node) {
  Value data = node.getInput(0), partitions = node.getInput(1);
  if (getShape(data).take_front(getRank(partitions)) != getShape(partitions))
    return node.refuse(
        "needs the shape of its partitions {0} to begin that of its data {1}",
        partitions, data);
  int64_t count = XLAC_TRY(getPartCount(node, "num_partitions", 1));
  std::optional<Shape> targets = node.tryEvaluateInts(partitions);
  if (!targets)
    return refuseDataDependentShape(node, partitions);
  std::vector<Shape> rows(count);
  for (auto [row, target] : llvm::enumerate(*targets)) {
    if (target < 0 || target >= count)
      return node.refuse("has the partition {0}, but needs one in [0, {1})",
                         target, count);
    rows[target].push_back(row);
  }
  Shape shape = {getNumElements(partitions)};
  llvm::append_range(shape, getShape(data).drop_front(getRank(partitions)));
  data = node.reshape(data, shape);
  Values parts;
  for (const Shape &part : rows)
    parts.push_back(takeRows(node, data, part));
  return parts;
}

void legalize::registerSearchOps(OpRegistry &ops) {
  StringRef boundInputs = "sorted_inputs: T[2], values: T[2]";
  StringRef boundAttrs = "T: {real}, out_type: {index} = i32";
  ops.add("LowerBound", boundInputs, boundAttrs,
          [](Node &node) { return buildBound(node, false); });
  ops.add("UpperBound", boundInputs, boundAttrs,
          [](Node &node) { return buildBound(node, true); });
  ops.add("Bucketize", "input: T", "T: {index f32 f64}, boundaries: floats",
          lowerBucketize);

  StringRef setAttrs = "T: {real bool}, out_idx: {index} = i32";
  ops.add("Where", "input: T", "T: {any}", lowerWhere);
  ops.add("Unique UniqueWithCounts", "x: T[1]", setAttrs, lowerUnique);
  ops.add("ListDiff", "x: T[1], y: T[1]", setAttrs, lowerListDiff);
  ops.add("DynamicPartition", "data: T, partitions: {i32}",
          "T: {any}, num_partitions: int", lowerDynamicPartition);
}
