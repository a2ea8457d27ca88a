//===- EightBitElements.cpp - Layers on codes that have no window ---------===//

#include "EightBit.h"

#include "Builders/Resampling.h"

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Fails the run unless the range is more than a point.
static Bounds getProperRange(Node &node, StringRef low, StringRef high) {
  Bounds range = getRange(node, low, high);
  node.checkAtRunTime(range.high > range.low,
                      high + " is not greater than " + low);
  return range;
}

//===----------------------------------------------------------------------===//
// Sums and products
//===----------------------------------------------------------------------===//

FailureOr<Dims> legalize::broadcastOperands(Node &node) {
  Value x = node.getInput(0), y = node.getInput(1);
  if (auto shape = node.findBroadcastShape(node.getDims(x), node.getDims(y)))
    return *shape;
  return node.refuse("cannot broadcast {0} and {1} together", x, y);
}

static Outputs lowerMul(Node &node) {
  Dims shape = XLAC_TRY(broadcastOperands(node));
  Bounds left = getProperRange(node, "min_x", "max_x");
  Bounds right = getProperRange(node, "min_y", "max_y");
  Expr x = spread(center(node, node.getInput("x"), left), shape);
  Expr y = spread(center(node, node.getInput("y"), right), shape);
  return withRange(x * y, getProductRange(left, right));
}

/// From u8 to i32, along the line through what the codes 0 and 1 become.
static Expr recodeLinearly(Expr x, Bounds from, Bounds to) {
  Node &node = x.getNode();
  Codes codes(DType::I32);
  auto recode = [&](int64_t code) {
    Expr number =
        getNumber({node, node.integerSplat(DType::U8, {}, code)}, from);
    return getUnclampedCode(number, to, codes).to(DType::I32);
  };
  // `to` is so much wider than `from` that nothing overflows.
  Expr first = recode(0), step = recode(1) - first;
  Expr distance = x.to(DType::I32) * spread(step, x);
  return distance + spread(first, x);
}

/// Adds in a symmetric range that leaves 18 of the 32 bits for the operands.
static Outputs lowerAdd(Node &node) {
  Dims shape = XLAC_TRY(broadcastOperands(node));
  Bounds left = getProperRange(node, "min_x", "max_x");
  Bounds right = getProperRange(node, "min_y", "max_y");
  Expr lowest = abs(min(left.low, right.low));
  Expr bound = max(lowest, abs(max(left.high, right.high))) * 0x1p14;
  Bounds range = {-bound, bound};

  // TensorFlow converts the first operand of one element on its own, which
  // rounds differently.
  auto isSingle = [&](StringRef name) {
    return Expr(node, node.materialize(node.getCount(node.getInput(name)))) ==
           1;
  };
  auto recode = [&](StringRef name, Bounds from, Expr isAlone) {
    Expr x(node, node.getInput(name)), codes = recodeLinearly(x, from, range);
    if (mayEqual(node.getCount(x), 1)) {
      Expr exact = getCode(getNumber(x, from), range, DType::I32);
      codes = select(spread(isAlone, x), exact, codes);
    }
    return spread(codes, shape);
  };
  Expr isFirst = isSingle("x");
  Expr isSecond = isSingle("y") & isFirst.apply(UnaryKind::Not);
  Expr x = recode("x", left, isFirst), y = recode("y", right, isSecond);
  return withRange(x + y, range);
}

//===----------------------------------------------------------------------===//
// Joining and resizing
//===----------------------------------------------------------------------===//

/// Brings all parts into a range that holds theirs and does not start above
/// zero. For signed codes it is symmetric.
static Outputs lowerConcat(Node &node) {
  ArrayRef<Value> operands = node.getInputs("values_mins_maxes");
  int64_t count = node.getInt("N");
  if (count < 2 || std::ssize(operands) / 3 != count ||
      operands.size() % 3 != 0)
    return node.refuse(
        "needs N >= 2 tensors, minima and maxima, but has N = {0} "
        "and {1} such inputs",
        count, operands.size());
  Values parts(operands.take_front(count));
  for (Value end : operands.drop_front(count))
    if (getDType(end) != DType::F32 ||
        !node.requireEqual(node.getCount(end), 1))
      return node.refuse("needs one f32 for each end of a range, but has {0}",
                         end);
  Value first = parts.front();
  int64_t axis = node.getInt("concat_dim");
  if (axis < 0 || axis >= getRank(first))
    return node.refuse("needs a dimension of {0} for 'concat_dim', but has {1}",
                       first, axis);
  for (Value part : parts) {
    XLAC_TRY(node.checkStatedType("T", node.getAttr("T"), part));
    if (getRank(part) != getRank(first) ||
        !node.requireEqual(node.getDims(first).drop(axis),
                           node.getDims(part).drop(axis)))
      return node.refuse(
          "needs inputs that differ only in dimension {0}, but has {1} and {2}",
          axis, first, part);
  }

  SmallVector<Bounds> ranges;
  for (int64_t part : llvm::seq(count))
    ranges.push_back({{node, node.reshape(operands[count + part], {})},
                      {node, node.reshape(operands[2 * count + part], {})}});
  Bounds whole = {min(ranges.front().low, 0), ranges.front().high};
  for (Bounds range : llvm::drop_begin(ranges))
    whole = {min(whole.low, range.low), max(whole.high, range.high)};
  if (isSigned(getDType(first))) {
    Expr bound = max(-whole.low, abs(whole.high));
    whole = {-bound, bound};
  }
  for (auto [part, range] : llvm::zip_equal(parts, ranges)) {
    Expr x(node, part);
    Expr moved =
        quantizeMinFirst(dequantizeMinFirst(x, range), whole, x.getDType());
    Expr hasLow = range.low == whole.low;
    part = select(spread(hasLow & (range.high == whole.high), x), x, moved);
  }
  return withRange(node.concat(parts, axis), whole);
}

/// Interpolates in fixed point, first along the rows.
static Outputs lowerResizeBilinear(Node &node) {
  Expr images(node, node.getInput(0));
  Bounds range = getRange(node, "min", "max");
  DType type = images.getDType();
  if (isFloat(type))
    return lowerAs("ResizeBilinear", node, range);
  Dims size = XLAC_TRY(getTargetSize(node));
  Dims original = images.getDims().pick({1, 2});
  double one = type == DType::U8 ? 0x1p7 : 0x1p30;
  DType wide = type == DType::U8 ? DType::I32 : DType::I64;

  // The pixels on both sides of each sample, and how far it is from the first.
  auto sample = [&](Expr x, int64_t axis) {
    Expr exact = getSourceCoordinates(node, original[axis - 1], size[axis - 1]);
    Expr first = takePixels(x, axis, floor(exact)).to(wide);
    Expr second = takePixels(x, axis, ceil(exact)).to(wide);
    Value shares = foldTable(((exact - floor(exact)) * one).to(wide));
    return std::tuple(
        first, second,
        Expr(node, node.broadcast(shares, first.getDims(), axis)));
  };
  // TensorFlow reads a code of 32 bits by way of f32.
  auto [left, right, across] =
      sample(type == DType::U8 ? images : images.to(DType::F32), 2);
  Expr rise = (right - left) * across;
  auto [top, bottom, down] = sample(left * one + rise, 1);
  Expr blended = ((top + (bottom - top) / one * down + one / 2) / one).to(type);

  // So it changes those, unless the image is only copied.
  if (!isSigned(type) || !std::ranges::equal(original, size, mayEqual))
    return withRange(blended, range);
  Expr sides(node, node.integers(DType::I64, original));
  Expr isSame = sides == Expr(node, node.integers(DType::I64, size));
  Expr isCopy = spread({node, node.reduce(Combiner::Min, isSame, 0)}, blended);
  Expr copy(node, node.resize(images, blended.getDims()));
  return withRange(select(isCopy, copy, blended), range);
}

//===----------------------------------------------------------------------===//
// Normalisation
//===----------------------------------------------------------------------===//

/// In fixed point, in a range that is always the same.
static Outputs lowerBatchNorm(Node &node) {
  Value x = node.getInput("t");
  for (StringRef name : {"m", "v", "beta", "gamma"})
    if (!node.requireEqual(node.getCount(node.getInput(name)),
                           node.getDim(x, 3)) ||
        !node.requireAtMost(1, node.getDim(x, 3)))
      return node.refuse("needs at least one channel, and a '{0}' for each "
                         "channel of {1}, but has {2}",
                         name, x, node.getInput(name));
  auto read = [&](const std::string &name) {
    return getNumber({node, node.getInput(name)},
                     getRange(node, name + "_min", name + "_max"));
  };
  Expr scale = 1 / sqrt(read("v") + node.getFloat("variance_epsilon"));
  if (node.getBool("scale_after_normalization"))
    scale = scale * read("gamma");
  Expr shift = -read("m") * scale, offset = shift + read("beta");

  Expr bound(node, node.splat(DType::F32, {}, 0x1p20));
  Bounds range = {-bound, bound};
  auto encode = [&](Expr number) {
    return spread(getCode(number, range, DType::I32), x);
  };
  Expr codes = encode(read("t")), product = codes * encode(scale);
  Expr scaled = product / encode(bound.splat(1));
  return withRange(scaled + encode(offset), range);
}

static Outputs lowerInstanceNorm(Node &node) {
  Bounds from = getProperRange(node, "x_min", "x_max");
  Expr x = Expr(node, node.getInput("x")).to(DType::F32);
  Dims shape = x.getDims();
  if (!node.requireAtMost(1, shape.getCount()))
    return node.refuse("needs at least one element, but has {0}",
                       node.getInput("x"));
  auto average = [&](Expr terms) {
    Expr sums(node, node.reduce(Combiner::Sum, terms, {1, 2}));
    return sums / sums.splatSize(shape[1] * shape[2]);
  };
  auto perPixel = [&](Expr perChannel) {
    return broadcastAlong(node, perChannel, x.getDims(), {1, 2});
  };
  Expr step = spread((from.high - from.low) / Codes(DType::U8).steps, x);
  Expr centered = step * (x - perPixel(average(x)));
  Expr y = centered * perPixel(rsqrt(average(centered * centered) +
                                     node.getFloat("variance_epsilon")));

  bool isGiven = node.getBool("output_range_given");
  if (isGiven && node.getFloat("given_y_min") >= node.getFloat("given_y_max"))
    return node.refuse("needs its attribute 'given_y_min' to be less than "
                       "'given_y_max'");
  auto getEnd = [&](StringRef given, Combiner combiner) {
    return Expr(node, isGiven ? node.splat(DType::F32, {}, node.getFloat(given))
                              : node.reduce(combiner, y, getSequence(4)));
  };
  Bounds range = {getEnd("given_y_min", Combiner::Min),
                  getEnd("given_y_max", Combiner::Max)};
  double leastWidth = node.getFloat("min_separation");
  Expr isNarrow = range.high - range.low < leastWidth;
  range.high = select(isNarrow, range.low + leastWidth, range.high);
  return withRange(quantizeMinFirst(y, range, DType::U8), range);
}

void legalize::registerEightBitElementOps(OpRegistry &ops) {
  std::string pair =
      "x: T1, y: T2" + declareBounds({"min_x", "max_x", "min_y", "max_y"});
  StringRef widening = "T1: {u8}, T2: {u8}, Toutput?: {i32}";
  ops.addSized("QuantizedAdd", pair, widening, lowerAdd);
  ops.addSized("QuantizedMul", pair, widening, lowerMul);
  ops.addSized("QuantizedConcat",
               "const concat_dim: {i32}[0], values_mins_maxes: {u8 i32 f32}...",
               "T: {u8 i32}, N: int", lowerConcat);
  ops.addSized("QuantizedResizeBilinear",
               "images: T[4], sizes size: {i32}[1]" +
                   declareBounds({"min", "max"}),
               "T: {u8 i32 f32}, align_corners: bool = false, "
               "half_pixel_centers: bool = false",
               lowerResizeBilinear);

  std::string inputs = "t: Tinput[4]" + declareBounds({"t_min", "t_max"});
  for (std::string name : {"m", "v", "beta", "gamma"})
    inputs += ", " + name + ": Tinput[1]" +
              declareBounds({name + "_min", name + "_max"});
  ops.addSized("QuantizedBatchNormWithGlobalNormalization", inputs,
               "Tinput: {u8}, out_type: {i32}, variance_epsilon: float, "
               "scale_after_normalization: bool",
               lowerBatchNorm);
  ops.addSized(
      "QuantizedInstanceNorm", "x: T[4]" + declareBounds({"x_min", "x_max"}),
      "T: {u8}, output_range_given: bool = false, given_y_min: float = "
      "0, given_y_max: float = 0, variance_epsilon: float = 0.00001, "
      "min_separation: float = 0.001",
      lowerInstanceNorm);
}
