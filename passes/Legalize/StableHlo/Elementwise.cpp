//===- Elementwise.cpp - StableHLO's functions of elements ----------------===//

#include "FloorDivision.h"
#include "Registrar.h"

#include "Builders/Elementary.h"
#include "Builders/Spread.h"
#include "Builders/Xla.h"
#include "Ops/Cast.h"
#include "Ops/Unary.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static int64_t getBitWidth(Expr x) { return 8 * getByteWidth(x.getDType()); }

static const llvm::fltSemantics &getSemantics(Value x) {
  return cast<FloatType>(cast<ShapedType>(x.getType()).getElementType())
      .getFloatSemantics();
}

/// A formula of two inputs, which have one shape.
static Lowering pairFormula(std::function<Expr(Expr, Expr)> function) {
  return [function = std::move(function)](Node &node) -> Outputs {
    Expr x(node, node.getInput(0)), y(node, node.getInput(1));
    XLAC_TRY(node.checkSameShape({x, y}));
    return function(x, y);
  };
}

static Lowering primitive(BinaryKind kind) {
  return pairFormula([kind](Expr x, Expr y) { return x.apply(kind, y); });
}

/// An op that is another on bools.
static Lowering primitive(BinaryKind kind, BinaryKind onBools) {
  return pairFormula([=](Expr x, Expr y) {
    return x.apply(x.getDType() == DType::Bool ? onBools : kind, y);
  });
}

/// The input `name`, which has the shape of `like` or is a scalar.
static FailureOr<Expr> getBeside(Node &node, StringRef name, Value like) {
  Value input = node.getInput(name);
  if (getRank(input) != 0)
    XLAC_TRY(node.checkSameShape({input, like}));
  return spread({node, input}, like);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

// The specification leaves open what dividing by zero gives. These are XLA's.
static Expr buildDivide(Expr x, Expr y) {
  if (!isInteger(x.getDType()))
    return x / y;
  Expr quotient = x / y;
  return select(y == 0, x.splatSize(-1), quotient);
}

static Expr buildRemainder(Expr x, Expr y) {
  Expr remainder = x % y;
  return isInteger(x.getDType()) ? select(y == 0, x, remainder) : remainder;
}

/// A negative power of an integer is the whole part of the fraction.
static Expr buildAnyPower(Expr x, Expr y) {
  if (!isInteger(x.getDType()))
    return buildPower(x, y);
  Expr power = buildIntegerPower(x, y, y);
  if (isUnsigned(x.getDType()))
    return power;
  return select((y < 0) & (abs(x) != 1), x.splat(0), power);
}

/// A shift that lets zeros in. Too great an amount leaves nothing else.
static Lowering logicalShift(BinaryKind kind) {
  return pairFormula([kind](Expr x, Expr y) {
    Expr bits = getBits(x, /*isSigned=*/false),
         amount = getBits(y, /*isSigned=*/false);
    Expr shifted = bits.apply(kind, amount);
    return getBits(select(amount < getBitWidth(x), shifted, bits.splat(0)),
                   isSigned(x.getDType()));
  });
}

static Expr buildArithmeticShift(Expr x, Expr y) {
  Expr amount = min(getBits(y, /*isSigned=*/false), getBitWidth(x) - 1);
  return getBits(getBits(x) >> getBits(amount), isSigned(x.getDType()));
}

/// Sets every bit below the highest, and counts the others.
static Expr countLeadingZeros(Expr x) {
  for (int64_t step = 1; step < getBitWidth(x); step *= 2)
    x = x | (x >> step);
  return x.apply(UnaryKind::Not).apply(UnaryKind::PopCount);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

/// `magnitude`, which is not negative, with the sign of `x`.
static Expr copySign(Expr magnitude, Expr x) {
  return select(getBits(x) < 0, -magnitude, magnitude);
}

/// A zero keeps its sign, and NaN stays.
static Expr buildSign(Expr x) {
  if (isInteger(x.getDType()))
    return min(max(x, -1), 1);
  if (isFloat(x.getDType()))
    return select(x > 0, x.splat(1), select(x < 0, x.splat(-1), x));
  Expr length = abs(x);
  return select(length == 0, x, complex(real(x) / length, imag(x) / length));
}

static Expr roundAwayFromZero(Expr x) {
  Expr whole = floor(abs(x));
  return copySign(select(abs(x) - whole >= 0.5, whole + 1, whole), x);
}

/// One third is not exact, which a step of Newton's method makes up for.
static Expr buildCubeRoot(Expr x) {
  Expr size = abs(x), root = pow(size, 1.0 / 3);
  Expr better = root - (root - size / (root * root)) / 3;
  return copySign(select(isFinite(better), better, root), x);
}

/// The nearest power of two is taken out first, so that its own is exact.
static Expr buildLog2(Expr x) {
  if (isComplex(x.getDType()))
    return log(x) * std::numbers::log2e;
  double limit = llvm::APFloat::semanticsMaxExponent(getSemantics(x)) - 1;
  Expr whole = (log(x) * std::numbers::log2e).apply(UnaryKind::RoundEven);
  whole = min(max(whole, -limit), limit);
  return whole + log(x / pow(2, whole)) * std::numbers::log2e;
}

/// The product must not be rounded before the sum. In f64 that of two narrower
/// floats is exact, and so are those of the halves of two f64.
static Outputs lowerMultiplyAdd(Node &node) {
  XLAC_TRY(node.checkSameShape(
      {node.getInput(0), node.getInput(1), node.getInput(2)}));
  auto get = [&](size_t index) {
    return Expr(node, node.getInput(index)).to(DType::F64);
  };
  Expr a = get(0), b = get(1), c = get(2), plain = a * b + c;
  if (DType type = getDType(node.getInput(0)); type != DType::F64)
    return plain.to(type);
  auto getHighHalf = [&](Expr x) {
    return Expr(node, node.bitcast(getBits(x) >> 27 << 27, DType::F64));
  };
  Expr aHigh = getHighHalf(a), bHigh = getHighHalf(b);
  Expr aLow = a - aHigh, bLow = b - bHigh;
  Expr sum = aHigh * bHigh + c;
  sum = sum + aHigh * bLow;
  sum = sum + aLow * bHigh;
  sum = sum + aLow * bLow;
  return select(isFinite(plain) & isFinite(sum), sum, plain);
}

/// Rounds to the even neighbour with fewer bits, without denormals.
static Outputs lowerReducePrecision(Node &node) {
  Expr x(node, node.getInput(0));
  int64_t exponentBits = node.getInt("exponent_bits"),
          mantissaBits = node.getInt("mantissa_bits");
  if (exponentBits < 1 || mantissaBits < 0)
    return node.refuse("cannot have {0} bits of exponent and {1} of mantissa",
                       exponentBits, mantissaBits);
  int64_t stored = llvm::APFloat::semanticsPrecision(getSemantics(x)) - 1;
  Expr result = x;
  if (int64_t dropped = stored - mantissaBits; dropped > 0) {
    Expr bits = getBits(x);
    Expr belowHalf = bits.splatSize((int64_t{1} << (dropped - 1)) - 1);
    bits = bits + belowHalf + ((bits >> dropped) & 1);
    result = {node, node.bitcast(bits >> dropped << dropped, x.getDType())};
  }
  if (exponentBits < getBitWidth(x) - 1 - stored) {
    int bias = (1 << (exponentBits - 1)) - 1;
    Expr size = abs(result);
    size = select(size >= std::ldexp(2.0, bias), x.splat(INFINITY), size);
    size = select(size < std::ldexp(2.0, -bias), x.splat(0), size);
    result = copySign(size, x);
  }
  return select(isNan(x), x, result);
}

//===----------------------------------------------------------------------===//
// Conversions
//===----------------------------------------------------------------------===//

/// The specification leaves open what a float out of range becomes. XLA takes
/// the nearest integer of the type, and zero for NaN.
static Expr saturate(Expr x, DType type) {
  int64_t bits = 8 * getByteWidth(type) - isSigned(type);
  double end = std::ldexp(1.0, bits);
  Expr whole = select(isNan(x), x.splat(0), max(x, isSigned(type) ? -end : 0));
  whole = whole.to(type);
  Node &node = x.getNode();
  Expr most(node, node.integerSplat(type, x.getDims(), llvm::maxUIntN(bits)));
  return select(x >= end, most, whole);
}

static Outputs lowerConvert(Node &node) {
  Expr x(node, node.getInput(0));
  DType type = XLAC_TRY(getStatedType(node));
  if (isComplex(x.getDType()) && !isComplex(type))
    x = real(x);
  return isFloat(x.getDType()) && isInteger(type) ? saturate(x.widen(), type)
                                                  : x.to(type);
}

static Outputs lowerBitcast(Node &node) {
  Value input = node.getInput(0);
  DType type = XLAC_TRY(getStatedType(node));
  if (type == getDType(input))
    return input;
  if (type == DType::Bool || getDType(input) == DType::Bool)
    return node.refuse("cannot read {0} as {1}", input, type);
  return buildBitcast(node, input, type);
}

//===----------------------------------------------------------------------===//
// Choices
//===----------------------------------------------------------------------===//

static Outputs lowerCompare(Node &node) {
  Expr x(node, node.getInput(0)), y(node, node.getInput(1));
  XLAC_TRY(node.checkSameShape({x, y}));
  Predicate predicate =
      *core::symbolizePredicate(node.getString("comparison_direction").lower());
  if (isComplex(x.getDType()) && predicate != Predicate::Eq &&
      predicate != Predicate::Ne)
    return node.refuse("cannot order complex numbers");
  if (node.getString("compare_type") == "TOTALORDER") {
    x = toTotalOrder(x);
    y = toTotalOrder(y);
  }
  return x.apply(predicate, y);
}

static Outputs lowerSelect(Node &node) {
  Value onTrue = node.getInput("on_true"), onFalse = node.getInput("on_false");
  XLAC_TRY(node.checkSameShape({onTrue, onFalse}));
  Expr condition = XLAC_TRY(getBeside(node, "pred", onTrue));
  return restoreFloorDivision(node, node.select(condition, onTrue, onFalse));
}

static Outputs lowerClamp(Node &node) {
  Expr x(node, node.getInput("operand"));
  Expr least = XLAC_TRY(getBeside(node, "min", x));
  Expr most = XLAC_TRY(getBeside(node, "max", x));
  return min(max(x, least), most);
}

void legalize::registerHloElementwiseOps(OpRegistry &registry) {
  HloRegistrar ops(registry);
  auto addUnary = [&](StringRef names, StringRef types, Lowering lower) {
    ops.add(names, "x: T", "T: {" + types + "}", std::move(lower));
  };
  addUnary("abs", "number", ops.like("Abs"));
  addUnary("negate", "number", ops.like("Neg"));
  addUnary("sign", "signed float complex", formula(buildSign));
  addUnary("floor", "float", ops.like("Floor"));
  addUnary("ceil", "float", ops.like("Ceil"));
  addUnary("round_nearest_even", "float", ops.like("Rint"));
  addUnary("round_nearest_afz", "float", wideFormula(roundAwayFromZero));
  addUnary("is_finite", "float", ops.like("IsFinite"));
  addUnary("not", "int bool", ops.like("Invert"));
  addUnary("popcnt", "int",
           formula([](Expr x) { return x.apply(UnaryKind::PopCount); }));
  addUnary("count_leading_zeros", "int", formula(countLeadingZeros));
  addUnary("real", "float complex", formula([](Expr x) {
             return isComplex(x.getDType()) ? real(x) : x;
           }));
  addUnary("imag", "float complex", formula([](Expr x) {
             return isComplex(x.getDType()) ? imag(x) : x.splat(0);
           }));

  StringRef inexact = "float complex";
  addUnary("sqrt", inexact, ops.like("Sqrt"));
  addUnary("rsqrt", inexact, ops.like("Rsqrt"));
  addUnary("cbrt", "float", wideFormula(buildCubeRoot));
  addUnary("exponential", inexact, ops.like("Exp"));
  addUnary("exponential_minus_one", inexact, ops.like("Expm1"));
  addUnary("exp2", inexact,
           wideFormula([](Expr x) { return buildPower(x.splat(2), x); }));
  addUnary("log", inexact, ops.like("Log"));
  addUnary("log_plus_one", inexact, ops.like("Log1p"));
  addUnary("log2", inexact, wideFormula(buildLog2));
  addUnary("logistic", inexact, ops.like("Sigmoid"));
  addUnary("sine", inexact, ops.like("Sin"));
  addUnary("cosine", inexact, ops.like("Cos"));
  addUnary("tan @mhlo.tan", inexact, ops.like("Tan"));
  addUnary("tanh", inexact, ops.like("Tanh"));
  addUnary("chlo.erf @mhlo.erf", "float", ops.like("Erf"));
  addUnary("@cpu_lgamma_ffi", "float", ops.like("Lgamma"));
  addUnary("@cpu_digamma_ffi", "float", ops.like("Digamma"));

  auto addBinary = [&](StringRef names, StringRef types, Lowering lower) {
    ops.add(names, "lhs: T, rhs: T", "T: {" + types + "}", std::move(lower));
  };
  addBinary("add", "any", primitive(BinaryKind::Add, BinaryKind::Or));
  addBinary("subtract", "number", primitive(BinaryKind::Sub));
  addBinary("multiply", "any", primitive(BinaryKind::Mul, BinaryKind::And));
  addBinary("divide", "number", pairFormula(buildDivide));
  addBinary("remainder", "real", pairFormula(buildRemainder));
  addBinary("power", "number", pairFormula(buildAnyPower));
  addBinary("minimum", "real bool", primitive(BinaryKind::Min));
  addBinary("maximum", "real bool", primitive(BinaryKind::Max));
  addBinary("atan2", "float", primitive(BinaryKind::Atan2));
  addBinary("complex", "f32 f64", primitive(BinaryKind::Complex));
  addBinary("and", "int bool", primitive(BinaryKind::And));
  addBinary("or", "int bool", primitive(BinaryKind::Or));
  addBinary("xor", "int bool", primitive(BinaryKind::Xor));
  addBinary("shift_left", "int", logicalShift(BinaryKind::ShiftLeft));
  addBinary("shift_right_logical", "int", logicalShift(BinaryKind::ShiftRight));
  addBinary("shift_right_arithmetic", "int", pairFormula(buildArithmeticShift));
  ops.add("fma", "a: T, b: T, c: T", "T: {float}", lowerMultiplyAdd);

  ops.add("compare", "lhs: T, rhs: T",
          "T: {any}, comparison_direction: (EQ NE LT LE GT GE), "
          "compare_type: (NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED) = NOTYPE",
          lowerCompare);
  ops.add("select", "pred: {bool}, on_true: T, on_false: T", "T: {any}",
          lowerSelect);
  ops.add("clamp", "min: T, operand: T, max: T", "T: {real bool}", lowerClamp);
  addUnary("convert", "any", lowerConvert);
  addUnary("bitcast_convert", "any", lowerBitcast);
  ops.add("reduce_precision", "x: T",
          "T: {float}, exponent_bits: int, mantissa_bits: int",
          lowerReducePrecision);
}
