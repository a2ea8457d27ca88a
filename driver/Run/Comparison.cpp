//===- Comparison.cpp - How far an output is from the expected one --------===//

#include "Comparison.h"

#include "Elements.h"

#include "xlac/Reference/Evaluate.h"

using namespace xlac;

static std::optional<double> getGivenTolerance(const VerifyOptions &options) {
  return options.narrowsNumbers() ? std::nullopt : options.tolerance;
}

bool xlac::judgesByTolerance(const VerifyOptions &options) {
  return getGivenTolerance(options) || options.fastMath ||
         options.precision != Precision::F32;
}

static double getTolerance(DType type, const VerifyOptions &options) {
  if (!isRounded(type))
    return 0;
  double usual = getUsualTolerance(type);
  // TF32 has as many digits as f16. Products of bytes are exact.
  if (options.precision != Precision::F32 &&
      options.precision != Precision::Int8 && getPartType(type) != DType::F64)
    usual =
        std::max(usual, getUsualTolerance(options.precision == Precision::BF16
                                              ? DType::BF16
                                              : DType::F16));
  return getGivenTolerance(options).value_or(usual);
}

Expected<SmallVector<Expectation>>
xlac::getExpectations(Interpreter &interpreter, ArrayRef<Tensor> inputs,
                      const VerifyOptions &options, Unbounded unbounded) {
  // An output may be a constant of the module, which later phases free.
  SmallVector<Expectation> expectations;
  if (judgesByTolerance(options)) {
    Expected<SmallVector<Tensor>> outputs = interpreter.run(inputs);
    if (!outputs)
      return outputs.takeError();
    for (const Tensor &output : *outputs)
      expectations.push_back({output.clone(), std::nullopt,
                              getTolerance(output.getDType(), options)});
    return expectations;
  }
  auto outputs = interpreter.runWithBounds(inputs);
  if (!outputs)
    return outputs.takeError();
  for (const BoundedTensor &output : *outputs) {
    Tensor bounds = output.getBounds();
    expectations.push_back({output.value.clone(), bounds, std::nullopt});
    if (unbounded == Unbounded::UseTolerance &&
        2 * llvm::count(bounds.getElements<double>(), HUGE_VAL) >
            bounds.getNumElements())
      expectations.back().tolerance =
          getTolerance(output.value.getDType(), options);
  }
  return expectations;
}

/// Infinite unless NaN and infinities are in the same places.
static double getDistance(double actual, double expected) {
  if (actual == expected || (std::isnan(actual) && std::isnan(expected)))
    return 0;
  double distance = std::abs(actual - expected);
  return std::isnan(distance) ? HUGE_VAL : distance;
}

static std::vector<double> getDistances(const Tensor &actual,
                                        const Tensor &expected) {
  std::vector<double> distances(expected.getNumElements());
  DType type = expected.getDType();
  if (isRounded(type)) {
    for (auto [index, distance] : llvm::enumerate(distances)) {
      std::complex<double> left = getNumber(actual, index);
      std::complex<double> right = getNumber(expected, index);
      distance = std::hypot(getDistance(left.real(), right.real()),
                            getDistance(left.imag(), right.imag()));
    }
    return distances;
  }
  if (isString(type)) {
    for (auto [index, distance] : llvm::enumerate(distances))
      distance = actual.getElements<StringRef>()[index] !=
                 expected.getElements<StringRef>()[index];
    return distances;
  }
  // A double cannot tell all integers of 64 bits apart, but their bytes do.
  int64_t width = getByteWidth(type);
  Tensor left = convert(actual, DType::F64);
  Tensor right = convert(expected, DType::F64);
  for (auto [index, distance] : llvm::enumerate(distances))
    if (actual.getBytes().slice(index * width, width) !=
        expected.getBytes().slice(index * width, width))
      distance = std::max(1.0, std::abs(left.getElements<double>()[index] -
                                        right.getElements<double>()[index]));
  return distances;
}

/// The size of the largest finite element of a tensor of floats.
static double getScale(const Tensor &expected) {
  // Compiled code may flush denormals, so tiny outputs count as equal.
  double scale =
      getPartType(expected.getDType()) == DType::F64 ? 1e-290 : 1e-30;
  for (int64_t index : llvm::seq(expected.getNumElements()))
    if (double size = std::abs(getNumber(expected, index)); std::isfinite(size))
      scale = std::max(scale, size);
  return scale;
}

Comparison Comparison::of(const Tensor &actual, const Expectation &expected) {
  if (actual.getShape() != expected.value.getShape())
    return {.mismatches = expected.tolerance == HUGE_VAL ? 0 : 1};
  bool rounds = isRounded(expected.value.getDType());
  double scale = rounds ? getScale(expected.value) : 1;
  // Without a bound, NaN or an infinity is one of several right results.
  auto isOpenOverflow = [&](int64_t index) {
    return expected.bounds && rounds &&
           !std::isfinite(std::abs(getNumber(expected.value, index)));
  };
  Comparison result;
  double worstDistance = 0;
  for (auto [index, distance] :
       llvm::enumerate(getDistances(actual, expected.value))) {
    double allowed = expected.bounds
                         ? expected.bounds->getElements<double>()[index]
                         : HUGE_VAL;
    result.unbounded += expected.bounds && std::isinf(allowed);
    if (expected.tolerance && std::isinf(allowed) && !isOpenOverflow(index))
      allowed = *expected.tolerance * scale;
    if (distance == 0 || std::isinf(allowed))
      continue;
    result.mismatches += distance > allowed;
    result.error = std::max(result.error, distance / scale);
    // Among elements that must be equal, the distance itself decides.
    double share = distance / allowed;
    if (std::pair(share, distance) > std::pair(result.share, worstDistance)) {
      result.share = share;
      result.worst = index;
      result.allowed = allowed;
      worstDistance = distance;
    }
  }
  if (result.mismatches <= expected.strays)
    std::swap(result.mismatches, result.strays);
  return result;
}

Comparison Comparison::exactly(const Tensor &actual, const Tensor &expected) {
  return of(actual, {expected, std::nullopt, 0});
}

bool xlac::allMatch(ArrayRef<Tensor> actual, ArrayRef<Expectation> expected) {
  return llvm::all_of(llvm::zip_equal(actual, expected), [](auto pair) {
    return Comparison::of(std::get<0>(pair), std::get<1>(pair)).mismatches == 0;
  });
}
