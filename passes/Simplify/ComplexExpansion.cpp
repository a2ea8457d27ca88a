//===- ComplexExpansion.cpp - Complex arithmetic from real ops ------------===//
//
// Whatever squares a part works in f64, where the square of an f32 neither
// overflows nor underflows, so that no formula needs scaling.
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
  explicit Expander(CoreBuilder &b) : b(b) {}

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
  Parts split(Value z, DType type = DType::F32);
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

  Value getNorm(Parts z);
  Value abs(Parts z);
  Parts negate(Parts z);
  Parts divide(Parts x, Parts y);
  Parts invert(Parts z);
  Parts sqrt(Parts z);
  Parts exp(Parts z);
  Parts tanh(Parts z);

  CoreBuilder &b;
};
} // namespace

Parts Expander::split(Value z, DType type) {
  return {b.convert(b.unary(UnaryKind::Real, z), type),
          b.convert(b.unary(UnaryKind::Imag, z), type)};
}

Value Expander::join(Parts z) {
  Parts narrow = {b.convert(z.re, DType::F32), b.convert(z.im, DType::F32)};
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
    return recreate(b, op, operands, DType::F32, getShape(op->getResult(0)));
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
    return recreate(b, op, {p, q}, DType::F32, getShape(op->getResult(0)));
  }));
}

/// The square of the magnitude. An infinite part wins over a NaN.
Value Expander::getNorm(Parts z) {
  Value re = b.mul(z.re, z.re), im = b.mul(z.im, z.im);
  Value sum = b.add(re, im);
  sum = b.select(isEqual(re, HUGE_VAL), re, sum);
  return b.select(isEqual(im, HUGE_VAL), im, sum);
}

Value Expander::abs(Parts z) { return b.unary(UnaryKind::Sqrt, getNorm(z)); }

Parts Expander::negate(Parts z) {
  return {b.unary(UnaryKind::Neg, z.re), b.unary(UnaryKind::Neg, z.im)};
}

Parts Expander::divide(Parts x, Parts y) {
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
  Value scale = b.div(one, b.select(isOverZero, y.re, norm));
  return {b.mul(numerator.re, scale), b.mul(numerator.im, scale)};
}

Parts Expander::invert(Parts z) {
  return divide({b.splatLike(z.re, 1), b.splatLike(z.re, 0)}, z);
}

Parts Expander::sqrt(Parts z) {
  // The greater part of the root comes from a sum, which cancels nothing.
  Value magnitude = abs(z), half = b.splatLike(z.re, 0.5);
  Value sum = b.add(magnitude, b.unary(UnaryKind::Abs, z.re));
  Value greater = b.unary(UnaryKind::Sqrt, b.mul(sum, half));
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
    return b.convert(abs(z), DType::F32);
  case UnaryKind::Sqrt:
    return join(sqrt(z));
  case UnaryKind::Rsqrt:
    return join(invert(sqrt(z)));
  case UnaryKind::Exp:
    return join(exp(z));
  case UnaryKind::Log:
    return join({b.unary(UnaryKind::Log, abs(z)),
                 b.binary(BinaryKind::Atan2, z.im, z.re)});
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
    return join({input, b.splat(DType::F32, getShape(op), 0)});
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
  return visitOp<TensorOpInterface>(op, [&](auto typed) -> Value {
    if constexpr (requires { Expander(b).expand(typed); })
      return Expander(b).expand(typed);
    return nullptr;
  });
}
