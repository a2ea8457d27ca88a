//===- XlaReduce.cpp - XLA's reductions by a function ---------------------===//

#include "XlaParts.h"

#include "Builders/Windows.h"
#include "Builders/Xla.h"
#include "ControlFlow/Regions.h"
#include "State/State.h"

#include "xlac/Reference/Evaluate.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Combines `x` with the scalar `initial`.
static Value combineWith(Node &node, Combiner combiner, Value initial,
                         Value x) {
  BinaryKind kind = combiner == Combiner::Sum       ? BinaryKind::Add
                    : combiner == Combiner::Product ? BinaryKind::Mul
                    : combiner == Combiner::Min     ? BinaryKind::Min
                                                    : BinaryKind::Max;
  return node.binary(kind, node.broadcastTo(initial, node.getDims(x)), x);
}

/// Applies a function of scalars to whole tensors, one pair from `lhs` and
/// `rhs` at each position.
static FailureOr<Values> applyReducer(Node &node, ArrayRef<Value> lhs,
                                      ArrayRef<Value> rhs) {
  Values arguments(lhs);
  llvm::append_range(arguments, rhs);
  Values results = XLAC_TRY(node.call(node.getAttr("reducer"), arguments));
  auto isAlike = [&](Value result, Value operand) {
    return isTensor(result) && getDType(result) == getDType(operand) &&
           node.getDims(result) == node.getDims(operand);
  };
  if (!std::ranges::equal(results, lhs, isAlike))
    return node.refuse("needs a 'reducer' that works element by element, and "
                       "keeps the types of its inputs");
  return results;
}

/// Combines neighbours until one element is left. XLA may use the initial
/// values any number of times, so they fill each row up to a power of two.
static Outputs reduceInPairs(Node &node, Values inputs, ArrayRef<Value> initial,
                             ArrayRef<int64_t> axes) {
  // A condition would be taken of the whole tensor, not of each element.
  if (holdsControlFlow(node, node.getAttr("reducer"), {"If", "Case", "While"}))
    return node.refuse("needs a 'reducer' without branches and loops; choose "
                       "with tf.where instead");
  Dims shape = node.getDims(inputs.front()), kept = shape.drop(axes);
  Size count = shape.pick(axes).getCount();
  int64_t length = llvm::PowerOf2Ceil(count.getBound() + 1);
  XLAC_TRY(node.checkShape(Dims(length).join(kept)));
  Shape order = joinAxes({axes, getOtherAxes(axes, std::ssize(shape))});
  Dims none(kept.size() + 1, 0);
  for (auto [input, value] : llvm::zip_equal(inputs, initial)) {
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
    inputs = XLAC_TRY(applyReducer(node, even, odd));
  }
  for (Value &input : inputs)
    input = node.reshape(input, kept);
  return inputs;
}

static Outputs buildReduce(Node &node, ArrayRef<Value> inputs,
                           ArrayRef<Value> initial) {
  XLAC_TRY(node.checkSameShape(inputs));
  Shape axes = node.getInts("dimensions_to_reduce");
  XLAC_TRY(
      checkAxes(node, "'dimensions_to_reduce'", axes, getRank(inputs.front())));
  llvm::sort(axes);
  if (inputs.size() == 1) {
    std::optional<Combiner> combiner = XLAC_TRY(
        findCombiner(node, node.getAttr("reducer"), getDType(inputs.front())));
    if (combiner && combiner != Combiner::Replace)
      return combineWith(node, *combiner, initial.front(),
                         node.reduce(*combiner, inputs.front(), axes));
  }
  return reduceInPairs(node, Values(inputs), initial, axes);
}

/// The inputs are some tensors, and then an initial value for each.
static Outputs lowerVariadicReduce(Node &node) {
  ArrayRef<Value> all = node.getInputs("inputs");
  ArrayRef<Value> inputs = all.take_front(all.size() / 2),
                  initial = all.drop_front(inputs.size());
  auto isStartOf = [](Value value, Value input) {
    return getRank(value) == 0 && getDType(value) == getDType(input);
  };
  if (inputs.empty() || !std::ranges::equal(initial, inputs, isStartOf))
    return node.refuse("needs some tensors, and then a scalar of the same type "
                       "for each");
  XLAC_TRY(node.checkStatedTypes("T", inputs));
  return buildReduce(node, inputs, initial);
}

/// Slides a window of one dimension along `axis`.
static Value reduceAlong(Node &node, Combiner combiner, Value input,
                         int64_t axis, const Window &window) {
  Dims shape = node.getDims(input);
  Size positions = window.positions.front();
  if (combiner != Combiner::Product && window.dilations.front() == 1 &&
      getDType(input) != DType::Bool) {
    Value rows =
        node.reshape(input, {shape.takeFront(axis).getCount(), shape[axis],
                             shape.dropFront(axis + 1).getCount()});
    return node.reshape(pool(node, combiner, rows, window),
                        shape.with(axis, positions));
  }
  Dims table = {positions, window.taps.front()};
  Expr places = getPositions(node, table, 0) * window.strides.front() +
                getPositions(node, table, 1) * window.dilations.front();
  return node.reduce(combiner, node.gather(input, places, axis), axis + 1);
}

/// A box is the product of its sides, so the axes are reduced one at a time.
static Outputs lowerReduceWindow(Node &node) {
  Value input = node.getInput("input"), initial = node.getInput("init_value");
  DType type = getDType(input);
  std::optional<Combiner> combiner =
      XLAC_TRY(findCombiner(node, node.getAttr("computation"), type));
  if (!combiner || combiner == Combiner::Replace)
    return node.refuse("needs a 'computation' that is a sum, a product, a "
                       "minimum or a maximum");
  int64_t rank = getRank(input);
  Shape taps = XLAC_TRY(getPositiveInts(node, "window_dimensions", rank));
  Shape strides = XLAC_TRY(getPositiveInts(node, "window_strides", rank));
  Shape dilations = XLAC_TRY(getPositiveInts(node, "window_dilations", rank));
  Shape gaps = XLAC_TRY(getPositiveInts(node, "base_dilations", rank));
  for (int64_t &gap : gaps)
    --gap;
  Margins margins = XLAC_TRY(getSignedMargins(node, rank));
  initial = node.widen(initial);
  Value identity =
      node.constant(getIdentityElement(*combiner, getDType(initial)));
  input = XLAC_TRY(padOrCut(node, node.widen(input), identity, margins, gaps));

  Dims shape = node.getDims(input);
  for (auto [axis, size] : llvm::enumerate(shape))
    size = countWindows(size, taps[axis], strides[axis], dilations[axis]);
  if (shape.getCount() == 0)
    return node.splat(type, shape, 0);
  for (int64_t axis : llvm::seq(rank)) {
    if (taps[axis] == 1 && strides[axis] == 1)
      continue;
    Window window = Window::plain(taps[axis], shape[axis]);
    window.strides = {strides[axis]};
    window.dilations = {dilations[axis]};
    input = reduceAlong(node, *combiner, input, axis, window);
  }
  return node.convert(combineWith(node, *combiner, initial, input), type);
}

void legalize::registerXlaReduceOps(OpRegistry &ops) {
  StringRef attrs = ", dimensions_to_reduce: ints, reducer: function";
  ops.addSized("XlaReduce", "input: T, init_value: T[0]", "T: {any}" + attrs,
               [](Node &node) {
                 return buildReduce(node, node.getInput(0), node.getInput(1));
               });
  ops.addSized("XlaVariadicReduceV2", "inputs: {any}...", "T?: types" + attrs,
               lowerVariadicReduce);
  ops.addSized(
      "XlaReduceWindow",
      "input: T, init_value: T[0], const window_dimensions: Tindices[1], "
      "const window_strides: Tindices[1], const base_dilations: Tindices[1], "
      "const window_dilations: Tindices[1], sizes padding: Tindices[2]",
      "T: {real bool}, Tindices: {index}, computation: function",
      lowerReduceWindow);
}
