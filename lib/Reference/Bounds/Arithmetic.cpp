//===- Arithmetic.cpp - The errors of functions of two elements -----------===//

#include "Rules.h"

#include <complex>
#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::reference;

namespace {
/// Gives the deviation of one element of a `core.binary`.
class Arithmetic {
public:
  explicit Arithmetic(BinaryOp op);

  Deviation operator()(const Number &a, const Number &b) const;

private:
  Deviation add(const Number &a, const Number &b) const;
  Deviation multiply(const Number &a, const Number &b) const;
  Deviation divide(const Number &a, const Number &b) const;
  Deviation getRemainder(const Number &a, const Number &b) const;
  Deviation getGreater(const Number &a, const Number &b, double sign) const;
  Deviation getPower(const Number &a, const Number &b) const;
  Deviation getAngle(const Number &a, const Number &b) const;

  /// The errors from both operands together.
  Deviation join(Deviation a, Deviation b) const {
    return isOneOperand ? Deviation{a.worst + b.worst, a.likely + b.likely}
                        : a + b;
  }
  /// For a function that is `ulps` off in f32.
  Deviation storeFunction(double exact, Deviation carried, double ulps) const;

  BinaryKind kind;
  Format format;
  bool isOneOperand;
  /// Whether an operand is a product, which may be fused into this op.
  bool takesProduct;
  /// Whether each operand comes from arithmetic, which leaves the sign of a
  /// zero open.
  bool isLhsComputed, isRhsComputed;
};
} // namespace

static bool isProduct(Value value) {
  auto binary = value.getDefiningOp<BinaryOp>();
  return binary && binary.getKind() == BinaryKind::Mul;
}

static bool isComputed(Value value) {
  if (auto broadcast = value.getDefiningOp<BroadcastOp>())
    value = broadcast.getInput();
  return value.getDefiningOp() && !value.getDefiningOp<ConstantOp>();
}

Arithmetic::Arithmetic(BinaryOp op)
    : kind(op.getKind()), format(getDType(op.getLhs())),
      isOneOperand(op.getLhs() == op.getRhs()),
      takesProduct(isProduct(op.getLhs()) || isProduct(op.getRhs())),
      isLhsComputed(isComputed(op.getLhs())),
      isRhsComputed(isComputed(op.getRhs())) {}

Deviation Arithmetic::add(const Number &a, const Number &b) const {
  Number sum = {a.value + b.value, a.imaginary + b.imaginary};
  // A product that is fused does not overflow, so the other infinity wins.
  if (takesProduct && std::isinf(a.value) && a.value == -b.value)
    return Deviation::unbounded();
  Deviation carried = join(a.deviation, b.deviation);
  if (format.isIntegral)
    return format.store(sum.value, carried);
  double size = sum.getSize();
  if (carried.isZero() && size < format.greatest &&
      format.holds(size, std::min(a.getGrain(), b.getGrain())))
    return {};
  // Rounding loses at most the smaller term.
  double smaller = std::min(a.getSize() + a.deviation.worst,
                            b.getSize() + b.deviation.worst);
  return format.store(
      size, carried,
      Deviation::of(std::min(format.getRounding(size).worst, 2 * smaller)));
}

Deviation Arithmetic::multiply(const Number &a, const Number &b) const {
  if ((std::isinf(a.value) && b.isNearZero()) ||
      (std::isinf(b.value) && a.isNearZero()))
    return Deviation::unbounded();
  Deviation fromA = a.deviation;
  for (Measure measure : measures)
    fromA.*measure *= b.getFiniteSize() + b.deviation.*measure;
  Deviation carried = join(fromA, b.deviation * a.getFiniteSize());
  if (format.isIntegral)
    return format.store(a.value * b.value, carried);
  double size = a.getSize() * b.getSize();
  if (carried.isZero() && size < format.greatest &&
      format.holds(size, a.getGrain() * b.getGrain()))
    return {};
  return format.store(
      size, carried,
      format.getRounding(size, isComplex(format.type) ? 2 : 0.5));
}

Deviation Arithmetic::divide(const Number &a, const Number &b) const {
  double divisor = b.getSize(), size = a.getSize() / divisor;
  if (b.isNearZero())
    return Deviation::unbounded();
  if (divisor == 0) {
    bool isOpen = isComplex(format.type) || format.isIntegral ||
                  !a.deviation.isZero() || (isRhsComputed && size > 0);
    return isOpen ? Deviation::unbounded() : Deviation();
  }
  Deviation carried =
      join(a.deviation, b.deviation * (std::isfinite(size) ? size : 0));
  for (Measure measure : measures)
    carried.*measure /= std::max(divisor - b.deviation.*measure, 0.0);
  if (format.isIntegral)
    return format.store(a.value / b.value,
                        carried.map([](double d) { return std::ceil(d); }));
  if (carried.isZero() && !isComplex(format.type) && size < format.greatest &&
      std::fma(size, divisor, -a.getSize()) == 0 &&
      format.holds(size, Number{size}.getGrain()))
    return {};
  // In c128 the reference is itself some units off.
  double ulps = format.type == DType::C128  ? 8
                : format.type == DType::C64 ? 4
                                            : 0.5;
  return format.store(size, carried, format.getRounding(size, ulps));
}

Deviation Arithmetic::getRemainder(const Number &a, const Number &b) const {
  if (b.isNearZero() || (b.value == 0 && !a.deviation.isZero()))
    return Deviation::unbounded();
  double divisor = b.getSize(), rest = std::fmod(a.getSize(), divisor);
  Deviation carried = a.deviation;
  if (!b.deviation.isZero())
    carried = join(carried, b.deviation * (a.getFiniteSize() / divisor));
  double reach = carried.getReach();
  bool mayJump = (rest <= reach && a.getSize() > divisor / 2) ||
                 divisor - rest <= reach + b.deviation.getReach();
  if (mayJump && !(a.deviation.isZero() && b.deviation.isZero()))
    carried = carried.map([&](double distance) {
      return distance + divisor + b.deviation.worst;
    });
  return format.isIntegral ? carried : format.store(rest, carried);
}

/// The maximum, or with a `sign` of -1 the minimum.
Deviation Arithmetic::getGreater(const Number &a, const Number &b,
                                 double sign) const {
  if (a.deviation.isUnbounded() || b.deviation.isUnbounded())
    return Deviation::unbounded();
  if (std::isnan(a.value) || std::isnan(b.value))
    return {};
  bool isFirst = sign * a.value >= sign * b.value;
  const Number &winner = isFirst ? a : b, &loser = isFirst ? b : a;
  // Nothing is beyond true or false.
  if (format.type == DType::Bool && winner.value == (sign > 0) &&
      (winner.deviation.isZero() ||
       (loser.value == winner.value && loser.deviation.isZero())))
    return {};
  double lead = getDistance(a.value, b.value);
  return {std::max(winner.deviation.worst, loser.deviation.worst - lead),
          std::max(winner.deviation.likely, loser.deviation.likely - lead)};
}

/// How far a function that is monotonic in each operand can move.
static Deviation tryCorners(const Number &a, const Number &b,
                            function_ref<double(double, double)> function) {
  if (a.deviation.isUnbounded() || b.deviation.isUnbounded())
    return Deviation::unbounded();
  Deviation change;
  if (a.deviation.isZero() && b.deviation.isZero())
    return change;
  auto getEnds = [](const Number &x, Measure measure) {
    double radius = x.deviation.*measure;
    return std::array{x.value - radius,
                      radius > 0 ? x.value + radius : x.value};
  };
  double middle = function(a.value, b.value);
  for (Measure measure : measures)
    for (double x : getEnds(a, measure))
      for (double y : getEnds(b, measure))
        change.*measure =
            std::max(change.*measure, getDistance(function(x, y), middle));
  return change;
}

Deviation Arithmetic::storeFunction(double exact, Deviation carried,
                                    double ulps) const {
  // Halves are computed in f32. In f64 the reference is itself some units off.
  if (isHalf(format.type))
    ulps = 0.51;
  if (format.type == DType::F64)
    ulps += 3;
  return format.store(exact, carried,
                      format.getRounding(std::abs(exact), ulps));
}

Deviation Arithmetic::getPower(const Number &a, const Number &b) const {
  bool isAtPole =
      b.value < 0 && (a.isNearZero() || (a.value == 0 && isLhsComputed));
  if (isAtPole || (a.value < 0 && !b.deviation.isZero()))
    return Deviation::unbounded();
  auto power = [](double x, double y) { return std::pow(x, y); };
  return storeFunction(power(a.value, b.value), tryCorners(a, b, power), 2);
}

Deviation Arithmetic::getAngle(const Number &a, const Number &b) const {
  auto angle = [](double y, double x) { return std::atan2(y, x); };
  Deviation carried = tryCorners(a, b, angle);
  bool isOnAxis = a.isNearZero() || (a.value == 0 && isLhsComputed);
  bool isOnCut = (isOnAxis && (b.value <= 0 || b.isNearZero())) ||
                 (a.value == 0 && b.value == 0 && isRhsComputed);
  if (isOnCut && !carried.isUnbounded())
    carried = Deviation::of(2 * std::numbers::pi);
  return storeFunction(angle(a.value, b.value), carried, 2);
}

Deviation Arithmetic::operator()(const Number &a, const Number &b) const {
  bool areExact = a.deviation.isZero() && b.deviation.isZero();
  if (format.isIntegral && areExact)
    return {};
  // Formulas for complex numbers differ in where they put NaN.
  if (isComplex(format.type) && (!a.isFinite() || !b.isFinite()))
    return Deviation::unbounded();
  bool isBool = format.type == DType::Bool;
  switch (kind) {
  case BinaryKind::Add:
    return add(a, b);
  case BinaryKind::Sub:
    return add(a, {-b.value, -b.imaginary, b.deviation});
  case BinaryKind::Mul:
    return multiply(a, b);
  case BinaryKind::Div:
    return divide(a, b);
  case BinaryKind::Rem:
    return getRemainder(a, b);
  case BinaryKind::Pow:
    return getPower(a, b);
  case BinaryKind::Atan2:
    return getAngle(a, b);
  case BinaryKind::Min:
    return getGreater(a, b, -1);
  case BinaryKind::Max:
    return getGreater(a, b, 1);
  case BinaryKind::And:
    return isBool ? getGreater(a, b, -1) : Deviation::unbounded();
  case BinaryKind::Or:
    return isBool ? getGreater(a, b, 1) : Deviation::unbounded();
  case BinaryKind::Xor:
  case BinaryKind::ShiftLeft:
  case BinaryKind::ShiftRight:
    return Deviation::unbounded();
  case BinaryKind::Complex:
    return a.deviation + b.deviation;
  }
  llvm_unreachable("not a function of two elements");
}

BoundedTensor reference::bound(BinaryOp op, Operands in, const Tensor &result) {
  Numbers lhs(in[0]), rhs(in[1]);
  Arithmetic arithmetic(op);
  return attach(result, [&](int64_t i) { return arithmetic(lhs[i], rhs[i]); });
}
