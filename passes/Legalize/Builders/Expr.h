//===- Expr.h - Element-wise formulas in C++ operators --------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_EXPR_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_EXPR_H

#include "Legalizer/Node.h"

namespace xlac::legalize {

/// A tensor on which operators build core ops: `x / (abs(x) + 1)`. Both
/// operands have one shape and type; a number takes those of the tensor beside
/// it.
class Expr {
public:
  Expr(Node &node, Value value) : node(&node), value(value) {}

  operator Value() const { return value; }
  DType getDType() const { return xlac::getDType(value); }
  Dims getDims() const { return node->getDims(value); }
  Node &getNode() const { return *node; }

  /// A constant of the same shape and type.
  Expr splat(double number) const {
    return {*node, node->splatLike(value, number)};
  }
  /// The same for a number that may come at run time.
  Expr splatSize(Size size) const {
    if (size.isFixed() && isInteger(getDType()))
      return {*node,
              node->integerSplat(getDType(), getDims(), size.getFixed())};
    return {*node, node->splatSize(getDType(), getDims(), size)};
  }
  Expr to(DType type) const { return {*node, node->convert(value, type)}; }
  Expr widen() const { return to(getComputeType(getDType())); }

  Expr apply(UnaryKind kind) const { return {*node, node->unary(kind, value)}; }
  Expr apply(BinaryKind kind, Value rhs) const {
    return {*node, node->binary(kind, value, rhs)};
  }
  Expr apply(Predicate predicate, Value rhs) const {
    return {*node, node->compare(predicate, value, rhs)};
  }

private:
  Node *node;
  Value value;
};

#define XLAC_UNARY(name, kind)                                                 \
  inline Expr name(Expr x) { return x.apply(UnaryKind::kind); }
XLAC_UNARY(operator-, Neg)
XLAC_UNARY(abs, Abs)
XLAC_UNARY(floor, Floor)
XLAC_UNARY(ceil, Ceil)
XLAC_UNARY(sqrt, Sqrt)
XLAC_UNARY(rsqrt, Rsqrt)
XLAC_UNARY(exp, Exp)
XLAC_UNARY(expm1, Expm1)
XLAC_UNARY(log, Log)
XLAC_UNARY(log1p, Log1p)
XLAC_UNARY(sin, Sin)
XLAC_UNARY(cos, Cos)
XLAC_UNARY(real, Real)
XLAC_UNARY(imag, Imag)
#undef XLAC_UNARY

#define XLAC_BINARY(name, kind)                                                \
  inline Expr name(Expr x, Expr y) { return x.apply(kind, y); }                \
  inline Expr name(Expr x, double y) { return x.apply(kind, x.splat(y)); }     \
  inline Expr name(double x, Expr y) { return y.splat(x).apply(kind, y); }
XLAC_BINARY(operator+, BinaryKind::Add)
XLAC_BINARY(operator-, BinaryKind::Sub)
XLAC_BINARY(operator*, BinaryKind::Mul)
XLAC_BINARY(operator/, BinaryKind::Div)
XLAC_BINARY(operator%, BinaryKind::Rem)
XLAC_BINARY(operator&, BinaryKind::And)
XLAC_BINARY(operator|, BinaryKind::Or)
XLAC_BINARY(operator^, BinaryKind::Xor)
XLAC_BINARY(operator<<, BinaryKind::ShiftLeft)
XLAC_BINARY(operator>>, BinaryKind::ShiftRight)
XLAC_BINARY(min, BinaryKind::Min)
XLAC_BINARY(max, BinaryKind::Max)
XLAC_BINARY(pow, BinaryKind::Pow)
XLAC_BINARY(atan2, BinaryKind::Atan2)
XLAC_BINARY(complex, BinaryKind::Complex)
XLAC_BINARY(operator==, Predicate::Eq)
XLAC_BINARY(operator!=, Predicate::Ne)
XLAC_BINARY(operator<, Predicate::Lt)
XLAC_BINARY(operator<=, Predicate::Le)
XLAC_BINARY(operator>, Predicate::Gt)
XLAC_BINARY(operator>=, Predicate::Ge)
#undef XLAC_BINARY

inline Expr select(Expr condition, Expr onTrue, Expr onFalse) {
  Node &node = condition.getNode();
  return {node, node.select(condition, onTrue, onFalse)};
}

/// The bits of a real number, as a signed or an unsigned integer.
inline Expr getBits(Expr x, bool isSigned = true) {
  DType type = getIntegerType(getByteWidth(x.getDType()), isSigned);
  return {x.getNode(), x.getNode().bitcast(x, type)};
}

inline Expr isNan(Expr x) { return x.apply(Predicate::Ne, x); }

inline Expr isFinite(Expr x) { return abs(x) < INFINITY; }

/// For the element type of `like`, which is a float.
inline double getLargestFinite(Value like) {
  auto type = cast<mlir::FloatType>(
      cast<mlir::ShapedType>(like.getType()).getElementType());
  return llvm::APFloat::getLargest(type.getFloatSemantics()).convertToDouble();
}

inline Expr relu(Expr x) { return max(x, 0); }
inline Expr relu6(Expr x) { return min(relu(x), 6); }
inline Expr elu(Expr x) { return select(x < 0, expm1(x), x); }
inline Expr leakyRelu(Expr x, double alpha) {
  return select(x > 0, x, x * alpha);
}

/// Real numbers stay as they are.
inline Expr conj(Expr x) {
  return isComplex(x.getDType()) ? complex(real(x), -imag(x)) : x;
}

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_EXPR_H
