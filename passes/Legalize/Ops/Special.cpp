//===- Special.cpp - Special functions ------------------------------------===//
//
// All are computed in f64 and rounded once, so one expansion serves every type.
//
//===----------------------------------------------------------------------===//

#include "Builders/FittedFunctions.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

using std::numbers::pi;

/// B(2), B(4) and so on.
static constexpr double bernoulli[] = {
    1.0 / 6,       -1.0 / 30, 1.0 / 42,      -1.0 / 30,     5.0 / 66,
    -691.0 / 2730, 7.0 / 6,   -3617.0 / 510, 43867.0 / 798, -174611.0 / 330};

/// From here on, the asymptotic series in those numbers reach the precision of
/// f64. Recurrences move an argument up by as much.
static constexpr int64_t shift = 10;

/// The sum of coefficient(k) * x^k for k below `count`.
static Expr buildPolynomial(Expr x, int count,
                            function_ref<double(int)> coefficient) {
  Expr sum = x.splat(coefficient(count - 1));
  for (int k = count - 2; k >= 0; --k)
    sum = sum * x + coefficient(k);
  return sum;
}

static Expr replaceWhere(Expr condition, double number, Expr otherwise) {
  return select(condition, otherwise.splat(number), otherwise);
}

static Expr isWhole(Expr x) { return x == floor(x); }

/// An angle with the tangent of pi * x, found before the product is rounded.
static Expr reduceHalfTurns(Expr x) {
  return (x - x.apply(UnaryKind::RoundEven)) * pi;
}

//===----------------------------------------------------------------------===//
// The gamma function and its derivatives
//===----------------------------------------------------------------------===//

/// Stirling's series, for x >= 0.
static Expr buildPositiveLgamma(Expr x) {
  Expr isSmall = x < shift, z = select(isSmall, x + shift, x), product = x;
  for (int64_t k = 1; k < shift; ++k)
    product = product * (x + k);
  Expr series = buildPolynomial(1 / (z * z), std::size(bernoulli), [](int k) {
    return bernoulli[k] / ((2 * k + 2) * (2 * k + 1));
  });
  Expr result =
      (z - 0.5) * (log(z) - 1) + (std::log(2 * pi) - 1) / 2 + series / z;
  return replaceWhere((x == 1) | (x == 2), 0,
                      select(isSmall, result - log(product), result));
}

static Expr buildLgamma(Expr x) {
  Expr positive = buildPositiveLgamma(select(x < 0, 1 - x, x));
  Expr reflected = log(pi / abs(sin(reduceHalfTurns(x)))) - positive;
  return replaceWhere(x == -INFINITY, INFINITY,
                      select(x < 0, reflected, positive));
}

static Expr buildDigamma(Expr x) {
  Expr y = select(x < 0, 1 - x, x), z = y + shift, inverse = 1 / (z * z);
  Expr series = buildPolynomial(inverse, std::size(bernoulli), [](int k) {
    return bernoulli[k] / (2 * k + 2);
  });
  Expr result = log(z) - 0.5 / z - series * inverse;
  for (int64_t k = shift - 1; k >= 0; --k)
    result = result - 1 / (y + k);
  Expr angle = reduceHalfTurns(x);
  return replaceWhere(
      (x <= 0) & isWhole(x), NAN,
      select(x < 0, result - pi * cos(angle) / sin(angle), result));
}

/// `base` to the power -x, for a base that is not negative. By way of the
/// logarithm it is quicker, and loses only digits that f32 lacks.
static Expr buildInversePower(Expr base, Expr x) {
  if (getDType(x.getNode().getInput(0)) == DType::F64)
    return pow(base, -x);
  return replaceWhere(base == 1, 1, exp(log(base) * -x));
}

/// The Euler-Maclaurin formula, for q > 0.
static Expr buildPositiveZeta(Expr x, Expr q) {
  // The first terms lie along a new dimension, so they share one power.
  Node &node = x.getNode();
  Dims shape = Dims(shift).join(x.getDims());
  auto spread = [&](Expr y) { return Expr(node, node.broadcastTo(y, shape)); };
  Expr k = Expr(node, node.iota(DType::I32, shape, 0)).to(DType::F64);
  Expr head(node,
            node.reduce(Combiner::Sum,
                        buildInversePower(spread(q) + k, spread(x)), {0}));

  Expr a = q + shift, inverse = 1 / (a * a), term = x / a / 2;
  Expr tail = a / (x - 1) + 0.5;
  for (auto [index, number] : llvm::enumerate(bernoulli)) {
    double order = 2.0 * (index + 1);
    tail = tail + term * number;
    term = term * (x + (order - 1)) * (x + order) * inverse /
           ((order + 1) * (order + 2));
  }
  Expr power = buildInversePower(a, x);
  return head + replaceWhere(power == 0, 0, power * tail);
}

/// For a negative q the terms with a negative base, which need a whole x, are
/// the difference of two more such sums.
static Expr buildZeta(Expr x, Expr q) {
  Expr fraction = q - floor(q), isEven = isWhole(x / 2);
  Expr result = buildPositiveZeta(x, select(q < 0, fraction, q));
  Expr negative =
      buildPositiveZeta(x, ceil(q) - q) - buildPositiveZeta(x, 1 - q);
  result = select(q < 0, result + select(isEven, negative, -negative), result);
  result = select((q <= 0) & isWhole(q),
                  replaceWhere(isEven, INFINITY, x.splat(NAN)), result);
  result = replaceWhere((x < 1) | ((q <= 0) & (x != floor(x))), NAN, result);
  return replaceWhere(x == 1, INFINITY, result);
}

static Expr buildPolygamma(Expr n, Expr x) {
  Expr size = exp(buildPositiveLgamma(n + 1)) * buildZeta(n + 1, x);
  return replaceWhere(
      (n < 0) | (n != floor(n)), NAN,
      select(n == 0, buildDigamma(x), select(isWhole(n / 2), -size, size)));
}

//===----------------------------------------------------------------------===//
// Incomplete gamma and beta functions
//===----------------------------------------------------------------------===//

namespace {
struct PartialFraction {
  Expr numerator, denominator;
};
} // namespace

/// The fractions below take a few times the square root of their parameters.
static constexpr int64_t maxFractionTerms = 100'000;

/// first + a(1) / (b(1) + a(2) / (b(2) + ...)), by Lentz's method. An element
/// stops changing once it has settled, so it does not depend on the others.
static Expr buildContinuedFraction(Expr first,
                                   function_ref<PartialFraction(Expr)> term) {
  Node &node = first.getNode();
  OpBuilder &builder = node.getBuilder();
  auto avoidZero = [](Expr x) { return replaceWhere(x == 0, 1e-150, x); };
  Values initial = {node.splat(DType::Bool, {}, 1),
                    node.splat(DType::F64, {}, 1),
                    node.splat(DType::Bool, node.getDims(first), 1),
                    first,
                    first,
                    first.splat(0)};
  auto types = llvm::to_vector(ValueRange(initial).getTypes());
  auto loop = core::WhileOp::create(builder, node.getLoc(), types, initial);
  OpBuilder::InsertionGuard guard(builder);
  Block *body =
      builder.createBlock(&loop.getRegion(), {}, types,
                          SmallVector<Location>(types.size(), node.getLoc()));
  for (auto [value, argument, result] :
       llvm::zip_equal(initial, body->getArguments(), loop.getResults()))
    for (Value carried : {Value(argument), Value(result)})
      node.getLegalizer().getSizes().setDims(carried, node.getDims(value));
  auto current = [&](int index) {
    return Expr(node, body->getArgument(index));
  };
  Expr n = current(1), isMoving = current(2), value = current(3);

  auto [a, b] = term({node, node.broadcastTo(n, node.getDims(first))});
  Expr upper = avoidZero(b + a / current(4));
  Expr lower = 1 / avoidZero(b + a * current(5));
  Expr ratio = upper * lower;
  value = select(isMoving, value * ratio, value);
  isMoving = isMoving & (abs(ratio - 1) >
                         std::max(0x1p-50, getErrorBelowRounding(node) / 8));
  Expr isAnyMoving(
      node, node.reduce(Combiner::Max, isMoving, getSequence(getRank(first))));
  Values next = {isAnyMoving & (n < maxFractionTerms),
                 n + 1,
                 isMoving,
                 value,
                 upper,
                 lower};
  core::YieldOp::create(builder, node.getLoc(), next);
  return {node, loop.getResult(3)};
}

/// Whichever of the integrals below and above x converges faster is computed,
/// and the other is its complement.
static Expr buildIncompleteGamma(Expr a, Expr x, bool wantsUpper) {
  Expr isInvalid = (x < 0) | (a <= 0) | isNan(a), isLower = x < a + 1;
  x = replaceWhere(isInvalid, NAN, x);
  Expr fraction =
      buildContinuedFraction(select(isLower, a, x + 1 - a), [&](Expr n) {
        Expr m = floor(n / 2);
        return PartialFraction{
            select(isLower, select(m * 2 == n, m, -(a + m)) * x, n * (a - n)),
            select(isLower, a + n, x + 2 * n + 1 - a)};
      });
  Expr part =
      replaceWhere(max(a, x) == INFINITY, 0,
                   exp(a * log(x) - x - buildPositiveLgamma(a)) / fraction);
  return wantsUpper ? select(isLower, 1 - part, part)
                    : select(isLower, part, 1 - part);
}

static Expr buildIgamma(Expr a, Expr x) {
  return replaceWhere(x == 0, 0, buildIncompleteGamma(a, x, false));
}

static Expr buildIgammac(Expr a, Expr x) {
  return buildIncompleteGamma(a, x, true);
}

/// The fraction converges fast below the mean, and symmetry gives the rest.
static Expr buildBetainc(Expr a, Expr b, Expr x) {
  x = replaceWhere((a <= 0) | (b <= 0) | (x < 0) | (x > 1), NAN, x);
  Expr isDirect = x < (a + 1) / (a + b + 2);
  Expr p = select(isDirect, a, b), q = select(isDirect, b, a),
       y = select(isDirect, x, 1 - x);
  Expr fraction = buildContinuedFraction(x.splat(1), [&](Expr n) {
    Expr m = floor(n / 2);
    Expr factor = select(m * 2 == n, m * (q - m), -(p + m) * (p + q + m));
    return PartialFraction{factor * y / ((p + (n - 1)) * (p + n)), n.splat(1)};
  });
  Expr logBeta = buildPositiveLgamma(a) + buildPositiveLgamma(b) -
                 buildPositiveLgamma(a + b);
  Expr part = exp(a * log(x) + b * log1p(-x) - logBeta) / (p * fraction);
  return select((x == 0) | (x == 1), abs(x), select(isDirect, part, 1 - part));
}

//===----------------------------------------------------------------------===//
// The inverse error function
//===----------------------------------------------------------------------===//

static Expr buildErfinv(Expr y) { return invertErf(y, 1 - abs(y)); }

static Expr buildNdtri(Expr p) {
  return invertErf(2 * p - 1, 2 * min(p, 1 - p)) * std::numbers::sqrt2;
}

/// A formula of all inputs, broadcast to one shape.
template <typename... Arguments>
static Lowering preciseFormula(Expr (*function)(Arguments...)) {
  return [function](Node &node) -> Outputs {
    Values inputs = XLAC_TRY(node.broadcastInputs());
    const Value *next = inputs.begin();
    // Braces evaluate in order.
    std::tuple<Arguments...> arguments{
        Arguments(node, *next++).to(DType::F64)...};
    return std::apply(function, arguments).to(getDType(inputs.front()));
  };
}

void legalize::registerSpecialOps(OpRegistry &ops) {
  auto add = [&](StringRef name, StringRef inputs, auto *function) {
    ops.addSized(name, inputs, "T: {float}", preciseFormula(function));
  };
  add("Lgamma", "x: T", buildLgamma);
  add("Digamma", "x: T", buildDigamma);
  add("Polygamma", "a: T, x: T", buildPolygamma);
  add("Zeta", "x: T, q: T", buildZeta);
  add("Igamma", "a: T, x: T", buildIgamma);
  add("Igammac", "a: T, x: T", buildIgammac);
  add("Betainc", "a: T, b: T, x: T", buildBetainc);
  add("Erfinv", "x: T", buildErfinv);
  add("Ndtri", "x: T", buildNdtri);
  add("BesselI0e", "x: T", +[](Expr x) { return buildScaledBessel(x, 0); });
  add("BesselI1e", "x: T", +[](Expr x) { return buildScaledBessel(x, 1); });
  add(
      "BesselI0", "x: T",
      +[](Expr x) { return buildScaledBessel(x, 0) * exp(abs(x)); });
  add(
      "BesselI1", "x: T",
      +[](Expr x) { return buildScaledBessel(x, 1) * exp(abs(x)); });
}
