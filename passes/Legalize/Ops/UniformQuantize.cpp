//===- UniformQuantize.cpp - Codes with a scale and a zero point ----------===//
//
// These are the ops that TensorFlow's quantiser writes. The code `c` stands for
// `(c - zero point) * scale`, with one pair of those for a whole tensor, or one
// for each slice along an axis. The inputs and attributes that say so for one
// tensor share a prefix, such as `lhs_`.
//
//===----------------------------------------------------------------------===//

#include "EightBit.h"

#include "Builders/DimensionNumbers.h"
#include "Builders/Spatial.h"
#include "Builders/Xla.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

namespace {
/// Both are in a shape that `spread` aligns with their tensor.
struct Coding {
  Expr scale, zero;
};
} // namespace

/// The shape in which a number for each slice of a tensor of `shape`
/// broadcasts.
static Dims getSliceShape(const Dims &shape, int64_t axis) {
  if (axis < 0)
    return {};
  return Dims(shape.size() - axis, 1).with(0, shape[axis]);
}

/// Reads `name`, which has a number for each slice along `axis`.
static FailureOr<Expr> readPerSlice(Node &node, StringRef name,
                                    const Dims &shape, int64_t axis) {
  Value input = node.getInput(name);
  Dims expected = axis < 0 ? Dims() : Dims(shape[axis]);
  if (!node.requireEqual(node.getDims(input), expected))
    return node.refuse("needs the shape {0} for its input '{1}', but has {2}",
                       expected, name, input);
  return Expr(node,
              node.reshape(input, getSliceShape(node.resolve(shape), axis)));
}

/// For a tensor of `shape`. If `onlyAxis` is given, no other may have slices.
static FailureOr<Coding> readCoding(Node &node, const std::string &prefix,
                                    const Dims &shape,
                                    std::optional<int64_t> onlyAxis = {}) {
  std::string name = prefix + "quantization_axis";
  int64_t axis = node.getInt(name);
  if (axis < -1 || axis >= std::ssize(shape) ||
      (axis >= 0 && axis != onlyAxis.value_or(axis)))
    return node.refuse("does not support {0} = {1} for a tensor of shape {2}",
                       name, axis, shape);
  Expr scale = XLAC_TRY(readPerSlice(node, prefix + "scales", shape, axis));
  Expr zero = XLAC_TRY(readPerSlice(node, prefix + "zero_points", shape, axis));
  node.checkAtRunTime(scale > 0, "one of " + prefix + "scales is not positive");
  return Coding{scale, zero};
}

static FailureOr<Coding> readCoding(Node &node, const std::string &prefix,
                                    Value x,
                                    std::optional<int64_t> onlyAxis = {}) {
  return readCoding(node, prefix, node.getDims(x), onlyAxis);
}

/// As i32. TensorFlow reads a code of 32 bits by way of f32.
static Expr readCodes(Expr codes) {
  return (codes.getDType() == DType::I32 ? codes.to(DType::F32) : codes)
      .to(DType::I32);
}

/// Each code's distance from the zero point.
static Expr getDistances(Expr codes, const Coding &coding) {
  return readCodes(codes) - spread(coding.zero, codes);
}

/// The codes at `distances` from `zero`, within the limits of the node's
/// result.
static Expr toCodes(Expr distances, Expr zero, const std::string &prefix,
                    DType type) {
  Node &node = distances.getNode();
  auto getLimit = [&](StringRef end) {
    return static_cast<int32_t>(
        node.getInt((prefix + "quantization_" + end).str()));
  };
  Expr codes = distances + spread(zero, distances);
  return max(min(codes, getLimit("max_val")), getLimit("min_val")).to(type);
}

/// `x` times the positive f64 `factor`, as an integer of 31 bits and a shift.
/// Halves round up, and the result saturates.
static Expr rescale(Expr x, Expr factor) {
  constexpr double fractionBits = 52, keptBits = 31, exponentOfHalf = 1022;
  constexpr double one = 0x1p31;
  Node &node = x.getNode();
  node.checkAtRunTime((factor > 0) & isFinite(factor),
                      "the ratio of the scales is not a positive number");
  Expr bits(node, node.bitcast(factor, DType::I64));
  Expr significand = (bits & (0x1p52 - 1)) | 0x1p52;
  Expr multiplier = ((significand >> (fractionBits - keptBits)) + 1) >> 1;
  Expr carry = multiplier >> keptBits;
  Expr exponent = (bits >> fractionBits) - exponentOfHalf + carry;
  multiplier =
      select(exponent > keptBits - 1, bits.splat(one - 1), multiplier >> carry);
  multiplier = select(exponent < -keptBits, bits.splat(0), multiplier);
  Expr shift = keptBits - max(min(exponent, keptBits - 1), -keptBits);

  Expr product = x.to(DType::I64) * spread(multiplier, x);
  product = product + spread(1 << (shift - 1), x);
  return max(min(product >> spread(shift, x), one - 1), -one).to(DType::I32);
}

/// The quotient of two scales in f64.
static FailureOr<Expr> divideScales(Expr from, Expr to) {
  Node &node = from.getNode();
  if (getRank(from) != 0 && getRank(to) != 0 && getRank(from) != getRank(to))
    return node.refuse("needs the same quantization_axis for its operand and "
                       "its result");
  Dims shape = (getRank(from) == 0 ? to : from).getDims();
  Expr dividend = spread(from.to(DType::F64), shape);
  return dividend / spread(to.to(DType::F64), shape);
}

//===----------------------------------------------------------------------===//
// Element by element
//===----------------------------------------------------------------------===//

static Expr roundToSteps(Expr x, Expr inverseScale) {
  return floor(x * spread(inverseScale, x) + 0.5).to(DType::I32);
}

static Outputs lowerQuantize(Node &node) {
  Expr x(node, node.getInput(0));
  Coding coding = XLAC_TRY(readCoding(node, "", x));
  return toCodes(roundToSteps(x, 1 / coding.scale), coding.zero, "",
                 node.getType("Tout"));
}

static Outputs lowerDequantize(Node &node) {
  Expr x(node, node.getInput(0));
  Coding coding = XLAC_TRY(readCoding(node, "", x));
  Expr distances = getDistances(x, coding).to(DType::F32);
  return distances * spread(coding.scale, x);
}

/// The input `name` as distances in the steps of `to`, in a tensor of `shape`.
static FailureOr<Expr> recode(Node &node, const std::string &name,
                              const Dims &shape, const Coding &to) {
  Expr x(node, node.getInput(name));
  Coding from = XLAC_TRY(readCoding(node, name + "_", x));
  Expr factor = XLAC_TRY(divideScales(from.scale, to.scale));
  return rescale(spread(getDistances(x, from), shape), factor);
}

static Outputs lowerRequantize(Node &node) {
  Dims shape = node.getDims(node.getInput(0));
  Coding to = XLAC_TRY(readCoding(node, "output_", shape));
  return toCodes(XLAC_TRY(recode(node, "input", shape, to)), to.zero, "output_",
                 node.getType("Tout"));
}

static Outputs lowerAdd(Node &node) {
  Dims shape = XLAC_TRY(broadcastOperands(node));
  Coding to = XLAC_TRY(readCoding(node, "output_", shape));
  Expr lhs = readCodes(XLAC_TRY(recode(node, "lhs", shape, to)));
  Expr rhs = readCodes(XLAC_TRY(recode(node, "rhs", shape, to)));
  return toCodes(lhs + rhs, to.zero, "output_", DType::I32);
}

static Outputs lowerClip(Node &node) {
  Expr x(node, node.getInput(0));
  XLAC_TRY(readCoding(node, "", x));
  int64_t axis = node.getInt("quantization_axis");
  Expr low = XLAC_TRY(readPerSlice(node, "min", x.getDims(), axis));
  Expr high = XLAC_TRY(readPerSlice(node, "max", x.getDims(), axis));
  Expr raised = max(x, spread(low, x));
  return min(raised, spread(high, x));
}

//===----------------------------------------------------------------------===//
// Products
//===----------------------------------------------------------------------===//

namespace {
/// The axes of the tensors of a product, in the order that core ops have them:
/// the batch comes first, and the channels last.
struct Layout {
  Shape lhs, rhs, result;
};

/// Gives the sums of products of two tensors of i32.
using Product = FailureOr<Value> (*)(Node &node, Value lhs, Value rhs);
} // namespace

/// Gives each entry along `batchAxis` the i8 coding that covers it and zero.
static std::pair<Expr, Coding> quantizeEntries(Expr x, int64_t batchAxis) {
  Node &node = x.getNode();
  Codes codes(DType::I8);
  auto getEnd = [&](Combiner combiner) {
    Value ends = node.reduce(combiner, x, getOtherAxes(batchAxis, getRank(x)));
    return Expr(node, node.reshape(ends, getSliceShape(x.getDims(), batchAxis)))
        .to(DType::F64);
  };
  Expr low = min(getEnd(Combiner::Min), 0),
       high = max(getEnd(Combiner::Max), 0);
  Expr scale = ((high - low) / codes.steps).to(DType::F32);
  Expr inverse = (codes.steps / (high - low)).to(DType::F32);

  // The zero point is measured from the end that is nearer to zero.
  Expr below = low / scale.to(DType::F64), above = high / scale.to(DType::F64);
  Expr isLowNearer = -codes.lowest - below < codes.highest + above;
  Expr fromLow = codes.lowest - below, fromHigh = codes.highest - above;
  auto clamp = [&](Expr code) {
    return max(min(code, codes.highest), codes.lowest);
  };
  Expr zero =
      roundAway(clamp(select(isLowNearer, fromLow, fromHigh))).to(DType::I32);

  Expr isSpread = (scale != 0) & isFinite(inverse);
  Expr steps = roundToSteps(x, inverse);
  steps = clamp(steps + spread(zero, x));
  return {select(spread(isSpread, x), steps, steps.splat(0)),
          {select(isSpread, scale, scale.splat(1)),
           select(isSpread, zero, zero.splat(0))}};
}

/// The left operand of a hybrid op holds floats, and so does its result.
static Outputs lowerProduct(Node &node, const Layout &layout,
                            Product multiply) {
  Expr lhs(node, node.getInput("lhs")), rhs(node, node.getInput("rhs"));
  bool isHybrid = isFloat(lhs.getDType());
  auto [codes, left] =
      isHybrid ? quantizeEntries(lhs, layout.lhs.front())
               : std::pair(lhs, XLAC_TRY(readCoding(node, "lhs_", lhs, -1)));
  Coding right = XLAC_TRY(readCoding(node, "rhs_", rhs, layout.rhs.back()));
  Value x = node.transpose(getDistances(codes, left), layout.lhs);
  Value w = node.transpose(getDistances(rhs, right), layout.rhs);
  Expr sums(node, node.transpose(XLAC_TRY(multiply(node, x, w)),
                                 invertPermutationVector(layout.result)));

  auto align = [&](Expr scale, int64_t axis) {
    Dims shape = getSliceShape(sums.getDims(), getRank(scale) == 0 ? -1 : axis);
    return Expr(node, node.reshape(scale, shape));
  };
  Expr perChannel = align(right.scale, layout.result.back());
  if (isHybrid) {
    Expr perEntry = spread(align(left.scale, layout.result.front()), sums);
    Expr scaled = sums.to(DType::F32) * perEntry;
    return scaled * spread(perChannel, sums);
  }
  Coding to = XLAC_TRY(readCoding(node, "output_", sums, layout.result.back()));
  Expr step = spread(left.scale.to(DType::F64), perChannel);
  Expr factor =
      XLAC_TRY(divideScales(step * perChannel.to(DType::F64), to.scale));
  return toCodes(rescale(sums, factor), to.zero, "output_", DType::I32);
}

static FailureOr<Value> multiplyMatrices(Node &node, Value lhs, Value rhs) {
  Size columns = node.getDim(lhs, 1), rows = node.getDim(rhs, 0);
  if (!node.requireEqual(columns, rows))
    return node.refuse(
        "cannot multiply {0} by {1}: the inner sizes are {2} and {3}",
        node.getInput(0), node.getInput(1), columns, rows);
  return node.dot(lhs, rhs);
}

static Outputs lowerDot(Node &node) {
  return lowerProduct(node, {{0, 1}, {0, 1}, {0, 1}}, multiplyMatrices);
}

/// Puts into `input` the gaps that `lhs_dilation` asks for.
static FailureOr<Window> placeWindow(Node &node, Value &input,
                                     const Dims &taps) {
  int64_t rank = std::ssize(taps);
  auto readSteps = [&](StringRef name) -> FailureOr<Shape> {
    if (node.getInts(name).empty())
      return Shape(rank, 1);
    return getPositiveInts(node, name, rank);
  };
  Window window = Window::plain(taps, Dims(rank, 0));
  window.strides = XLAC_TRY(readSteps("window_strides"));
  window.dilations = XLAC_TRY(readSteps("rhs_dilation"));
  Shape gaps = XLAC_TRY(readSteps("lhs_dilation"));
  for (int64_t &gap : gaps)
    --gap;
  input = XLAC_TRY(padOrCut(node, input, node.splat(DType::I32, {}, 0),
                            {Dims(rank + 2, 0), Dims(rank + 2, 0)},
                            aroundSpatial(gaps).getBounds()));

  StringRef padding = node.getString("padding");
  Shape amounts = node.getInts("explicit_padding");
  int64_t count = padding == "EXPLICIT" ? 2 * rank : 0;
  if (std::ssize(amounts) != count || llvm::any_of(amounts, [](int64_t amount) {
        return !llvm::isUInt<31>(amount);
      }))
    return node.refuse("needs {0} amounts that are not negative in "
                       "explicit_padding, but has {1}",
                       count, amounts);
  for (int64_t dim : llvm::seq(rank)) {
    Size length = node.getDim(input, dim + 1);
    if (padding == "SAME") {
      padToSame(window, dim, length);
      continue;
    }
    if (padding == "EXPLICIT") {
      window.low[dim] = amounts[2 * dim];
      window.high[dim] = amounts[2 * dim + 1];
    }
    window.positions[dim] =
        countWindows(length + window.low[dim] + window.high[dim], taps[dim],
                     window.strides[dim], window.dilations[dim]);
  }
  return window;
}

static FailureOr<Value> applyFilter(Node &node, Value input, Value filter) {
  if (node.getInt("batch_group_count") != 1)
    return node.refuse("does not support groups of the batch");
  int64_t groups =
      XLAC_TRY(getPositiveInts(node, "feature_group_count", 1)).front();
  Dims weights = node.getDims(filter);
  if (!node.requireAtMost(1, weights.getCount()) ||
      !node.requireEqual(node.getDims(input).back(),
                         weights.takeBack(2)[0] * groups) ||
      !divideEvenly(node, weights.back(), groups,
                    "the number of output channels"))
    return node.refuse("cannot apply the filter {0} to {1} in {2} group(s)",
                       node.getInput("rhs"), node.getInput("lhs"), groups);
  Window window = XLAC_TRY(placeWindow(node, input, weights.dropBack(2)));
  Dims shape = window.getResultDims(node.getDim(input, 0), weights.back());
  XLAC_TRY(node.checkShape(shape));
  if (shape.getCount() == 0 || getNumElements(input) == 0)
    return node.splat(DType::I32, shape, 0);
  return convolve(node, input, filter, window, groups);
}

static FailureOr<Layout> readLayout(Node &node) {
  // The fields of UniformQuantizedConvolutionDimensionNumbersAttr.
  constexpr ConvFields fields = {.inputBatch = 1,
                                 .inputSpatial = 3,
                                 .inputFeature = 2,
                                 .kernelSpatial = 6,
                                 .kernelInput = 4,
                                 .kernelOutput = 5,
                                 .outputBatch = 7,
                                 .outputSpatial = 9,
                                 .outputFeature = 8};
  int64_t rank = getRank(node.getInput("lhs"));
  if (getRank(node.getInput("rhs")) != rank)
    return node.refuse("needs operands of one rank, but has {0} and {1}",
                       node.getInput("lhs"), node.getInput("rhs"));
  DimensionNumbers numbers = XLAC_TRY(DimensionNumbers::read(node));
  if (numbers.getList(fields.inputSpatial).empty()) {
    Shape spatial = getOtherAxes({0, 1}, rank);
    Shape channelsFirst = joinAxes({{0}, spatial, {1}});
    return Layout{channelsFirst, joinAxes({spatial, {1, 0}}), channelsFirst};
  }
  ConvAxes axes = numbers.getConvAxes(fields);
  Layout layout = {axes.input, axes.filter, axes.output};
  for (const Shape &order : {layout.lhs, layout.rhs, layout.result})
    if (!std::ranges::is_permutation(order, getSequence(rank)))
      return node.refuse(
          "needs each of {0} axes once in dimension_numbers, but has {1}", rank,
          order);
  return layout;
}

static Outputs lowerConvolution(Node &node) {
  return lowerProduct(node, XLAC_TRY(readLayout(node)), applyFilter);
}

namespace {
/// The two lists of a signature.
struct Declaration {
  std::string inputs, attrs;

  /// With the coding of one more tensor.
  Declaration coded(const std::string &prefix) const {
    std::string name = ", " + prefix + "quantization_";
    return {inputs + ", " + prefix + "scales: {f32}, " + prefix +
                "zero_points: {i32}",
            attrs + name + "axis: int = -1" + name + "min_val: int" + name +
                "max_val: int"};
  }
};
} // namespace

void legalize::registerUniformQuantizeOps(OpRegistry &ops) {
  auto add = [&](const Twine &name, const Declaration &op, Lowering lower) {
    ops.addSized("Uniform" + name, op.inputs, op.attrs, std::move(lower));
  };
  auto convert = [](const std::string &from, const std::string &to) {
    return Declaration{"input: Tin", "Tin: {" + from + "}, Tout: {" + to + "}"};
  };
  add("Quantize", convert("f32", "i8 i32").coded(""), lowerQuantize);
  add("Dequantize", convert("i8 i32", "f32").coded(""), lowerDequantize);
  add("Requantize",
      convert("i8 i32", "i8 i32").coded("input_").coded("output_"),
      lowerRequantize);
  add("QuantizedClipByValue",
      Declaration{"operand: T, min: T, max: T", "T: {i32}"}.coded(""),
      lowerClip);

  auto codeAll = [](const Declaration &op) {
    return op.coded("lhs_").coded("rhs_").coded("output_");
  };
  add("QuantizedAdd", codeAll({"lhs: T, rhs: T", "T: {i32}"}), lowerAdd);
  auto addProduct = [&](StringRef name, const std::string &rank,
                        const std::string &attrs, const Lowering &lower) {
    add(name,
        codeAll({"lhs: Tin" + rank + ", rhs: Tin" + rank,
                 "Tin: {i8}, Tout: {i32}" + attrs}),
        lower);
    Declaration hybrid = {"lhs: Tlhs" + rank + ", rhs: Trhs" + rank,
                          "Tlhs: {f32}, Trhs: {i8}, Tout: {f32}" + attrs};
    add(name + "Hybrid", hybrid.coded("rhs_"), lower);
  };
  addProduct("QuantizedDot", "[2]", "", lowerDot);
  addProduct(
      "QuantizedConvolution", "[3-5]",
      ", padding: (SAME VALID EXPLICIT), explicit_padding: ints =, "
      "window_strides: ints =, lhs_dilation: ints =, rhs_dilation: ints =, "
      "batch_group_count: int = 1, feature_group_count: int = 1, "
      "dimension_numbers: string =",
      lowerConvolution);
}
