//===- ComplexExpansion.cpp - Complex arithmetic from real ops ------------===//
//
// Whatever squares a part works in f64, where the square of an f32 neither
// overflows nor underflows. Only the parts of a c128 are scaled for that.
//
//===----------------------------------------------------------------------===//

#include "xlac/Passes/Simplify/Rewriting.h"

#include "xlac/Dialect/Core/Visit.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

namespace {
struct Parts {
  Value re, im;
};

/// Each expand() gives the value of one kind of op. Operands that create ops
/// are named first or stand in braces, since C++ leaves the order of a call's
/// arguments open.
class Expander {
public:
  /// `partType` is that of the complex numbers that the op computes with.
  Expander(CoreBuilder &b, DType partType) : b(b), partType(partType) {}

  Value expand(UnaryOp op);
  Value expand(BinaryOp op);
  Value expand(CompareOp op);
  Value expand(ConvertOp op);
  Value expand(ReduceOp op);
  Value expand(ScanOp op);
  Value expand(ScatterOp op);
  Value expand(WindowOp op) { return applyToEachPart(op); }
  Value expand(DotOp op) { return expandProduct(op); }
  Value expand(ConvOp op) { return expandProduct(op); }

private:
  Parts split(Value z, DType type);
  Parts split(Value z) { return split(z, partType); }
  Value join(Parts z);

  Value isEqual(Value x, double number);
  Value isInfinite(Value x);
  Value withSignOf(Value magnitude, Value sign);
  Parts select(Value condition, Parts onTrue, Parts onFalse);

  Value applyToEachPart(Operation *op);
  Parts multiply(Parts x, Parts y,
                 llvm::function_ref<Value(Value, Value)> product);
  Value multiply(Value x, Value y);
  Value expandProduct(Operation *op);

  Value findFactor(Parts z);
  Parts scale(Parts z, Value factor);
  Value unscale(Value x, Value factor);

  Value getNorm(Parts z);
  Value abs(Parts z);
  Parts negate(Parts z);
  Parts divide(Parts x, Parts y);
  Parts invert(Parts z);
  Parts sqrt(Parts z);
  Parts exp(Parts z);
  Value getLogOfMagnitude(Parts z);
  Parts tanh(Parts z);

  CoreBuilder &b;
  DType partType;
};
} // namespace

Parts Expander::split(Value z, DType type) {
  return {b.convert(b.unary(UnaryKind::Real, z), type),
          b.convert(b.unary(UnaryKind::Imag, z), type)};
}

Value Expander::join(Parts z) {
  Parts narrow = {b.convert(z.re, partType), b.convert(z.im, partType)};
  return b.binary(BinaryKind::Complex, narrow.re, narrow.im);
}

Value Expander::isEqual(Value x, double number) {
  return b.compare(Predicate::Eq, x, b.splatLike(x, number));
}

Value Expander::isInfinite(Value x) {
  return isEqual(b.unary(UnaryKind::Abs, x), HUGE_VAL);
}

/// The sign of zero counts: it picks the side of a branch cut.
Value Expander::withSignOf(Value magnitude, Value sign) {
  Value bits = b.bitcast(sign, DType::I64);
  Value isNegative = b.compare(Predicate::Lt, bits, b.splatLike(bits, 0));
  return b.select(isNegative, b.unary(UnaryKind::Neg, magnitude), magnitude);
}

Parts Expander::select(Value condition, Parts onTrue, Parts onFalse) {
  return {b.select(condition, onTrue.re, onFalse.re),
          b.select(condition, onTrue.im, onFalse.im)};
}

/// For an op that is linear in all of its complex operands together.
Value Expander::applyToEachPart(Operation *op) {
  auto applyTo = [&](UnaryKind part) {
    SmallVector<Value> operands(op->getOperands());
    for (Value &operand : operands)
      if (isComplex(getDType(operand)))
        operand = b.unary(part, operand);
    return recreate(b, op, operands, partType, getShape(op->getResult(0)));
  };
  return join({applyTo(UnaryKind::Real), applyTo(UnaryKind::Imag)});
}

Parts Expander::multiply(Parts x, Parts y,
                         llvm::function_ref<Value(Value, Value)> product) {
  Value reRe = product(x.re, y.re), imIm = product(x.im, y.im);
  Value reIm = product(x.re, y.im), imRe = product(x.im, y.re);
  return {b.sub(reRe, imIm), b.add(reIm, imRe)};
}

Value Expander::multiply(Value x, Value y) {
  Parts lhs = split(x), rhs = split(y);
  return join(
      multiply(lhs, rhs, [&](Value p, Value q) { return b.mul(p, q); }));
}

/// For an op that is linear in each of its two operands.
Value Expander::expandProduct(Operation *op) {
  Parts lhs = split(op->getOperand(0)), rhs = split(op->getOperand(1));
  return join(multiply(lhs, rhs, [&](Value p, Value q) {
    return recreate(b, op, {p, q}, partType, getShape(op->getResult(0)));
  }));
}

/// An even power of two that takes the greater part of `z` to where its square
/// is far from both ends of f64. Null if the type needs none.
Value Expander::findFactor(Parts z) {
  if (partType != DType::F64)
    return nullptr;
  Parts sizes = {b.unary(UnaryKind::Abs, z.re), b.unary(UnaryKind::Abs, z.im)};
  Value size = b.max(sizes.re, sizes.im), factor = b.splatLike(size, 1);
  for (auto [predicate, limit, power] :
       {std::tuple(Predicate::Gt, 0x1p400, 0x1p-600),
        std::tuple(Predicate::Lt, 0x1p-400, 0x1p600)}) {
    Value isBeyond = b.compare(predicate, size, b.splatLike(size, limit));
    factor = b.select(isBeyond, b.splatLike(size, power), factor);
  }
  return factor;
}

Parts Expander::scale(Parts z, Value factor) {
  return factor ? Parts{b.mul(z.re, factor), b.mul(z.im, factor)} : z;
}

Value Expander::unscale(Value x, Value factor) {
  return factor ? b.div(x, factor) : x;
}

/// The square of the magnitude. An infinite part wins over a NaN.
Value Expander::getNorm(Parts z) {
  Value re = b.mul(z.re, z.re), im = b.mul(z.im, z.im);
  Value sum = b.add(re, im);
  sum = b.select(isEqual(re, HUGE_VAL), re, sum);
  return b.select(isEqual(im, HUGE_VAL), im, sum);
}

Value Expander::abs(Parts z) {
  Value factor = findFactor(z);
  return unscale(b.unary(UnaryKind::Sqrt, getNorm(scale(z, factor))), factor);
}

Parts Expander::negate(Parts z) {
  return {b.unary(UnaryKind::Neg, z.re), b.unary(UnaryKind::Neg, z.im)};
}

Parts Expander::divide(Parts x, Parts y) {
  Value above = findFactor(x), below = findFactor(y);
  x = scale(x, above);
  y = scale(y, below);
  Value norm = getNorm(y);
  // Only the direction of an infinite divisor may reach the numerator, so that
  // a finite number over it is zero.
  Value one = b.splatLike(norm, 1);
  auto getDirection = [&](Value part) {
    return withSignOf(b.convert(isInfinite(part), DType::F64), part);
  };
  Parts direction = {getDirection(y.re), getDirection(y.im)};
  Parts divisor = select(isEqual(norm, HUGE_VAL), direction, y);
  Parts numerator =
      multiply(x, {divisor.re, b.unary(UnaryKind::Neg, divisor.im)},
               [&](Value p, Value q) { return b.mul(p, q); });
  // Over zero, each part is divided as a real number.
  Value isOverZero = isEqual(norm, 0);
  numerator = select(isOverZero, x, numerator);
  norm = b.select(isOverZero, y.re, norm);
  // The rounding of a reciprocal is far below that of an f32.
  if (partType == DType::F32)
    return scale(numerator, b.div(one, norm));

  // The ratio of the factors may be out of range, so they apply in turn, unless
  // they cancel.
  Parts quotient = {b.div(numerator.re, norm), b.div(numerator.im, norm)};
  Parts restored = scale(quotient, below);
  restored = {b.div(restored.re, above), b.div(restored.im, above)};
  return select(b.compare(Predicate::Eq, above, below), quotient, restored);
}

Parts Expander::invert(Parts z) {
  return divide({b.splatLike(z.re, 1), b.splatLike(z.re, 0)}, z);
}

Parts Expander::sqrt(Parts z) {
  // The greater part of the root comes from a sum, which cancels nothing.
  Value factor = findFactor(z);
  Parts scaled = scale(z, factor);
  Value magnitude = b.unary(UnaryKind::Sqrt, getNorm(scaled));
  Value half = b.splatLike(z.re, 0.5);
  Value sum = b.add(magnitude, b.unary(UnaryKind::Abs, scaled.re));
  Value greater = b.unary(UnaryKind::Sqrt, b.mul(sum, half));
  if (factor)
    greater = b.div(greater, b.unary(UnaryKind::Sqrt, factor));
  Value im = b.unary(UnaryKind::Abs, z.im);
  Value lesser = b.div(b.mul(im, half), greater);
  lesser = b.select(isEqual(greater, 0), greater, lesser);
  Parts root = select(b.compare(Predicate::Lt, z.re, b.splatLike(z.re, 0)),
                      {lesser, greater}, {greater, lesser});
  root = select(isEqual(im, HUGE_VAL), {im, im}, root);
  return {root.re, withSignOf(root.im, z.im)};
}

Parts Expander::exp(Parts z) {
  Value magnitude = b.unary(UnaryKind::Exp, z.re);
  Value re = b.mul(magnitude, b.unary(UnaryKind::Cos, z.im));
  Value im = b.mul(magnitude, b.unary(UnaryKind::Sin, z.im));
  // A real number stays real when the magnitude overflows.
  return {re, b.select(isEqual(z.im, 0), z.im, im)};
}

Value Expander::getLogOfMagnitude(Parts z) {
  Value factor = findFactor(z);
  if (!factor)
    return b.unary(UnaryKind::Log, abs(z));
  Value norm = getNorm(scale(z, factor)), half = b.splatLike(norm, 0.5);
  Value far = b.mul(b.unary(UnaryKind::Log, norm), half);
  far = b.sub(far, b.unary(UnaryKind::Log, factor));
  // Near 1, the rounding of the norm would be much of its logarithm.
  Value one = b.splatLike(norm, 1);
  Parts sides = {b.sub(z.re, one), b.add(z.re, one)};
  Parts terms = {b.mul(sides.re, sides.im), b.mul(z.im, z.im)};
  Value excess = b.add(terms.re, terms.im);
  Value near = b.mul(b.unary(UnaryKind::Log1p, excess), half);
  return b.select(
      b.compare(Predicate::Lt, b.unary(UnaryKind::Abs, excess), half), near,
      far);
}

/// (tanh x + i sin y cos y sech² x) / (tanh² x + cos² y sech² x), whose terms
/// are all bounded.
Parts Expander::tanh(Parts z) {
  Value real = b.unary(UnaryKind::Tanh, z.re);
  Value distance = b.unary(UnaryKind::Abs, z.re);
  Value decay = b.unary(UnaryKind::Exp, b.unary(UnaryKind::Neg, distance));
  Value twice = b.add(decay, decay), square = b.mul(decay, decay);
  Value sech = b.div(twice, b.add(square, b.splatLike(square, 1)));
  Value cos = b.mul(b.unary(UnaryKind::Cos, z.im), sech);
  Value sin = b.mul(b.unary(UnaryKind::Sin, z.im), sech);
  Value norm = getNorm({real, cos});
  return {b.div(real, norm), b.div(b.mul(sin, cos), norm)};
}

Value Expander::expand(UnaryOp op) {
  if (op.getKind() == UnaryKind::Neg)
    return applyToEachPart(op);
  Parts z = split(op.getInput(), DType::F64);
  switch (op.getKind()) {
  case UnaryKind::Abs:
    return b.convert(abs(z), partType);
  case UnaryKind::Sqrt:
    return join(sqrt(z));
  case UnaryKind::Rsqrt:
    return join(invert(sqrt(z)));
  case UnaryKind::Exp:
    return join(exp(z));
  case UnaryKind::Log:
    return join(
        {getLogOfMagnitude(z), b.binary(BinaryKind::Atan2, z.im, z.re)});
  case UnaryKind::Tanh:
    return join(tanh(z));
  case UnaryKind::Logistic: {
    Parts power = exp(negate(z));
    return join(invert({b.add(power.re, b.splatLike(z.re, 1)), power.im}));
  }
  default:
    llvm_unreachable("not a function of a complex number");
  }
}

Value Expander::expand(BinaryOp op) {
  if (op.getKind() == BinaryKind::Mul)
    return multiply(op.getLhs(), op.getRhs());
  if (op.getKind() != BinaryKind::Div)
    return applyToEachPart(op);
  Parts x = split(op.getLhs(), DType::F64), y = split(op.getRhs(), DType::F64);
  return join(divide(x, y));
}

Value Expander::expand(CompareOp op) {
  Parts x = split(op.getLhs()), y = split(op.getRhs());
  Predicate predicate = op.getPredicate();
  Parts holds = {b.compare(predicate, x.re, y.re),
                 b.compare(predicate, x.im, y.im)};
  return b.binary(predicate == Predicate::Eq ? BinaryKind::And : BinaryKind::Or,
                  holds.re, holds.im);
}

Value Expander::expand(ConvertOp op) {
  Value input = op.getInput();
  DType type = getDType(op);
  if (getDType(input) == type)
    return input;
  if (isComplex(type))
    return join(isComplex(getDType(input))
                    ? split(input)
                    : Parts{input, b.splat(partType, getShape(op), 0)});
  Parts z = split(input, type);
  return type == DType::Bool ? b.binary(BinaryKind::Or, z.re, z.im) : z.re;
}

Value Expander::expand(ReduceOp op) {
  if (op.getCombiner() == Combiner::Sum)
    return applyToEachPart(op);
  Value z = op.getInput();
  if (getNumElements(z) == 0)
    return b.splatLike(op, 1);
  // Each step multiplies two halves. An odd element waits for the next step.
  for (int64_t dim : op.getDims()) {
    for (int64_t size; (size = getShape(z)[dim]) > 1;) {
      int64_t half = size / 2;
      Value front = b.sliceAxis(z, dim, 0, half);
      SmallVector<Value> rest = {
          multiply(front, b.sliceAxis(z, dim, half, half))};
      if (size % 2 != 0)
        rest.push_back(b.sliceAxis(z, dim, size - 1, 1));
      z = b.concat(rest, dim);
    }
  }
  return b.reshape(z, getShape(op));
}

Value Expander::expand(ScanOp op) {
  if (op.getCombiner() == Combiner::Sum)
    return applyToEachPart(op);
  // Each step doubles the number of factors in an element.
  Value z = op.getInput();
  int64_t axis = op.getAxis(), size = getShape(z)[axis];
  for (int64_t step = 1; step < size; step *= 2) {
    Value earlier = b.sliceAxis(z, axis, 0, size - step);
    z = b.concat({b.sliceAxis(z, axis, 0, step),
                  multiply(earlier, b.sliceAxis(z, axis, step, size - step))},
                 axis);
  }
  return z;
}

Value Expander::expand(ScatterOp op) {
  return op.getCombiner() == Combiner::Sum ? applyToEachPart(op) : Value();
}

Value simplify::expandComplex(Operation *op, CoreBuilder &b) {
  DType type = getDType(op->getResult(0));
  if (!isComplex(type))
    type = getDType(op->getOperand(0));
  Expander expander(b, getPartType(type));
  return visitOp<TensorOpInterface>(op, [&](auto typed) -> Value {
    if constexpr (requires { expander.expand(typed); })
      return expander.expand(typed);
    return nullptr;
  });
}
