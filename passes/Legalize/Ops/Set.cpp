//===- Set.cpp - Sets -----------------------------------------------------===//
//
// The last dimension of a tensor holds sets. The members of all sets are sorted
// together, by their set and then their value, which makes neighbours of those
// that are equal.
//
//===----------------------------------------------------------------------===//

#include "Builders/SparseTensor.h"
#include "Builders/Text.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// The operand that starts at the input `first`. Its last size is a bound for
/// the size of a set.
static FailureOr<SparseTensor> readSets(Node &node, size_t first,
                                        bool isSparse) {
  if (!isSparse)
    return SparseTensor::fromDense({node, node.getInput(first)});
  SparseTensor sets = XLAC_TRY(SparseTensor::read(node, first));
  if (sets.getRank() < 2)
    return node.refuse("needs a rank of 2 or more, but has the shape {0}",
                       sets.shape);
  sets.checkIndices();
  if (node.getBool("validate_indices")) {
    sets.checkOrder();
    sets.shape.back() = minimum(sets.shape.back(), sets.getCount());
  } else {
    sets.shape.back() = sets.getCount();
  }
  return sets;
}

namespace {
/// The members of sets, in order.
struct Members {
  /// Where each was before.
  Expr order;
  /// The row-major position of its set.
  Expr sets;
  /// Whether no member before it in its set is equal to it.
  Expr isFirst;
};
} // namespace

static FailureOr<Members> sortMembers(const SparseTensor &tensor) {
  Node &node = tensor.values.getNode();
  Size count = tensor.getCount();
  Expr sets = ravel(node, ArrayRef(tensor.indices).drop_back(),
                    tensor.shape.dropBack(), count);
  Expr keys = tensor.values;
  keys = (isString(keys.getDType()) ? rankStrings(keys) : keys).to(DType::I64);
  Expr order = XLAC_TRY(findOrder(node, {sets, keys}, count));
  sets = take(sets, order);
  return Members{order, sets,
                 findChanges(node, {sets, take(keys, order)}, count)};
}

static Outputs buildOperation(Node &node, bool isSparseA, bool isSparseB) {
  SparseTensor a = XLAC_TRY(readSets(node, 0, isSparseA));
  SparseTensor b = XLAC_TRY(readSets(node, isSparseA ? 3 : 1, isSparseB));
  if (!node.requireEqual(a.shape.dropBack(), b.shape.dropBack()))
    return node.refuse("needs sets in one shape, but has {0} and {1}",
                       a.shape.dropBack(), b.shape.dropBack());
  std::string operation = node.getString("set_operation").lower();
  if (operation == "b-a")
    std::swap(a, b);

  // Among equal members, those of `b` come first.
  SparseTensor both = SparseTensor::chain({b, a});
  auto [order, sets, isKept] = XLAC_TRY(sortMembers(both));
  Expr isOfA = order >= order.splatSize(b.getCount());
  Size most = a.shape.back();
  if (operation == "union")
    most += b.shape.back();
  else if (operation == "intersection")
    isKept = isOfA & findChanges(isOfA) & isKept.apply(UnaryKind::Not);
  else if (operation == "a-b" || operation == "b-a")
    isKept = isOfA & isKept;
  else
    return node.refuse("does not support set_operation = \"{0}\"; it takes "
                       "a-b, b-a, intersection, union",
                       operation);

  Expr kept = XLAC_TRY(findPositions(isKept));
  SparseTensor result = both.pick(take(order, kept));
  result.indices.back() = findPlaces(take(sets, kept));
  result.shape.back() = findLongest(result.indices.back() + 1, most);
  return result.getOutputs();
}

static Outputs lowerSetSize(Node &node) {
  SparseTensor tensor = XLAC_TRY(readSets(node, 0, /*isSparse=*/true));
  Dims shape = tensor.shape.dropBack();
  XLAC_TRY(node.checkShape(shape));
  Members members = XLAC_TRY(sortMembers(tensor));
  return scatterRows(node, Combiner::Sum, node.splat(DType::I32, shape, 0),
                     std::ssize(shape), members.sets,
                     members.isFirst.to(DType::I32));
}

void legalize::registerSetOps(OpRegistry &ops) {
  StringRef attrs = "T: {signed u8 u16 string}, validate_indices: bool = true";
  auto describe = [](const std::string &name, bool isSparse) {
    return isSparse ? name + "_indices: {i64}[2], " + name + "_values: T[1], " +
                          name + "_shape: {i64}[1]"
                    : name + ": T[2+]";
  };
  auto add = [&](StringRef name, bool isSparseA, bool isSparseB) {
    ops.addSized(
        name, describe("set1", isSparseA) + ", " + describe("set2", isSparseB),
        attrs + ", set_operation: string",
        [=](Node &node) { return buildOperation(node, isSparseA, isSparseB); });
  };
  add("DenseToDenseSetOperation", false, false);
  add("DenseToSparseSetOperation", false, true);
  add("SparseToSparseSetOperation", true, true);
  ops.addSized("SetSize", describe("set", true), attrs, lowerSetSize);
}
