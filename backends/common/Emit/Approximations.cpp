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

/// 2 atanh(s) = 2s + s^3 P(s^2), for |s| up to 0.172.
static constexpr std::array wideAtanhTail = {
    0x1.5555555555558p-1, 0x1.99999999952d8p-2, 0x1.2492492df26cep-2,
    0x1.c71c62e40b94ep-3, 0x1.7462b5152e8a6p-3, 0x1.39fe52a20dc69p-3,
    0x1.2b58f4c8d5f63p-3};

/// atan(t) = t + t^3 P(t^2), for |t| up to 1.
static constexpr std::array narrowAtanTail = {
    -0x1.555554p-2, 0x1.99983cp-3,  -0x1.246cd2p-3,
    0x1.c3f168p-4,  -0x1.6295f8p-4, 0x1.0001c6p-4,
    -0x1.25dc12p-5, 0x1.ba9f66p-7,  -0x1.38de56p-9};
static constexpr std::array wideAtanTail = {
    -0x1.5555555555555p-2,  0x1.99999999998f9p-3,  -0x1.249249248c7dap-3,
    0x1.c71c71c472843p-4,   -0x1.745d16f26d0a3p-4, 0x1.3b13aaf4aba4ap-4,
    -0x1.1110bfea8ed5ep-4,  0x1.e1dc0d7679adcp-5,  -0x1.af00bd568a3d2p-5,
    0x1.854a7b99af61dp-5,   -0x1.60ebd1489b946p-5, 0x1.3d3f26d5ea7ffp-5,
    -0x1.147b2825d82f6p-5,  0x1.c3ac54a572735p-6,  -0x1.4b974a27ac39fp-6,
    0x1.a1fe88baf72d4p-7,   -0x1.aef1a8e977bf8p-8, 0x1.57cc888719aap-9,
    -0x1.8a2f3ae537bb1p-11, 0x1.1f0adb240a1fbp-13, -0x1.8d087295ab9f4p-17};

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
static constexpr std::array narrowSinTail = {-0x1.555556p-3, 0x1.11110ep-7,
                                             -0x1.a0132cp-13, 0x1.6d969ep-19};
static constexpr std::array narrowCosine = {1.0, -0x1.000000p-1, 0x1.55554cp-5,
                                            -0x1.6c0d5ep-10, 0x1.9a3916p-16};
static constexpr std::array wideSinTail = {
    -0x1.5555555555555p-3, 0x1.111111111111p-7,    -0x1.a01a01a01990ap-13,
    0x1.71de3a545b148p-19, -0x1.ae6454093c147p-26, 0x1.61217781a8ccdp-33,
    -0x1.ab13654fd392ap-41};
static constexpr std::array wideCosine = {1.0,
                                          -0x1p-1,
                                          0x1.5555555555551p-5,
                                          -0x1.6c16c16c15d19p-10,
                                          0x1.a01a019dd582p-16,
                                          -0x1.27e4f8da8357ap-22,
                                          0x1.1eea7724feaf4p-29,
                                          -0x1.8ff51fb0679f6p-37};

/// pi/2 as a sum. All parts but the last are so short that their products with
/// up to 2^28 quadrants, or for f64 with 2^16, are exact in f64.
static constexpr std::array halfPiForNarrow = {0x1.921fb5p+0, 0x1.110b46p-26,
                                               0x1.1a62633145c07p-54};
static constexpr std::array halfPiForWide = {0x1.921fb544p+0, 0x1.0b4611a6p-34,
                                             0x1.3198a2e037073p-69};

/// atanh(s) = s P(s^2), by its series, to 1e-12 for |s| up to 0.172.
static constexpr std::array atanhSeries = {1.0,     1.0 / 3,  1.0 / 5, 1.0 / 7,
                                           1.0 / 9, 1.0 / 11, 1.0 / 13};

static constexpr double infinity = std::numeric_limits<double>::infinity();

namespace {
/// Arithmetic on the type and width of one value.
class Floats {
public:
  Floats(KernelBuilder &b, Value like)
      : b(b), type(like.getType()),
        dtype(getElementTypeOrSelf(like).isF32() ? DType::F32 : DType::F64) {}

  bool isWide() const { return dtype == DType::F64; }
  int getFractionBits() const { return isWide() ? 52 : 23; }
  Type getBitsType() const { return b.getIntegerType(8 * getByteWidth(dtype)); }
  ArrayRef<double> choose(ArrayRef<double> narrow,
                          ArrayRef<double> wide) const {
    return isWide() ? wide : narrow;
  }
  /// log(2) as a sum. The first part is so short that its product with an
  /// exponent is exact.
  std::pair<double, double> splitLn2() const {
    constexpr double high = 0x1.62e4p-1;
    return isWide() ? std::pair(0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45)
                    : std::pair(high, std::numbers::ln2 - high);
  }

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
  int fractionBits = getFractionBits(), bias = isWide() ? 1023 : 127;
  // Adding this rounds to an integer, and leaves the exponent in the last bits.
  double shift = std::ldexp(1.5, fractionBits) + bias - 1;
  Value shifted = fma(x, constant(std::numbers::log2e), constant(shift));
  Value bits = b.castTo<arith::BitcastOp>(shifted, getBitsType());
  Value half = b.castTo<arith::BitcastOp>(
      b.apply<arith::ShLIOp>(bits, fractionBits), type);

  auto [high, low] = splitLn2();
  Value count = add(shifted, -shift);
  return {half, fma(count, constant(-low), fma(count, constant(-high), x))};
}

Value xlac::approximateExp(KernelBuilder &b, Value x) {
  Floats f(b, x);
  auto [half, rest] = f.splitExp(f.clampExponent(x));
  return f.mul(half, f.evaluate(f.choose(narrowExp, wideExp), rest, 2));
}

Value xlac::approximateExpm1(KernelBuilder &b, Value x) {
  Floats f(b, x);
  auto [half, rest] = f.splitExp(f.clampExponent(x));
  Value excess =
      f.fma(f.mul(rest, rest),
            f.evaluate(f.choose(narrowExp, wideExp).drop_front(2), rest), rest);
  Value result = f.mul(f.fma(half, excess, f.add(half, -0.5)), f.constant(2));
  // Halving would flush the least arguments, which are their own results.
  Value isTiny = b.compare(arith::CmpFPredicate::OLT,
                           math::AbsFOp::create(b, x), f.constant(0x1p-60));
  return b.select(isTiny, x, result);
}

namespace {
/// A float as 2^exponent * mantissa, with an integer and a number within a
/// factor of sqrt(2) of 1.
struct Scientific {
  Value exponent, mantissa;
};
} // namespace

/// For a positive normal number.
static Scientific splitNearOne(KernelBuilder &b, Value x) {
  Floats f(b, x);
  int64_t rootOfHalf = f.isWide() ? 0x3fe6a09e667f3bcd : 0x3f3504f3;
  Value bits = b.castTo<arith::BitcastOp>(x, f.getBitsType());
  Value exponent = b.apply<arith::ShRSIOp>(
      b.apply<arith::SubIOp>(bits, rootOfHalf), f.getFractionBits());
  bits = b.apply<arith::SubIOp>(
      bits, b.apply<arith::ShLIOp>(exponent, f.getFractionBits()));
  // Few CPUs convert vectors of i64.
  return {b.resizeInteger(exponent, b.getI32Type(), /*isSigned=*/true),
          b.castTo<arith::BitcastOp>(bits, x.getType())};
}

/// log(1 + r) - r + `small`, for 1 + r within a factor of sqrt(2) of 1.
static Value addLogTail(const Floats &f, Value r, Value small) {
  if (!f.isWide())
    return f.fma(f.mul(r, r), f.evaluate(logTail, r), small);
  // The logarithm is 2 atanh(s), and 2s = r - h + s h for h = r^2 / 2.
  Value s = f.div(r, f.add(r, 2)), square = f.mul(s, s);
  Value h = f.mul(f.mul(r, r), f.constant(0.5));
  Value factor = f.fma(square, f.evaluate(wideAtanhTail, square), h);
  return f.sub(f.fma(s, factor, small), h);
}

/// log(x) + `small`, given the parts of x wherever it is positive and finite.
static Value finishLog(KernelBuilder &b, Value x, Scientific parts,
                       Value small) {
  Floats f(b, x);
  auto [high, low] = f.splitLn2();
  Value count = b.castTo<arith::SIToFPOp>(parts.exponent, x.getType());
  Value rest = f.add(parts.mantissa, -1);
  small = addLogTail(f, rest, f.fma(count, f.constant(low), small));
  Value result =
      f.fma(count, f.constant(high), b.apply<arith::AddFOp>(rest, small));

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
  int shift = f.getFractionBits();
  Value isDenormal = b.compare(arith::CmpFPredicate::OLT, x,
                               f.constant(f.isWide() ? 0x1p-1022 : 0x1p-126));
  x = b.select(isDenormal, f.mul(x, f.constant(std::ldexp(1, shift))), x);
  Scientific parts = splitNearOne(b, x);
  parts.exponent =
      b.select(isDenormal, b.apply<arith::SubIOp>(parts.exponent, shift),
               parts.exponent);
  return finishLog(b, x, parts, f.constant(-0.0));
}

Value xlac::approximateLog1p(KernelBuilder &b, Value x) {
  Floats f(b, x);
  Value sum = f.add(x, 1), lost = f.sub(x, f.add(sum, -1));
  return b.select(b.compare(arith::CmpFPredicate::OEQ, sum, f.constant(1)), x,
                  finishLog(b, sum, splitNearOne(b, sum), f.div(lost, sum)));
}

/// Finds the angle to the nearer axis, and adds it to that axis' own.
Value xlac::approximateAtan2(KernelBuilder &b, Value y, Value x) {
  using enum arith::CmpFPredicate;
  int64_t width = std::max(getWidth(x), getWidth(y));
  x = b.splat(x, width);
  y = b.splat(y, width);
  Floats f(b, x);
  Value zero = f.constant(0), one = f.constant(1);
  Value across = math::AbsFOp::create(b, x), up = math::AbsFOp::create(b, y);
  Value isSteep = b.compare(OGT, up, across);
  Value least = b.select(isSteep, across, up);
  Value slope = f.div(least, b.select(isSteep, up, across));
  // Two infinities lie on a diagonal, and two zeros on the x axis.
  slope = b.select(b.compare(OEQ, across, up),
                   b.select(b.compare(OEQ, up, zero), zero, one), slope);

  Value isLeft = b.compare(arith::CmpIPredicate::slt,
                           b.castTo<arith::BitcastOp>(x, f.getBitsType()), 0);
  slope = b.select(b.apply<arith::XOrIOp>(isSteep, isLeft),
                   arith::NegFOp::create(b, slope), slope);
  Value quadrants =
      b.select(isSteep, one, b.select(isLeft, f.constant(2), zero));
  constexpr double halfPi = std::numbers::pi / 2;
  double high = f.isWide() ? halfPi : static_cast<float>(halfPi);
  double low = f.isWide() ? 0x1.1a62633145c07p-54 : halfPi - high;
  Value square = f.mul(slope, slope);
  Value small =
      f.fma(f.mul(slope, square),
            f.evaluate(f.choose(narrowAtanTail, wideAtanTail), square),
            f.mul(quadrants, f.constant(low)));
  Value angle =
      f.fma(quadrants, f.constant(high), b.apply<arith::AddFOp>(slope, small));
  return math::CopySignOp::create(b, angle, y);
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

/// Takes whole quadrants off in f64.
Value xlac::approximateSin(KernelBuilder &b, Value x, int64_t quadrants,
                           Fallback fallback) {
  Floats f(b, x);
  DType type = f.isWide() ? DType::F64 : DType::F32;
  auto usual = [&] {
    constexpr double shift = 0x1.8p52;
    Value rest = emitConvert(b, type, DType::F64, x);
    Floats wide(b, rest);
    Value shifted = wide.fma(rest, wide.constant(2 / std::numbers::pi),
                             wide.constant(shift));
    Value count = wide.add(shifted, -shift);
    ArrayRef<double> parts = f.choose(halfPiForNarrow, halfPiForWide);
    auto addTimesCount = [&](Value sum, double factor) {
      return wide.fma(count, wide.constant(factor), sum);
    };
    Value exact = addTimesCount(rest, -parts[0]);
    rest = addTimesCount(exact, -parts[1]);
    if (f.isWide()) {
      // What that lost in rounding joins the last part, to be rounded once.
      Value lost = addTimesCount(wide.sub(rest, exact), parts[1]);
      rest = wide.sub(rest, addTimesCount(lost, parts[2]));
    } else {
      rest = emitConvert(b, DType::F64, type, addTimesCount(rest, -parts[2]));
    }

    Value square = f.mul(rest, rest);
    Value tail = f.evaluate(f.choose(narrowSinTail, wideSinTail), square);
    Value sine = math::CopySignOp::create(
        b, f.fma(f.mul(rest, square), tail, rest), rest);
    Value cosine = f.evaluate(f.choose(narrowCosine, wideCosine), square);
    Value bits = b.castTo<arith::BitcastOp>(shifted, b.getI64Type());
    Value quadrant = b.apply<arith::AddIOp>(
        b.resizeInteger(bits, f.getBitsType(), /*isSigned=*/true), quadrants);
    auto hasBit = [&](int64_t bit) {
      return b.compare(arith::CmpIPredicate::ne,
                       b.apply<arith::AndIOp>(quadrant, bit), 0);
    };
    Value size = b.select(hasBit(1), cosine, sine);
    return b.select(hasBit(2), arith::NegFOp::create(b, size), size);
  };
  return b.ifAll(b.compare(arith::CmpFPredicate::OLT,
                           math::AbsFOp::create(b, x),
                           f.constant(f.isWide() ? 0x1p16 : 0x1p28)),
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
