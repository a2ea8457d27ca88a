//===- Sort.cpp - StableHLO's sorts ---------------------------------------===//

#include "Registrar.h"

#include "Builders/ScalarFunction.h"
#include "Builders/Xla.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// A value of a comparator that orders two elements.
struct Key {
  /// What the comparator makes of its first element.
  Value value;
  /// The same as a formula, which holds for either element.
  std::string formula;
  bool isRising;
};

/// Recognises a comparator that goes by some keys, one after another.
class KeyFinder {
public:
  explicit KeyFinder(const ScalarFunction &comparator)
      : comparator(comparator) {}

  /// The most significant first. None if it is another function.
  SmallVector<Key> findKeys() const;

private:
  std::string describe(Value value, unsigned side) const;
  std::optional<Key> matchComparison(Value test, bool wantsEqual) const;

  const ScalarFunction &comparator;
};
} // namespace

/// The arguments alternate between the two elements. Empty unless `value`
/// depends on no element but that of `side`.
std::string KeyFinder::describe(Value value, unsigned side) const {
  return describeFormula(value, [&](Value leaf) -> std::string {
    std::optional<unsigned> number = comparator.findArgument(leaf);
    return number && *number % 2 == side ? "x" + std::to_string(*number / 2)
                                         : "";
  });
}

std::optional<Key> KeyFinder::matchComparison(Value test,
                                              bool wantsEqual) const {
  auto op = test.getDefiningOp<core::CompareOp>();
  if (!op)
    return std::nullopt;
  Predicate predicate = op.getPredicate();
  if (wantsEqual ? predicate != Predicate::Eq
                 : predicate != Predicate::Lt && predicate != Predicate::Gt)
    return std::nullopt;
  for (unsigned side : {0, 1}) {
    std::string formula = describe(op->getOperand(side), 0);
    if (!formula.empty() && formula == describe(op->getOperand(1 - side), 1))
      return Key{op->getOperand(side), formula,
                 (predicate == Predicate::Lt) == (side == 0)};
  }
  return std::nullopt;
}

/// Each key but the last has the form `less or (equal and the rest)`.
SmallVector<Key> KeyFinder::findKeys() const {
  auto match = [](Value value, BinaryKind kind) {
    auto op = value.getDefiningOp<core::BinaryOp>();
    return op && op.getKind() == kind ? op : nullptr;
  };
  SmallVector<Key> keys;
  Value rest = comparator.getResults().front();
  while (core::BinaryOp either = match(rest, BinaryKind::Or)) {
    core::BinaryOp both = match(either.getRhs(), BinaryKind::And);
    std::optional<Key> key = matchComparison(either.getLhs(), false);
    std::optional<Key> tie =
        both ? matchComparison(both.getLhs(), true) : std::nullopt;
    if (!key || !tie || key->formula != tie->formula)
      return {};
    keys.push_back(*key);
    rest = both.getRhs();
  }
  std::optional<Key> last = matchComparison(rest, false);
  if (!last)
    return {};
  keys.push_back(*last);
  return keys;
}

/// Keys in whose order, greatest first, core.sort gives that of `tensors` under
/// the comparator in the attribute `name`.
static FailureOr<Values> computeKeys(Node &node, StringRef name,
                                     ArrayRef<Value> tensors,
                                     ArrayRef<Value> captures) {
  Values arguments;
  SmallVector<DType> types;
  for (Value tensor : tensors) {
    arguments.append(2, tensor);
    types.append(2, getDType(tensor));
  }
  ScalarFunction comparator =
      XLAC_TRY(ScalarFunction::trace(node, name, types, captures));
  XLAC_TRY(comparator.checkResults(DType::Bool));
  SmallVector<Key> keys = KeyFinder(comparator).findKeys();
  if (keys.empty())
    return node.refuse("needs its '{0}' to compare keys with < or >, one key "
                       "after another",
                       name);
  Values values = XLAC_TRY(comparator.apply(
      arguments, llvm::map_to_vector(keys, std::mem_fn(&Key::value))));
  for (auto [value, key] : llvm::zip_equal(values, keys)) {
    DType type = getDType(value);
    if (key.isRising)
      value =
          node.unary(isFloat(type) ? UnaryKind::Neg : UnaryKind::Not, value);
    if (type == DType::Bool)
      value = node.convert(value, DType::U8);
  }
  return values;
}

/// The positions of the first `count` elements of each row. The sort is stable,
/// so it takes the least significant key first.
static FailureOr<Value> findOrder(Node &node, ArrayRef<Value> keys,
                                  Size count) {
  int64_t last = getRank(keys.front()) - 1;
  Size length = node.getDim(keys.front(), last);
  if (!llvm::isInt<32>(length.getBound()))
    return node.refuse("has rows too long for i32 positions in {0}",
                       keys.front());
  if (!node.requireBetween(0, count, length,
                           "k is not in [0, the row's length]"))
    return node.refuse("cannot take {0} elements from each row of {1}", count,
                       keys.front());
  XLAC_TRY(node.checkShape(count));
  Value order;
  for (size_t index : llvm::reverse(llvm::seq(keys.size()))) {
    Value key = keys[index];
    if (order)
      key = gatherChecked(node, key, {node, order}, last, last);
    Expr next(node, node.sort(key, index == 0 ? count : length));
    order = order ? gatherChecked(node, order, next, last, last) : next;
  }
  return order;
}

/// Sorts `tensors` along the axis in the attribute `axisName`, and keeps the
/// first `count` elements, or else all.
static Outputs buildSort(Node &node, StringRef comparator, StringRef axisName,
                         Values tensors, ArrayRef<Value> captures,
                         std::optional<Size> count) {
  if (tensors.empty())
    return node.refuse("has nothing to sort");
  XLAC_TRY(node.checkSameShape(tensors));
  int64_t rank = getRank(tensors.front()), last = rank - 1;
  int64_t axis = XLAC_TRY(node.resolveAxis(node.getInt(axisName), rank));
  Shape toLast = joinAxes({getOtherAxes(axis, rank), axis});
  for (Value &tensor : tensors)
    tensor = node.transpose(tensor, toLast);
  Values keys = XLAC_TRY(computeKeys(node, comparator, tensors, captures));
  Expr order(node,
             XLAC_TRY(findOrder(node, keys,
                                count.value_or(node.getDim(keys[0], last)))));
  for (Value &tensor : tensors)
    tensor = node.transpose(gatherChecked(node, tensor, order, last, last),
                            invertPermutationVector(toLast));
  return tensors;
}

static Outputs lowerSort(Node &node) {
  auto [operands, captures] = XLAC_TRY(RegionInputs::get(node));
  return buildSort(node, "comparator", "dimension", Values(operands), captures,
                   std::nullopt);
}

/// The exact answer is the best approximation. Without `aggregate_to_topk` the
/// result has room for more candidates than k.
static Outputs lowerApproximateTopK(Node &node) {
  ArrayRef<Value> inputs = node.getInputs("inputs");
  Shape stated = XLAC_TRY(getStatedShape(node));
  int64_t axis = XLAC_TRY(
      node.resolveAxis(node.getInt("reduction_dim"), std::ssize(stated)));
  // The second half of the inputs is initial values, which no result needs.
  return buildSort(node, "body", "reduction_dim",
                   Values(inputs.take_front(inputs.size() / 2)), {},
                   stated[axis] >= 0 ? Size(stated[axis])
                                     : node.getSize("top_k"));
}

static Outputs lowerTopK(Node &node) {
  Expr input(node, node.getInput(0));
  int64_t last = getRank(input) - 1;
  Value key = toTotalOrder(input);
  if (getDType(key) == DType::Bool)
    key = node.convert(key, DType::U8);
  if (node.has("largest") && !node.getBool("largest"))
    key = node.unary(UnaryKind::Not, key);
  Expr order(node, XLAC_TRY(findOrder(node, key, node.getSize("k"))));
  return Values{gatherChecked(node, input, order, last, last), order};
}

void legalize::registerHloSortOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  ops.add("sort", "inputs: {any}...", "comparator: function, dimension: int",
          lowerSort);
  ops.add("chlo.top_k @mhlo.topk", "operand: {real bool}[1+]",
          "k: int, largest?: bool, is_stable?: bool", lowerTopK);
  ops.add("@stablehlo.dynamic_top_k",
          "operand: {real bool}[1+], sizes k: {int}[0]", "", lowerTopK);

  StringRef attrs = "body: function, reduction_dim: int, "
                    "aggregate_to_topk?: bool, is_fallback?: bool, "
                    "reduction_input_size_override?: int";
  ops.add("@ApproxTopK", "inputs: {any}...", attrs + ", top_k: int",
          lowerApproximateTopK);
  ops.add("@stablehlo.dynamic_approx_top_k",
          "inputs: {any}..., sizes top_k: {int}[0]", attrs,
          lowerApproximateTopK);
}
