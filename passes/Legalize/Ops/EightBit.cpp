//===- EightBit.cpp - Layers that compute on codes ------------------------===//
//
// Each takes codes in the mode MIN_FIRST with their ranges, and gives codes and
// the two ends of their range.
//
//===----------------------------------------------------------------------===//

#include "EightBit.h"

#include "Builders/Spatial.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

Values legalize::withRange(Value codes, Bounds range) {
  return {codes, range.low, range.high};
}

Outputs legalize::lowerAs(StringRef op, Node &node, Bounds range) {
  return withRange(XLAC_TRY(OpRegistry::get().lookup(op)->lower(node)).front(),
                   range);
}

//===----------------------------------------------------------------------===//
// Single numbers, which TensorFlow converts in f64
//===----------------------------------------------------------------------===//

/// The width of a range with room for a step after its last code.
static Expr getExtent(Bounds range, Codes codes) {
  return (range.high - range.low).to(DType::F64) *
         ((codes.steps + 1) / codes.steps);
}

Expr legalize::getUnclampedCode(Expr number, Bounds range, Codes codes) {
  Expr scale = (codes.steps + 1) / getExtent(range, codes);
  Expr offset = roundAway(range.low.to(DType::F64) * scale);
  Expr steps = roundAway(spread(scale, number) * number.to(DType::F64));
  steps = steps - spread(offset, number);
  return select(spread(range.low == range.high, number), steps.splat(0),
                steps) +
         codes.lowest;
}

Expr legalize::getCode(Expr number, Bounds range, DType type) {
  Codes codes(type);
  Expr code = getUnclampedCode(number, range, codes);
  return min(max(code, codes.lowest), codes.highest).to(type);
}

Expr legalize::getNumber(Expr code, Bounds range) {
  Codes codes(code.getDType());
  Expr step = getExtent(range, codes) / (codes.steps + 1);
  Expr narrowStep = step.to(DType::F32);
  Expr low = roundAway(range.low / narrowStep) * narrowStep;
  Expr distance = (code.to(DType::F64) - codes.lowest) * spread(step, code);
  Expr number = (spread(low.to(DType::F64), code) + distance).to(DType::F32);
  Expr isPoint = spread(range.low == range.high, code);
  return select(isPoint, spread(range.low, code), number);
}

//===----------------------------------------------------------------------===//
// Layers
//===----------------------------------------------------------------------===//

Expr legalize::center(Node &node, Value input, Bounds range) {
  Expr zero =
      getUnclampedCode(range.low.splat(0), range, Codes(getDType(input)));
  return Expr(node, input).to(DType::I32) -
         spread(zero.to(DType::I64).to(DType::I32), input);
}

Bounds legalize::getProductRange(Bounds lhs, Bounds rhs) {
  Codes factor(DType::U8), sum(DType::I32);
  Expr lhsStep = (lhs.high - lhs.low) / factor.steps;
  Expr step = lhsStep * ((rhs.high - rhs.low) / factor.steps);
  return {step * sum.lowest, step * sum.highest};
}

static Outputs lowerConv(Node &node) {
  Value input = node.getInput(0), filter = node.getInput(1);
  Size channels = node.getDim(input, 3), depth = node.getDim(filter, 2);
  if (!node.requireEqual(channels, depth) || !node.requireAtMost(1, channels))
    return node.refuse("has {0} input channels, but its filter {1} takes {2}",
                       channels, filter, depth);
  Window window = XLAC_TRY(
      getWindow(node, node.getDims(input), node.getDims(filter).dropBack(2)));
  Bounds inputRange = getRange(node, "min_input", "max_input");
  Bounds filterRange = getRange(node, "min_filter", "max_filter");
  input = center(node, input, inputRange);
  Value sums = XLAC_TRY(
      convolve(node, input, center(node, filter, filterRange), window));
  return withRange(sums, getProductRange(inputRange, filterRange));
}

static Outputs lowerMatMul(Node &node) {
  Bounds left = getRange(node, "min_a", "max_a");
  Bounds right = getRange(node, "min_b", "max_b");
  auto getOperand = [&](StringRef name, Bounds range) {
    node.checkAtRunTime(range.high > range.low,
                        "max_" + name + " is not greater than min_" + name);
    Value centered = center(node, node.getInput(name), range);
    return node.getBool(("transpose_" + name).str())
               ? node.transpose(centered, {1, 0})
               : centered;
  };
  Value a = getOperand("a", left), b = getOperand("b", right);
  Size columns = node.getDim(a, 1), rows = node.getDim(b, 0);
  if (!node.requireEqual(columns, rows))
    return node.refuse(
        "cannot multiply {0} by {1}: the inner sizes are {2} and {3}",
        node.getInput(0), node.getInput(1), columns, rows);
  Value sums = node.dot(a, b);
  return withRange(sums, getProductRange(left, right));
}

/// Adds in a symmetric range that leaves 15 of the 32 bits for the operands.
static Outputs lowerBiasAdd(Node &node) {
  Expr input(node, node.getInput(0)), bias(node, node.getInput(1));
  if (!node.requireEqual(input.getDims().back(), node.getCount(bias)))
    return node.refuse("needs a bias for each channel of {0}, but has {1}",
                       input, bias);
  Bounds inputRange = getRange(node, "min_input", "max_input");
  Bounds biasRange = getRange(node, "min_bias", "max_bias");
  Expr inputBound = max(inputRange.high, -inputRange.low);
  Expr bound = max(inputBound, max(biasRange.high, -biasRange.low)) * 0x1p17;
  Bounds range = {-bound, bound};

  auto recode = [&](Expr x, Bounds from) {
    return quantizeMinFirst(dequantizeMinFirst(x, from), range, DType::I32);
  };
  Expr zero = getCode(range.low.splat(0), range, DType::I32);
  Expr addend = recode(bias, biasRange) + spread(zero, bias);
  return withRange(recode(input, inputRange) + spread(addend, input), range);
}

static Outputs lowerRelu(Node &node, std::optional<Expr> limit) {
  Expr x(node, node.getInput(0));
  XLAC_TRY(node.checkStatedType("out_type", node.getAttr("out_type"), x));
  Bounds range = getRange(node, "min_features", "max_features");
  x = max(x, spread(getCode(range.low.splat(0), range, x.getDType()), x));
  if (limit)
    x = min(x, spread(getCode(*limit, range, x.getDType()), x));
  return withRange(x, range);
}

/// The mean of the codes, rounded down. Padding does not count.
static Outputs lowerAvgPool(Node &node) {
  Expr x(node, node.getInput(0));
  Window window = XLAC_TRY(getPoolingWindow(node, x.getDims()));
  Expr sums(node, pool(node, Combiner::Sum, x.to(DType::I32), window));
  Expr counts(node, countUnderWindow(node, DType::I32, x.getDims(), window));
  Expr means = sums / spread(counts, sums);
  return withRange(means.to(x.getDType()),
                   getRange(node, "min_input", "max_input"));
}

//===----------------------------------------------------------------------===//
// From 32 bits to 8
//===----------------------------------------------------------------------===//

/// The part of its range that the input uses, extended down to zero.
static Bounds getUsedRange(Node &node) {
  Value input = node.getInput(0);
  Bounds range = getRange(node, "input_min", "input_max");
  auto getExtreme = [&](Combiner combiner) {
    Value code = node.reduce(combiner, input, getSequence(getRank(input)));
    return getNumber({node, code}, range);
  };
  return {min(getExtreme(Combiner::Min), 0), getExtreme(Combiner::Max)};
}

/// An affine map in i64, with 16 bits after the point.
static Outputs buildRequantize(Node &node, Bounds to) {
  constexpr int fractionBits = 16;
  constexpr double one = 1 << fractionBits;
  double steps = Codes(DType::U8).steps;
  Bounds from = getRange(node, "input_min", "input_max");
  Expr width = (to.high - to.low).to(DType::F64);
  auto overWidth = [&](Expr x) { return select(width == 0, width, x / width); };

  Expr scale = overWidth((from.high - from.low).to(DType::F64) * (steps * one));
  Expr middle = (from.low + from.high) * 0.5;
  Expr fromOffset = middle * overWidth(width.splat(steps)).to(DType::F32) * one;
  Expr toOffset = roundAway(overWidth(to.low.to(DType::F64) * (steps * one)));
  Expr offset = fromOffset.to(DType::I64) - toOffset.to(DType::I64) + one / 2;

  Expr x = Expr(node, node.getInput(0)).to(DType::I64);
  Expr scaled = (x * spread(scale.to(DType::I64), x)) >> 32;
  Expr code = (scaled + spread(offset, x)) >> fractionBits;
  return withRange(min(max(code, 0), steps).to(DType::U8), to);
}

static Outputs lowerRequantize(Node &node) {
  Bounds range = getRange(node, "requested_output_min", "requested_output_max");
  node.checkAtRunTime(range.low <= 0, "requested_output_min is above zero");
  node.checkAtRunTime(range.high >= range.low,
                      "requested_output_max is less than requested_output_min");
  return buildRequantize(node, range);
}

std::string legalize::declareBounds(ArrayRef<StringRef> names) {
  std::string text;
  for (StringRef name : names)
    text += (", " + name + ": {f32}[one]").str();
  return text;
}

void legalize::registerEightBitOps(OpRegistry &ops) {
  std::string layerRange = declareBounds({"min_input", "max_input"});
  std::string inputRange = declareBounds({"input_min", "input_max"});
  StringRef sliding = "strides: ints, padding: (SAME VALID)";

  ops.addSized(
      "QuantizedConv2D",
      "input: Tinput[4], filter: Tfilter[4]" + layerRange +
          declareBounds({"min_filter", "max_filter"}),
      "Tinput: {u8}, Tfilter: {u8}, out_type?: {i32}, dilations?: ints, " +
          sliding,
      lowerConv);
  ops.addSized("QuantizedMatMul",
               "a: T1[2], b: T2[2]" +
                   declareBounds({"min_a", "max_a", "min_b", "max_b"}),
               "T1: {u8}, T2: {u8}, Toutput?: {i32}, Tactivation?: {int}, "
               "transpose_a: bool = false, transpose_b: bool = false",
               lowerMatMul);
  ops.addSized("QuantizedBiasAdd",
               "input: T1[2+], bias: T2[1]" + layerRange +
                   declareBounds({"min_bias", "max_bias"}),
               "T1: {i8 u8}, T2: {i8 u8}, out_type: {i32}", lowerBiasAdd);

  std::string features =
      "features: Tinput" + declareBounds({"min_features", "max_features"});
  StringRef reluAttrs = "Tinput: {u8 i32}, out_type: {u8 i32} = u8";
  ops.addSized("QuantizedRelu", features, reluAttrs,
               [](Node &node) { return lowerRelu(node, std::nullopt); });
  ops.addSized("QuantizedRelu6", features, reluAttrs, [](Node &node) {
    return lowerRelu(node, Expr(node, node.splat(DType::F32, {}, 6)));
  });
  ops.addSized("QuantizedReluX",
               "features: Tinput" +
                   declareBounds({"max_value", "min_features", "max_features"}),
               reluAttrs, [](Node &node) {
                 Value limit = node.reshape(node.getInput("max_value"), {});
                 return lowerRelu(node, Expr(node, limit));
               });

  ops.addSized("QuantizedMaxPool", "input: T[4]" + layerRange,
               "T: {i8 u8}, ksize: ints, " + sliding, [](Node &node) {
                 return lowerAs("MaxPool", node,
                                getRange(node, "min_input", "max_input"));
               });
  ops.addSized("QuantizedAvgPool", "input: T[4]" + layerRange,
               "T: {i8 u8}, ksize: ints, " + sliding, lowerAvgPool);
  ops.addSized("QuantizedReshape",
               "tensor: T, sizes shape: Tshape[0-1]" + inputRange,
               "T: {int}, Tshape: {index}", [](Node &node) {
                 return lowerAs("Reshape", node,
                                getRange(node, "input_min", "input_max"));
               });

  std::string wide = "input: Tinput" + inputRange;
  StringRef narrowing = "Tinput: {i32}, out_type: {u8}";
  ops.addSized("RequantizationRange", wide, "Tinput: {i32}", [](Node &node) {
    Bounds range = getUsedRange(node);
    return Values{range.low, range.high};
  });
  ops.addSized(
      "Requantize",
      wide + declareBounds({"requested_output_min", "requested_output_max"}),
      narrowing, lowerRequantize);
  ops.addSized("QuantizeDownAndShrinkRange", wide, narrowing, [](Node &node) {
    return buildRequantize(node, getUsedRange(node));
  });
  registerEightBitElementOps(ops);
  registerUniformQuantizeOps(ops);
}
