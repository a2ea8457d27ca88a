//===- Signal.cpp - Fourier transforms and audio features -----------------===//

#include "Builders/Fourier.h"
#include "Builders/Matrices.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

/// Each element's position along `axis`.
static Expr getPositions(Node &node, DType type, const Dims &shape,
                         int64_t axis) {
  return Expr(node, node.iota(DType::I64, shape, axis)).to(type);
}

//===----------------------------------------------------------------------===//
// Fourier transforms
//===----------------------------------------------------------------------===//

static LogicalResult checkLengths(Node &node, const Dims &lengths) {
  auto refuse = [&] {
    return node.refuse("needs lengths in [0, {0}], but has {1}",
                       maxFourierLength, lengths);
  };
  for (Size length : lengths) {
    if (!node.requireAtMost(0, length) ||
        isAtMost(maxFourierLength + 1, length))
      return refuse();
    XLAC_TRY(node.checkShape(length));
    if (!node.requireAtMost(length, maxFourierLength))
      return refuse();
  }
  return success();
}

/// The bins of a real signal's spectrum that do not mirror others.
static Size countBins(Size length) {
  return floorDiv(length, 2) + minimum(length, 1);
}

/// Transforms the `rank` - 1 axes before the last.
static Expr transformOuterAxes(Expr x, int64_t rank, Direction direction) {
  for (int64_t back = 2; back <= rank; ++back)
    x = transformAxis(x, getRank(x) - back, direction);
  return x;
}

static Outputs lowerComplexTransform(Node &node, int64_t rank,
                                     Direction direction) {
  Expr x(node, node.getInput(0));
  Dims lengths = x.getDims().takeBack(rank);
  XLAC_TRY(checkLengths(node, lengths));
  if (getNumElements(x) == 0)
    return x;
  x = transformOuterAxes(transformAxis(x, getRank(x) - 1, direction), rank,
                         direction);
  if (direction == Direction::Forward)
    return x;
  Expr count(node, node.materialize(lengths.getCount(), DType::F64));
  return multiplyParts(x, (1 / count).to(getPartType(x.getDType())));
}

/// The shape of the real side of a transform: the batch, then `fft_length`.
static FailureOr<Dims> getSignalShape(Node &node, int64_t rank) {
  Dims lengths = node.getSizes("fft_length");
  if (std::ssize(lengths) != rank)
    return node.refuse("needs {0} number(s) in 'fft_length', but has {1}", rank,
                       lengths);
  XLAC_TRY(checkLengths(node, lengths));
  Dims shape = node.getDims(node.getInput(0)).dropBack(rank).join(lengths);
  XLAC_TRY(node.checkShape(shape));
  return node.resolve(shape);
}

static Dims getSpectrumShape(Dims signal) {
  signal.back() = countBins(signal.back());
  return signal;
}

/// The input's corner of `shape`, whose last `rank` dimensions are transformed.
/// An empty input counts as zeros. Null if either is empty in every run.
static FailureOr<Value> cropInput(Node &node, const Dims &shape, int64_t rank) {
  Value x = node.getInput(0);
  Dims none(shape.size(), 0), missing = none;
  for (int64_t axis : llvm::seq(getRank(x) - rank, getRank(x))) {
    Size size = node.getDim(x, axis), needed = node.resolve(shape[axis]);
    if (isAtMost(needed, size))
      continue;
    if (!node.requireAtMost(needed * minimum(size, 1), size))
      return node.refuse("needs an input of at least {0} for the fft_length "
                         "{1}, but has {2}",
                         shape, node.getSizes("fft_length"), x);
    if (mayEqual(size, 0))
      missing[axis] = maximum(needed - size, 0);
  }
  if (node.getCount(x) == 0 || shape.getCount() == 0)
    return Value();
  if (missing != none)
    x = node.pad(x, node.splat(getDType(x), {}, 0), none, missing);
  return node.slice(x, none, shape, Shape(shape.size(), 1));
}

/// A transform keeps its precision, so the attribute `name` has no choice.
static LogicalResult checkResultType(Node &node, StringRef name, DType type) {
  if (node.has(name) && node.getType(name) != type)
    return node.refuse("has {0} = {1}, but makes {2} of {3}", name,
                       node.getType(name), type, node.getInput(0));
  return success();
}

static Outputs lowerRealTransform(Node &node, int64_t rank) {
  Dims signal = XLAC_TRY(getSignalShape(node, rank));
  DType type = getComplexType(getDType(node.getInput(0)));
  XLAC_TRY(checkResultType(node, "Tcomplex", type));
  Dims spectrum = getSpectrumShape(signal);
  Value input = XLAC_TRY(cropInput(node, signal, rank));
  if (!input)
    return node.splat(type, spectrum, 0);
  Expr x = transformAxis({node, input}, getRank(input) - 1, spectrum.back(),
                         Direction::Forward);
  return transformOuterAxes(x, rank, Direction::Forward);
}

/// A bin and its mirror image add up to twice the real part of what the bin
/// gives alone, so the missing bins can be zero.
static Outputs lowerInverseRealTransform(Node &node, int64_t rank) {
  Dims signal = XLAC_TRY(getSignalShape(node, rank));
  DType type = getPartType(getDType(node.getInput(0)));
  XLAC_TRY(checkResultType(node, "Treal", type));
  Value input = XLAC_TRY(cropInput(node, getSpectrumShape(signal), rank));
  if (!input)
    return node.splat(type, signal, 0);
  Expr x = transformOuterAxes({node, input}, rank, Direction::Inverse);

  Size length = node.resolve(signal.back()), bins = x.getDims().back();
  Expr bin = getPositions(node, DType::I32, bins, 0);
  Expr copies = ((bin * 2 % bin.splatSize(length)) != 0).to(type) + 1;
  Expr weights = copies / copies.splatSize(signal.takeBack(rank).getCount());
  x = multiplyParts(x, weights);

  Dims none(getRank(x), 0), missing = none;
  missing.back() = length - bins;
  x = {node, node.pad(x, node.splat(x.getDType(), {}, 0), none, missing)};
  return real(transformAxis(x, getRank(x) - 1, Direction::Inverse));
}

//===----------------------------------------------------------------------===//
// Audio features
//===----------------------------------------------------------------------===//

/// In f64 as in TensorFlow: a logarithm usually follows, which would show the
/// error that a loud bin leaves in a quiet one.
static Outputs lowerSpectrogram(Node &node) {
  int64_t window = node.getInt("window_size"), stride = node.getInt("stride");
  if (window < 2 || window > maxFourierLength || stride < 1)
    return node.refuse("needs a window_size in [2, {0}] and a positive stride, "
                       "but has {1} and {2}",
                       maxFourierLength, window, stride);
  Value audio = node.getInput(0);
  Size samples = node.getDim(audio, 0), channels = node.getDim(audio, 1);
  stride = std::min(stride, std::max<int64_t>(samples.getBound(), 1));
  Size frames = maximum(floorDiv(samples - window, stride) + 1, 0);
  auto length = static_cast<int64_t>(llvm::PowerOf2Ceil(window));
  XLAC_TRY(node.checkShape({2, length, frames, channels}));
  if (frames == 0 || channels == 0)
    return node.splat(DType::F32, {channels, frames, countBins(length)}, 0);

  Expr starts = getPositions(node, DType::I64, {frames, window}, 0) * stride;
  Expr positions = starts + getPositions(node, DType::I64, {frames, window}, 1);
  Expr x(node, node.gather(node.transpose(audio, {1, 0}), positions, 1));
  x = x.to(DType::F64);
  Expr phase = getPositions(node, DType::F64, window, 0) *
               (2 * std::numbers::pi / window);
  x = x * spread(0.5 - cos(phase) * 0.5, x);

  Value zero = node.splat(DType::F64, {}, 0);
  x = {node, node.pad(x, zero, {0, 0, 0}, {0, 0, length - window})};
  x = transformAxis(x, 2, countBins(length), Direction::Forward);
  Expr power = getSquaredMagnitude(x).to(DType::F32);
  return node.getBool("magnitude_squared") ? power : sqrt(power);
}

/// [bins, bands]: triangles of equal width on the mel scale, each of which ends
/// at the peaks of its neighbours. The scale's constant factor cancels.
static Expr getMelFilters(Expr frequencies, double lower, double upper,
                          int64_t bands) {
  constexpr double knee = 700;
  Node &node = frequencies.getNode();
  double first = std::log1p(lower / knee);
  double spacing = (std::log1p(upper / knee) - first) / (bands + 1.0);
  Expr place = (log1p(frequencies / knee) - first) / spacing;
  Dims shape = {node.getCount(frequencies), bands};
  Expr peaks = getPositions(node, DType::F64, shape, 1) + 1;
  return relu(1 - abs(Expr(node, node.broadcast(place, shape, {0})) - peaks));
}

/// [bands, coefficients] of the DCT-II.
static Expr getCosines(Node &node, int64_t bands, int64_t coefficients) {
  Expr band = getPositions(node, DType::F64, {bands, coefficients}, 0) + 0.5;
  Expr order = getPositions(node, DType::F64, {bands, coefficients}, 1);
  return cos(order * band * (std::numbers::pi / bands)) *
         std::sqrt(2.0 / bands);
}

/// The filters are computed in the graph, since the sample rate may be a feed.
static Outputs lowerMfcc(Node &node) {
  int64_t bands = node.getInt("filterbank_channel_count");
  int64_t coefficients = node.getInt("dct_coefficient_count");
  double lower = node.getFloat("lower_frequency_limit");
  double upper = node.getFloat("upper_frequency_limit");
  if (!node.requireAtMost(2, node.getDim(node.getInput(0), 2)))
    return node.refuse("needs a spectrogram of two bins or more, but has {0}",
                       node.getInput(0));
  if (coefficients < 1 || coefficients > bands)
    return node.refuse("needs a dct_coefficient_count from 1 to its {0} "
                       "filterbank channels, but has {1}",
                       bands, coefficients);
  if (std::isunordered(lower, upper) || lower < 0 || upper <= lower)
    return node.refuse(
        "needs 0 <= lower_frequency_limit < upper_frequency_limit");
  Dims shape = node.getDims(node.getInput(0));
  Size rows = shape[0] * shape[1], bins = shape[2];
  XLAC_TRY(node.checkShape(
      {std::max({rows.getBound(), bins.getBound(), coefficients}), bands}));

  Expr rate(node, node.getInput(1));
  node.checkAtRunTime(rate > 0, "the sample rate is not positive");
  Expr highest = rate.to(DType::F64) * 0.5;
  Expr binWidth = highest / highest.splatSize(bins - 1);
  Expr firstBin = floor(lower / binWidth + 1.5),
       lastBin = floor(upper / binWidth);
  Expr bin = getPositions(node, DType::F64, bins, 0);
  Expr isUsed = (bin >= spread(firstBin, bin)) & (bin <= spread(lastBin, bin));

  Expr power(node, node.reshape(node.getInput(0), {rows, bins}));
  Expr magnitude =
      sqrt(select(spread(isUsed, power), power, power.splat(0)).to(DType::F64));
  Expr filters =
      getMelFilters(bin * spread(binWidth, bin), lower, upper, bands);
  Expr energy = log(max(Expr(node, node.dot(magnitude, filters)), 1e-12));
  Expr result(node, node.dot(energy, getCosines(node, bands, coefficients)));
  // TensorFlow gives zeros if the filters reach past the last bin.
  result = select(spread(lastBin < lastBin.splatSize(bins), result), result,
                  result.splat(0));
  shape.back() = coefficients;
  return node.reshape(result.to(DType::F32), shape);
}

void legalize::registerSignalOps(OpRegistry &ops) {
  for (int64_t rank : {1, 2, 3}) {
    std::string name = rank == 1 ? "FFT" : "FFT" + std::to_string(rank) + "D";
    std::string ranks = "[" + std::to_string(rank) + "+]";
    StringRef lengths = ", sizes fft_length: {i32}[1]";
    ops.addSized(name, "input: Tcomplex" + ranks, "Tcomplex: {complex}",
                 [rank](Node &node) {
                   return lowerComplexTransform(node, rank, Direction::Forward);
                 });
    ops.addSized("I" + name, "input: Tcomplex" + ranks, "Tcomplex: {complex}",
                 [rank](Node &node) {
                   return lowerComplexTransform(node, rank, Direction::Inverse);
                 });
    ops.addSized("R" + name, "input: Treal" + ranks + lengths,
                 "Treal: {f32 f64}, Tcomplex?: {complex}",
                 [rank](Node &node) { return lowerRealTransform(node, rank); });
    ops.addSized("IR" + name, "input: Tcomplex" + ranks + lengths,
                 "Treal?: {f32 f64}, Tcomplex: {complex}", [rank](Node &node) {
                   return lowerInverseRealTransform(node, rank);
                 });
  }
  ops.addSized("AudioSpectrogram", "input: {f32}[2]",
               "window_size: int, stride: int, magnitude_squared: bool = false",
               lowerSpectrogram);
  ops.addSized(
      "Mfcc", "spectrogram: {f32}[3], sample_rate: {i32}[0]",
      "lower_frequency_limit: float = 20, "
      "upper_frequency_limit: float = 4000, "
      "filterbank_channel_count: int = 40, dct_coefficient_count: int = 13",
      lowerMfcc);
}
