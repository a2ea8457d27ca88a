//===- Gradient.cpp - Gradients of element-wise and shape ops -------------===//

#include "Gradient.h"

#include "Builders/Broadcasting.h"
#include "Builders/Elementary.h"
#include "Builders/Positions.h"
#include "Builders/Spatial.h"
#include "State/State.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// A formula of two inputs of one shape, in their compute type.
static Lowering formula(Expr (*function)(Expr, Expr)) {
  return [function](Node &node) -> Outputs {
    Expr first(node, node.getInput(0)), second(node, node.getInput(1));
    XLAC_TRY(node.checkSameShape({first, second}));
    first = first.widen();
    return function(first, second.widen()).to(second.getDType());
  };
}

static Expr buildLeakyReluGrad(Expr dy, Expr x) {
  return select(x > 0, dy, dy * x.getNode().getFloat("alpha"));
}

static Expr buildSeluGrad(Expr dy, Expr y) {
  return dy * select(y < 0, y + seluScale * seluAlpha, y.splat(seluScale));
}

static Expr buildSoftsignGrad(Expr dy, Expr x) {
  Expr divisor = abs(x) + 1;
  return dy / (divisor * divisor);
}

static Outputs lowerBiasAddGrad(Node &node) {
  Value dy = node.getInput(0);
  int64_t axis = isChannelsFirst(node) ? 1 : getRank(dy) - 1;
  Shape others = core::inferReduceShape(getSequence(getRank(dy)), axis);
  return node.convert(node.reduce(Combiner::Sum, node.widen(dy), others),
                      getDType(dy));
}

/// 1 if the two differ, and else 0.
static Size countDifference(Size lhs, Size rhs) {
  return minimum(maximum(lhs - rhs, rhs - lhs), 1);
}

/// The dimensions to sum over for each operand: all of size 1, unless nothing
/// is broadcast.
static Outputs lowerBroadcastGradientArgs(Node &node) {
  Dims joint = XLAC_TRY(broadcastShapeInputs(node));
  Dims lhs = node.getSizes("s0"), rhs = node.getSizes("s1");
  Size differ = lhs.size() != rhs.size();
  for (auto [left, right] : llvm::zip(lhs, rhs))
    differ = maximum(differ, countDifference(left, right));

  Values results;
  for (const Dims &given : {lhs, rhs}) {
    Dims shape = Dims(joint.size() - given.size(), 1).join(given), isSummed;
    for (Size size : shape)
      isSummed.push_back(minimum(differ, 1 - countDifference(size, 1)));
    Expr axes = XLAC_TRY(
        findPositions(Expr(node, node.integers(DType::I64, isSummed)) != 0));
    results.push_back(foldIndices(axes.to(getDType(node.getInput(0)))));
    if (!isSummed.isFixed())
      node.getState().broadcasts[results.back()] = {shape, joint};
  }
  return results;
}

/// Undoes the broadcast that the axes stand for, and keeps the dimensions. An
/// axis that is listed only while it has one element needs no sum at all.
static Outputs lowerSumOfBroadcast(Node &node) {
  Expr sum(node, node.getInput(0));
  auto [from, to] = node.getState().broadcasts.at(node.getInput(1));
  if (!node.requireEqual(sum.getDims().takeFront(to.size()), to))
    return node.refuse("sums over the axes of a broadcast to {0}, but has {1}",
                       to, sum);
  from = node.resolve(from);
  auto sumOver = [&](ArrayRef<int64_t> axes) {
    Dims shape = sum.getDims();
    for (int64_t axis : axes)
      shape[axis] = 1;
    return Expr(node,
                node.reshape(node.reduce(Combiner::Sum, sum, axes), shape));
  };
  Shape always;
  for (auto [axis, size] : llvm::enumerate(from))
    if (size == 1)
      always.push_back(axis);
  sum = sumOver(always);

  for (auto [axis, size] : llvm::enumerate(from)) {
    if (size == node.getDim(sum, axis))
      continue;
    Dims shape = sum.getDims().with(axis, size);
    Expr total(node, node.broadcastTo(sumOver(axis), shape));
    Value isSingle = Expr(node, node.materialize(size)) == 1;
    Value condition = node.broadcastTo(isSingle, shape);
    sum = {node, node.select(condition, total, node.resize(sum, shape))};
  }
  return sum;
}

/// Whether nothing shows if the result of the Sum `op` keeps its dimensions.
static bool mayKeepDimensions(graph::NodeOp op) {
  auto keeps = op.getAttrs().getAs<BoolAttr>("keep_dims");
  return (keeps && keeps.getValue()) ||
         llvm::all_of(op.getOutputs().getUses(), [](OpOperand &use) {
           auto user = dyn_cast<graph::NodeOp>(use.getOwner());
           return user && user.getOp() == "Reshape" &&
                  use.getOperandNumber() == 0;
         });
}

const OpDefinition *legalize::findGradientOverload(const State &state,
                                                   graph::NodeOp op,
                                                   ArrayRef<Value> inputs) {
  if (inputs.size() != 2 || !state.broadcasts.contains(inputs[1]) ||
      op.getOp() != "Sum" || !mayKeepDimensions(op))
    return nullptr;
  static const OpDefinition sum = [] {
    StringRef inputs = "input: T, reduction_indices: Tidx[1]",
              attrs = "T: {number}, Tidx: {index}, keep_dims?: bool";
    Signature signature = Signature::parse(inputs, attrs);
    signature.takesSizes = true;
    return OpDefinition{"",    "Sum",     inputs,
                        attrs, signature, lowerSumOfBroadcast};
  }();
  return &sum;
}

static Outputs lowerConcatOffset(Node &node) {
  ArrayRef<Value> shapes = node.getInputs("shape");
  XLAC_TRY(node.checkSameShape(shapes));
  Expr first(node, shapes.front()), offset = first.splat(0);
  int64_t axis = XLAC_TRY(
      node.resolveAxis(node.getInt("concat_dim"), getNumElements(first)));
  Expr isAxis = getPositions(node, getShape(first), 0) == axis;
  Values offsets;
  for (Value value : shapes) {
    Expr shape(node, value);
    node.checkAtRunTime(isAxis | (shape == first),
                        "the shapes differ in another dimension");
    offsets.push_back(offset);
    offset = select(isAxis, offset + shape, offset);
  }
  return offsets;
}

/// Folds each margin back onto the elements that it mirrors.
static Outputs lowerMirrorPadGrad(Node &node) {
  Value result = node.getInput(0), zero = node.splat(getDType(result), {}, 0);
  int64_t rank = getRank(result);
  Margins margins = XLAC_TRY(getMargins(node, "paddings", rank));
  int64_t skipped = node.getString("mode") == "REFLECT" ? 1 : 0;
  Dims shape = node.getDims(result), none(rank, 0);
  for (auto [axis, padded, low, high] :
       llvm::enumerate(shape, margins.low, margins.high)) {
    if (low + high == 0)
      continue;
    Size size = padded - low - high;
    // Margins of zero are no reason to refuse an axis that is empty.
    if (!node.requireAtMost(maximum(low, high) + minimum(low + high, skipped),
                            size))
      return node.refuse("cannot fold {0} and {1} elements of dimension {2} of "
                         "{3}",
                         low, high, axis, node.getInput(0));
    size = node.resolve(size).assume({0, padded.getBound()});
    low = low.assume({0, size.getBound()});
    high = high.assume({0, size.getBound()});
    Value sum = node.sliceAxis(result, axis, low, size);
    auto fold = [&](Size start, Size count, Size target) {
      Value margin =
          reverseAxes(node, node.sliceAxis(result, axis, start, count), axis);
      Value placed = node.pad(margin, zero, none.with(axis, target),
                              none.with(axis, size - target - count));
      sum = node.add(sum, node.resize(placed, node.getDims(sum)));
    };
    fold(0, low, skipped);
    fold(low + size, high, size - skipped - high);
    result = sum;
  }
  return result;
}

void legalize::registerGradientOps(OpRegistry &ops) {
  auto addOfResult = [&](StringRef names, Expr (*function)(Expr, Expr)) {
    ops.addSized(names, "y: T, dy: T", "T: {float complex}", formula(function));
  };
  addOfResult("ReciprocalGrad InvGrad",
              [](Expr y, Expr dy) { return -dy * conj(y * y); });
  addOfResult("SqrtGrad", [](Expr y, Expr dy) { return 0.5 * dy / conj(y); });
  addOfResult("RsqrtGrad", [](Expr y, Expr dy) {
    return -0.5 * dy * conj(y) * conj(y * y);
  });
  // For these two, the graph has already conjugated y.
  addOfResult("TanhGrad", [](Expr y, Expr dy) { return dy * (1 - y * y); });
  addOfResult("SigmoidGrad", [](Expr y, Expr dy) { return dy * y * (1 - y); });

  auto add = [&](StringRef name, StringRef attrs,
                 Expr (*function)(Expr, Expr)) {
    ops.addSized(name, "gradients: T, features: T", attrs, formula(function));
  };
  add("ReluGrad", "T: {real}",
      [](Expr dy, Expr x) { return dy * (x > 0).to(x.getDType()); });
  add("Relu6Grad", "T: {real}", [](Expr dy, Expr x) {
    return dy * ((x > 0) & (x < 6)).to(x.getDType());
  });
  add("LeakyReluGrad", "T: {float}, alpha: float = 0.2", buildLeakyReluGrad);
  add("EluGrad", "T: {float}",
      [](Expr dy, Expr y) { return select(y < 0, dy * (y + 1), dy); });
  add("SeluGrad", "T: {float}", buildSeluGrad);
  add("SoftplusGrad", "T: {float}",
      [](Expr dy, Expr x) { return dy * x.apply(UnaryKind::Logistic); });
  add("SoftsignGrad", "T: {float}", buildSoftsignGrad);

  ops.addSized("BiasAddGrad", "out_backprop: T[2+]",
               "T: {number}, data_format: (NHWC NCHW) = NHWC",
               lowerBiasAddGrad);
  ops.addSized("BroadcastGradientArgs", "sizes s0: T[1], sizes s1: T[1]",
               "T: {index}", lowerBroadcastGradientArgs);
  ops.add("ConcatOffset", "const concat_dim: {i32}[0], shape: shape_type[1]...",
          "shape_type: {index}, N: count", lowerConcatOffset);
  ops.addSized("MirrorPadGrad", "input: T, sizes paddings: Tpaddings[2]",
               "T: {number}, Tpaddings: {index}, mode: (REFLECT SYMMETRIC)",
               lowerMirrorPadGrad);
}
