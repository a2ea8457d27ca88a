//===- GeneralReductions.cpp - XLA's reductions by a function -------------===//

#include "GeneralReductions.h"

#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

BinaryKind legalize::toBinaryKind(Combiner combiner) {
  return combiner == Combiner::Sum       ? BinaryKind::Add
         : combiner == Combiner::Product ? BinaryKind::Mul
         : combiner == Combiner::Min     ? BinaryKind::Min
                                         : BinaryKind::Max;
}

FailureOr<Reduction> Reduction::get(Node &node, StringRef name,
                                    ArrayRef<Value> inputs,
                                    ArrayRef<Value> initial,
                                    ArrayRef<Value> captures) {
  auto isStartOf = [](Value value, Value input) {
    return getRank(value) == 0 && getDType(value) == getDType(input);
  };
  if (inputs.empty() || !std::ranges::equal(initial, inputs, isStartOf))
    return node.refuse("needs some tensors, and then a scalar of the same type "
                       "for each");
  XLAC_TRY(node.checkSameShape(inputs));
  SmallVector<DType> types;
  for (Value input : llvm::concat<const Value>(inputs, inputs))
    types.push_back(getDType(input));
  ScalarFunction function =
      XLAC_TRY(ScalarFunction::trace(node, name, types, captures));
  XLAC_TRY(function.checkResults(ArrayRef(types).take_front(inputs.size())));
  std::optional<Combiner> combiner = function.findCombiner();
  if (combiner == Combiner::Replace)
    combiner.reset();
  return Reduction{node, Values(inputs), Values(initial), function, combiner};
}

FailureOr<Values> Reduction::combine(ArrayRef<Value> lhs,
                                     ArrayRef<Value> rhs) const {
  Values arguments(lhs);
  llvm::append_range(arguments, rhs);
  return function.apply(arguments);
}

static bool isIdentity(Node &node, Value scalar, Combiner combiner) {
  std::optional<Tensor> known = node.getLegalizer().evaluate(scalar);
  return known && known->getBytes() ==
                      getIdentityElement(combiner, getDType(scalar)).getBytes();
}

Value Reduction::addInitial(Value result) const {
  if (isIdentity(node, initial.front(), *combiner))
    return result;
  Value first = node.convert(initial.front(), getDType(result));
  return node.binary(toBinaryKind(*combiner),
                     node.broadcastTo(first, node.getDims(result)), result);
}

//===----------------------------------------------------------------------===//
// The position of an extreme
//===----------------------------------------------------------------------===//

/// JAX's function takes a value and its position, and then another pair. The
/// first NaN wins, or else the first of the best values.
static std::optional<Combiner> findArgCombiner(const ScalarFunction &function) {
  std::string formula = function.describe();
  for (auto [test, combiner] :
       {std::pair("gt", Combiner::ArgMax), std::pair("lt", Combiner::ArgMin)})
    if (formula == llvm::formatv("select(or({0}(a,c),ne(a,a)),a,c) "
                                 "select(or(or({0}(a,c),ne(a,a)),"
                                 "and(eq(a,c),lt(b,d))),b,d)",
                                 test)
                       .str())
      return combiner;
  return std::nullopt;
}

/// Whether each element of `tensor` is its own position along `axis`.
static bool isPositionAlong(Value tensor, int64_t axis) {
  while (auto broadcast = tensor.getDefiningOp<core::BroadcastOp>()) {
    const int64_t *source = llvm::find(broadcast.getDims(), axis);
    if (source == broadcast.getDims().end())
      return false;
    int64_t length = getShape(tensor)[axis];
    tensor = broadcast.getInput();
    axis = source - broadcast.getDims().begin();
    if (getShape(tensor)[axis] != length)
      return false;
  }
  auto iota = tensor.getDefiningOp<core::IotaOp>();
  return iota && iota.getAxis() == axis;
}

/// Integers in the order of `x`, with one zero. To the core op NaN is the worst
/// value, so here it gets the best of them.
static Expr rankNanBest(Expr x, Combiner combiner) {
  if (!isFloat(x.getDType()))
    return x;
  Expr bits = getBits(x);
  Expr most = bits.splatSize(llvm::maxIntN(8 * getByteWidth(x.getDType())));
  Expr magnitude = getMagnitudeBits(x);
  return select(isNan(x), combiner == Combiner::ArgMax ? most : -most,
                select(bits < 0, -magnitude, magnitude));
}

/// Nothing unless `reduction` is an argmax or an argmin.
static std::optional<Values> findExtreme(const Reduction &reduction,
                                         ArrayRef<int64_t> axes) {
  Node &node = reduction.node;
  if (reduction.inputs.size() != 2 || axes.size() != 1)
    return std::nullopt;
  std::optional<Combiner> combiner = findArgCombiner(reduction.function);
  Expr values(node, reduction.inputs[0]), positions(node, reduction.inputs[1]);
  Combiner plain = combiner == Combiner::ArgMax ? Combiner::Max : Combiner::Min;
  DType type = positions.getDType();
  if (!combiner || !isPositionAlong(positions, axes[0]) ||
      (type != DType::I32 && type != DType::I64) ||
      getShape(values)[axes[0]] == 0 ||
      !isIdentity(node, reduction.initial[0], plain) ||
      !isIdentity(node, reduction.initial[1], Combiner::Sum))
    return std::nullopt;
  return Values{
      node.reduce(plain, values, axes),
      node.argReduce(*combiner, rankNanBest(values, *combiner), axes[0], type)};
}

//===----------------------------------------------------------------------===//
// Any function
//===----------------------------------------------------------------------===//

/// Combines neighbours until one element is left. XLA may use the initial
/// values any number of times, so they fill each row up to a power of two.
static FailureOr<Values> reduceInPairs(const Reduction &reduction,
                                       ArrayRef<int64_t> axes) {
  Node &node = reduction.node;
  Values inputs = reduction.inputs;
  Dims shape = node.getDims(inputs.front()), kept = shape.drop(axes);
  Size count = shape.pick(axes).getCount();
  int64_t length = llvm::PowerOf2Ceil(count.getBound() + 1);
  XLAC_TRY(node.checkShape(Dims(length).join(kept)));
  Shape order = joinAxes({axes, getOtherAxes(axes, std::ssize(shape))});
  Dims none(kept.size() + 1, 0);
  for (auto [input, value] : llvm::zip_equal(inputs, reduction.initial)) {
    input = node.reshape(node.transpose(input, order), Dims(count).join(kept));
    input = node.pad(input, value, none, none.with(0, length - count));
  }
  Shape strides(none.size(), 1);
  strides.front() = 2;
  for (length /= 2; length > 0; length /= 2) {
    auto takeEveryOther = [&](int64_t first) {
      return llvm::map_to_vector(inputs, [&](Value input) {
        return node.slice(input, none.with(0, first), Dims(length).join(kept),
                          strides);
      });
    };
    Values even = takeEveryOther(0), odd = takeEveryOther(1);
    inputs = XLAC_TRY(reduction.combine(even, odd));
  }
  for (Value &input : inputs)
    input = node.reshape(input, kept);
  return inputs;
}

FailureOr<Values> Reduction::reduce(Shape axes) const {
  XLAC_TRY(checkAxes(node, "the dimensions to reduce", axes,
                     getRank(inputs.front())));
  llvm::sort(axes);
  if (combiner)
    return Values{addInitial(node.reduce(*combiner, inputs.front(), axes))};
  if (std::optional<Values> extreme = findExtreme(*this, axes))
    return *extreme;
  return reduceInPairs(*this, axes);
}
