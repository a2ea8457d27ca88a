//===- Approximations.cpp - Transcendental functions on vectors -----------===//
//
// Polynomials are listed from the constant coefficient up. They are minimax
// fits, or interpolate at Chebyshev nodes.
//
//===----------------------------------------------------------------------===//

#include "Approximations.h"

#include "xlac/Backends/Common/Arithmetic.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

#include <array>
#include <cmath>
#include <limits>
#include <numbers>

using namespace mlir;
using namespace xlac;
using core::BinaryKind;

/// exp(r) = P(r), for |r| up to log(2) / 2.
static constexpr std::array narrowExp = {
    1.0,           1.0,           0x1.fffffcp-2, 0x1.555490p-3,
    0x1.5558f4p-5, 0x1.123a36p-7, 0x1.6a23a8p-10};
static constexpr std::array wideExp = {1.0,
                                       1.0,
                                       0x1.0000000000000p-1,
                                       0x1.5555555555557p-3,
                                       0x1.5555555555556p-5,
                                       0x1.111111110ff8bp-7,
                                       0x1.6c16c16c16214p-10,
                                       0x1.a01a01ac9deaap-13,
                                       0x1.a01a01a740781p-16,
                                       0x1.71ddfff655d1ap-19,
                                       0x1.27e4da1e122b4p-22,
                                       0x1.af5282ac13392p-26,
                                       0x1.1f75a3cb67ffap-29};

/// log(1 + r) = r + r^2 P(r), for 1 + r within a factor of sqrt(2) of 1.
static constexpr std::array logTail = {
    -0x1.000000p-1, 0x1.555554p-2,  -0x1.000226p-2,
    0x1.99a01ep-3,  -0x1.54728cp-3, 0x1.22d8f8p-3,
    -0x1.0d81f2p-3, 0x1.05602ep-3,  -0x1.38cf20p-4};

/// tanh(x) = x P(x^2) / Q(x^2), for |x| up to 8.5.
static constexpr std::array tanhNumerator = {1.0, 0x1.12c1bcp-3, 0x1.cf9ca2p-9,
                                             0x1.65581ap-16, 0x1.ec7a74p-27};
static constexpr std::array tanhDenominator = {
    1.0, 0x1.deb62ep-2, 0x1.aa8c8ep-6, 0x1.5fab1ap-12, 0x1.b6b978p-21};

/// erf(x) = x P(x^2) / Q(x^2), for |x| up to 3.92, where it rounds to 1.
static constexpr std::array erfNumerator = {0x1.20dd74p+0,  0x1.85f40cp-3,
                                            0x1.b01e38p-5,  0x1.ed91d0p-9,
                                            0x1.2ab8d2p-12, 0x1.13287ap-19};
static constexpr std::array erfDenominator = {
    1.0,           0x1.01102ap-1,  0x1.d36444p-4,
    0x1.ea833ap-7, 0x1.30c0ccp-10, 0x1.3f896cp-15};

/// erfc(x) = exp(-x^2) * 2 / (2 + x) * P(x / (2 + x)), for x in [0, 9.5].
static constexpr std::array scaledErfc = {1.0,
                                          -0x1.41ba8cp+0,
                                          0x1.f1f0aap-2,
                                          0x1.b76912p-3,
                                          -0x1.e2071ep-4,
                                          -0x1.ab78cap-6,
                                          -0x1.2943f8p-3,
                                          0x1.7b4ee2p-3,
                                          -0x1.dd58f0p-5};

/// sin(r) = r + r^3 P(r^2) and cos(r) = P(r^2), for |r| up to pi/4.
static constexpr std::array sinTail = {-0x1.555556p-3, 0x1.11110ep-7,
                                       -0x1.a0132cp-13, 0x1.6d969ep-19};
static constexpr std::array cosine = {1.0, -0x1.000000p-1, 0x1.55554cp-5,
                                      -0x1.6c0d5ep-10, 0x1.9a3916p-16};

/// atanh(s) = s P(s^2), by its series, to 1e-12 for |s| up to 0.172.
static constexpr std::array atanhSeries = {1.0,     1.0 / 3,  1.0 / 5, 1.0 / 7,
                                           1.0 / 9, 1.0 / 11, 1.0 / 13};

/// The first bits of log(2): so few that an exponent times them is exact in
/// f32.
static constexpr double shortLn2 = 0x1.62e4p-1;

static constexpr double infinity = std::numeric_limits<double>::infinity();

namespace {
/// Arithmetic on the type and width of one value.
class Floats {
public:
  Floats(KernelBuilder &b, Value like)
      : b(b), type(like.getType()),
        dtype(getElementTypeOrSelf(like).isF32() ? DType::F32 : DType::F64) {}

  bool isWide() const { return dtype == DType::F64; }
  Value constant(double value) const { return b.real(type, value); }
  Value add(Value x, double y) const {
    return b.apply<arith::AddFOp>(x, constant(y));
  }
  Value sub(Value x, Value y) const { return b.apply<arith::SubFOp>(x, y); }
  Value mul(Value x, Value y) const { return b.apply<arith::MulFOp>(x, y); }
  Value div(Value x, Value y) const { return b.apply<arith::DivFOp>(x, y); }
  Value fma(Value x, Value y, Value z) const {
    return emitMultiplyAdd(b, dtype, x, y, z);
  }
  Value atMost(Value x, double most) const {
    return emitBinary(b, BinaryKind::Min, dtype, x, constant(most));
  }
  Value clamp(Value x, double least, double most) const {
    return atMost(emitBinary(b, BinaryKind::Max, dtype, x, constant(least)),
                  most);
  }
  Value evaluate(ArrayRef<double> polynomial, Value x, double scale = 1) const {
    Value sum = constant(scale * polynomial.back());
    for (double coefficient : llvm::reverse(polynomial.drop_back()))
      sum = fma(sum, x, constant(scale * coefficient));
    return sum;
  }
  /// x P(x^2) / Q(x^2), for a function that levels off at -1 and 1. Past its
  /// interval the fraction must rise, and be clear of 1 at `limit`, so that it
  /// gives exactly 1 however it is rounded.
  Value saturate(Value x, double limit, ArrayRef<double> numerator,
                 ArrayRef<double> denominator) const {
    x = clamp(x, -limit, limit);
    Value square = mul(x, x), top = mul(x, evaluate(numerator, square));
    return clamp(div(top, evaluate(denominator, square)), -1, 1);
  }

  ArrayRef<double> getExpPolynomial() const {
    return isWide() ? ArrayRef<double>(wideExp) : narrowExp;
  }
  /// To just where exp(x) becomes zero or infinite.
  Value clampExponent(Value x) const {
    return isWide() ? clamp(x, -708.4, 710) : clamp(x, -87.4, 89);
  }

  /// Splits exp(x) into 2 * `half` * exp(`rest`). With half of the power of
  /// two, the greatest finite results need no second step.
  struct Power {
    Value half, rest;
  };
  Power splitExp(Value x) const;

private:
  KernelBuilder &b;
  Type type;
  DType dtype;
};
} // namespace

Floats::Power Floats::splitExp(Value x) const {
  int fractionBits = isWide() ? 52 : 23, bias = isWide() ? 1023 : 127;
  // Adding this rounds to an integer, and leaves the exponent in the last bits.
  double shift = std::ldexp(1.5, fractionBits) + bias - 1;
  Value shifted = fma(x, constant(std::numbers::log2e), constant(shift));
  Value bits = b.castTo<arith::BitcastOp>(
      shifted, b.getIntegerType(8 * getByteWidth(dtype)));
  Value half = b.castTo<arith::BitcastOp>(
      b.apply<arith::ShLIOp>(bits, fractionBits), type);

  // The first part of log(2) is so short that its product is exact.
  double high = isWide() ? 0x1.62e42fefa38p-1 : shortLn2;
  double low = isWide() ? 0x1.ef35793c7673p-45 : std::numbers::ln2 - high;
  Value count = add(shifted, -shift);
  return {half, fma(count, constant(-low), fma(count, constant(-high), x))};
}

Value xlac::approximateExp(KernelBuilder &b, Value x) {
  Floats f(b, x);
  auto [half, rest] = f.splitExp(f.clampExponent(x));
  return f.mul(half, f.evaluate(f.getExpPolynomial(), rest, 2));
}

Value xlac::approximateExpm1(KernelBuilder &b, Value x) {
  Floats f(b, x);
  auto [half, rest] = f.splitExp(f.clampExponent(x));
  Value excess =
      f.fma(f.mul(rest, rest),
            f.evaluate(f.getExpPolynomial().drop_front(2), rest), rest);
  Value result = f.mul(f.fma(half, excess, f.add(half, -0.5)), f.constant(2));
  // Halving would flush the least arguments, which are their own results.
  Value isTiny = b.compare(arith::CmpFPredicate::OLT,
                           math::AbsFOp::create(b, x), f.constant(0x1p-60));
  return b.select(isTiny, x, result);
}

namespace {
/// An f32 as 2^exponent * mantissa, with an i32 and a number within a factor of
/// sqrt(2) of 1.
struct Scientific {
  Value exponent, mantissa;
};
} // namespace

/// For a positive normal number.
static Scientific splitNearOne(KernelBuilder &b, Value x) {
  constexpr int64_t rootOfHalf = 0x3f3504f3;
  Value bits = b.castTo<arith::BitcastOp>(x, b.getI32Type());
  Value exponent =
      b.apply<arith::ShRSIOp>(b.apply<arith::SubIOp>(bits, rootOfHalf), 23);
  bits = b.apply<arith::SubIOp>(bits, b.apply<arith::ShLIOp>(exponent, 23));
  return {exponent, b.castTo<arith::BitcastOp>(bits, b.getF32Type())};
}

/// log(x) + `small`, given the parts of x wherever it is positive and finite.
static Value finishLog(KernelBuilder &b, Value x, Scientific parts,
                       Value small) {
  Floats f(b, x);
  Value count = b.castTo<arith::SIToFPOp>(parts.exponent, b.getF32Type());
  Value rest = f.add(parts.mantissa, -1);
  small = f.fma(count, f.constant(std::numbers::ln2 - shortLn2), small);
  small = f.fma(f.mul(rest, rest), f.evaluate(logTail, rest), small);
  Value result =
      f.fma(count, f.constant(shortLn2), b.apply<arith::AddFOp>(rest, small));

  auto replace = [&](arith::CmpFPredicate predicate, double limit, Value by) {
    result = b.select(b.compare(predicate, x, f.constant(limit)), by, result);
  };
  replace(arith::CmpFPredicate::UEQ, infinity, x);
  replace(arith::CmpFPredicate::OLT, 0, f.constant(NAN));
  replace(arith::CmpFPredicate::OEQ, 0, f.constant(-infinity));
  return result;
}

Value xlac::approximateLog(KernelBuilder &b, Value x) {
  Floats f(b, x);
  // Where denormals count as zero, the product is zero. Everything is decided
  // by the product, so no bits of a denormal are taken for an exponent.
  Value isDenormal =
      b.compare(arith::CmpFPredicate::OLT, x, f.constant(0x1p-126));
  x = b.select(isDenormal, f.mul(x, f.constant(0x1p23)), x);
  Scientific parts = splitNearOne(b, x);
  parts.exponent = b.select(
      isDenormal, b.apply<arith::SubIOp>(parts.exponent, 23), parts.exponent);
  return finishLog(b, x, parts, f.constant(-0.0));
}

Value xlac::approximateLog1p(KernelBuilder &b, Value x) {
  Floats f(b, x);
  Value sum = f.add(x, 1), lost = f.sub(x, f.add(sum, -1));
  return b.select(b.compare(arith::CmpFPredicate::OEQ, sum, f.constant(1)), x,
                  finishLog(b, sum, splitNearOne(b, sum), f.div(lost, sum)));
}

Value xlac::approximateTanh(KernelBuilder &b, Value x) {
  Floats f(b, x);
  if (!f.isWide())
    return f.saturate(x, 10, tanhNumerator, tanhDenominator);
  // As g / (g + 2) for g = exp(2x) - 1, which has no cancellation.
  Value size = f.atMost(math::AbsFOp::create(b, x), 20);
  Value growth = approximateExpm1(b, f.mul(size, f.constant(2)));
  return math::CopySignOp::create(b, f.div(growth, f.add(growth, 2)), x);
}

Value xlac::approximateErf(KernelBuilder &b, Value x) {
  return Floats(b, x).saturate(x, 6, erfNumerator, erfDenominator);
}

Value xlac::approximateErfc(KernelBuilder &b, Value x) {
  Floats f(b, x);
  Value size = f.atMost(math::AbsFOp::create(b, x), 9.34);
  Value opposite = arith::NegFOp::create(b, size);
  Value exponent = f.mul(opposite, size);
  auto [half, rest] = f.splitExp(exponent);
  // What the square lost in rounding would grow with the exponent.
  rest = f.sub(rest, f.fma(size, size, exponent));

  Value inverse = f.div(f.constant(1), f.add(size, 2));
  Value factor =
      f.mul(inverse, f.evaluate(scaledErfc, f.mul(size, inverse), 4));
  Value tail = f.mul(f.mul(factor, f.evaluate(narrowExp, rest)), half);
  return b.select(b.compare(arith::CmpFPredicate::OLT, x, f.constant(0)),
                  f.sub(f.constant(2), tail), tail);
}

/// Takes whole quadrants off in f64, where their product with the first part of
/// pi/2 is exact.
Value xlac::approximateSin(KernelBuilder &b, Value x, int64_t quadrants,
                           Fallback fallback) {
  Floats f(b, x);
  auto usual = [&] {
    constexpr double shift = 0x1.8p23;
    Value shifted =
        f.fma(x, f.constant(2 / std::numbers::pi), f.constant(shift));
    Value count =
        b.castTo<arith::ExtFOp>(f.add(shifted, -shift), b.getF64Type());
    Value rest = b.castTo<arith::ExtFOp>(x, b.getF64Type());
    Floats wide(b, rest);
    rest = wide.fma(count, wide.constant(-0x1.921fb544p+0), rest);
    rest = wide.fma(count, wide.constant(-0x1.0b4611a626331p-34), rest);
    rest = b.castTo<arith::TruncFOp>(rest, b.getF32Type());

    Value square = f.mul(rest, rest);
    Value sine = math::CopySignOp::create(
        b, f.fma(f.mul(rest, square), f.evaluate(sinTail, square), rest), rest);
    Value quadrant = b.apply<arith::AddIOp>(
        b.castTo<arith::BitcastOp>(shifted, b.getI32Type()), quadrants);
    auto hasBit = [&](int64_t bit) {
      return b.compare(arith::CmpIPredicate::ne,
                       b.apply<arith::AndIOp>(quadrant, bit), 0);
    };
    Value size = b.select(hasBit(1), f.evaluate(cosine, square), sine);
    return b.select(hasBit(2), arith::NegFOp::create(b, size), size);
  };
  return b.ifAll(b.compare(arith::CmpFPredicate::OLT,
                           math::AbsFOp::create(b, x), f.constant(0x1p16)),
                 x.getType(), usual, fallback);
}

/// As exp(y log x) in f64, which has the digits that a large product costs.
Value xlac::approximatePow(KernelBuilder &b, Value x, Value y,
                           Fallback fallback) {
  int64_t width = std::max(getWidth(x), getWidth(y));
  x = b.splat(x, width);
  y = b.splat(y, width);
  Floats f(b, x);
  auto usual = [&] {
    auto [n, m] = splitNearOne(b, x);
    m = b.castTo<arith::ExtFOp>(m, b.getF64Type());
    Floats wide(b, m);
    Value s = wide.div(wide.add(m, -1), wide.add(m, 1));
    Value logarithm =
        wide.fma(s, wide.evaluate(atanhSeries, wide.mul(s, s), 2),
                 wide.mul(b.castTo<arith::SIToFPOp>(n, b.getF64Type()),
                          wide.constant(std::numbers::ln2)));
    // As good as infinite, but its product with zero is zero.
    logarithm = b.select(b.compare(arith::CmpFPredicate::OEQ, x, f.constant(0)),
                         wide.constant(-1e100), logarithm);
    Value power = approximateExp(
        b, wide.mul(logarithm, b.castTo<arith::ExtFOp>(y, b.getF64Type())));
    return b.castTo<arith::TruncFOp>(power, b.getF32Type());
  };
  constexpr int64_t leastNormalBits = 0x00800000, infinityBits = 0x7f800000;
  Value bits = b.castTo<arith::BitcastOp>(x, b.getI32Type());
  Value isNormal = b.compare(arith::CmpIPredicate::ult,
                             b.apply<arith::SubIOp>(bits, leastNormalBits),
                             infinityBits - leastNormalBits);
  Value isZero = b.compare(arith::CmpIPredicate::eq, bits, 0);
  Value isPlain =
      b.both(b.apply<arith::OrIOp>(isNormal, isZero),
             b.compare(arith::CmpFPredicate::OLT, math::AbsFOp::create(b, y),
                       f.constant(infinity)));
  return b.ifAll(isPlain, x.getType(), usual, fallback);
}
