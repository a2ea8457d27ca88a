//===- ArithmeticRules.cpp - Identities of arithmetic ---------------------===//
//
// Each holds for NaN, the infinities and both zeros.
//
//===----------------------------------------------------------------------===//

#include "xlac/Passes/Simplify/Matching.h"
#include "xlac/Passes/Simplify/Rewriting.h"
#include "xlac/Reference/Evaluate.h"

#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using namespace xlac::simplify;

/// The input of the unary op of `kind` that gives `value`, or null.
static Value getInputOf(UnaryKind kind, Value value) {
  auto unary = value.getDefiningOp<UnaryOp>();
  return unary && unary.getKind() == kind ? unary.getInput() : Value();
}

static Value simplifyOp(UnaryOp op, CoreBuilder &) {
  UnaryKind kind = op.getKind();
  if (kind == UnaryKind::Neg || kind == UnaryKind::Not)
    return getInputOf(kind, op.getInput());
  auto parts = op.getInput().getDefiningOp<BinaryOp>();
  if (!parts || parts.getKind() != BinaryKind::Complex)
    return nullptr;
  if (kind == UnaryKind::Real)
    return parts.getLhs();
  return kind == UnaryKind::Imag ? parts.getRhs() : Value();
}

static Value simplifyPower(Value x, double exponent, CoreBuilder &b) {
  if (exponent == 0)
    return b.splatLike(x, 1);
  if (exponent == 1)
    return x;
  if (exponent == -1)
    return b.div(b.splatLike(x, 1), x);
  if (exponent == 2)
    return b.mul(x, x);
  // These round twice, which is as close as `pow` itself is specified. Halves
  // wait until expand-types has made them f32.
  if ((exponent != 3 && exponent != 4) || isHalf(getDType(x)))
    return nullptr;
  Value square = b.mul(x, x);
  return b.mul(square, exponent == 3 ? x : square);
}

/// Only the reciprocal of a power of two is exact.
static Value divideByMultiplying(Value x, Value divisor, CoreBuilder &b) {
  if (!isFloat(getDType(x)))
    return nullptr;
  auto splat = cast<DenseElementsAttr>(getConstant(divisor));
  APFloat inverse(0.0);
  if (!splat.getSplatValue<APFloat>().getExactInverse(&inverse))
    return nullptr;
  return b.mul(x, b.splatLike(x, inverse.convertToDouble()));
}

/// Simplifies `x kind constant`.
static Value simplifyWithSplat(BinaryKind kind, Value x, Value constant,
                               CoreBuilder &b) {
  std::optional<double> splat = getRealSplat(constant);
  if (!splat)
    return nullptr;
  double c = *splat;
  DType type = getDType(x);
  switch (kind) {
  case BinaryKind::Add:
    // -0 + 0 is +0, so only the negative zero changes nothing.
    return c == 0 && (!isFloat(type) || std::signbit(c)) ? x : Value();
  case BinaryKind::Sub:
    return c == 0 && !std::signbit(c) ? x : Value();
  case BinaryKind::Mul:
    if (c == 0 && !isFloat(type))
      return constant;
    return c == 1 ? x : Value();
  case BinaryKind::Div:
    return c == 1 ? x : divideByMultiplying(x, constant, b);
  case BinaryKind::Pow:
    return simplifyPower(x, c, b);
  case BinaryKind::And:
    if (c == 0)
      return constant;
    return type == DType::Bool ? x : Value();
  case BinaryKind::Or:
    if (c == 0)
      return x;
    return type == DType::Bool ? constant : Value();
  case BinaryKind::Xor:
  case BinaryKind::ShiftLeft:
  case BinaryKind::ShiftRight:
    return c == 0 ? x : Value();
  default:
    return nullptr;
  }
}

static Value simplifyOp(BinaryOp op, CoreBuilder &b) {
  BinaryKind kind = op.getKind();
  Value lhs = op.getLhs(), rhs = op.getRhs();
  if (kind == BinaryKind::Complex) {
    Value whole = getInputOf(UnaryKind::Real, lhs);
    return whole == getInputOf(UnaryKind::Imag, rhs) ? whole : Value();
  }
  if (Value simpler = simplifyWithSplat(kind, lhs, rhs, b))
    return simpler;
  bool commutes =
      llvm::is_contained({BinaryKind::Add, BinaryKind::Mul, BinaryKind::And,
                          BinaryKind::Or, BinaryKind::Xor},
                         kind);
  return commutes ? simplifyWithSplat(kind, rhs, lhs, b) : Value();
}

static Value simplifyOp(SelectOp op, CoreBuilder &) {
  if (std::optional<double> condition = getRealSplat(op.getCondition()))
    return *condition != 0 ? op.getOnTrue() : op.getOnFalse();
  return op.getOnTrue() == op.getOnFalse() ? op.getOnTrue() : Value();
}

/// Whether converting from `type` to `via` and back gives every value again.
static bool survivesConversion(DType type, DType via) {
  if (type == DType::Bool)
    return true;
  if (isInteger(type) && isInteger(via))
    return getByteWidth(via) >= getByteWidth(type);
  return isFloat(type) && isFloat(via) &&
         getByteWidth(via) > getByteWidth(type);
}

/// Whether each element of `value`, of f32, is a number of the type `half`. Ops
/// that choose among such numbers give no others.
static bool holdsHalves(Value value, DType half, int depth = 0) {
  constexpr int maxDepth = 4;
  if (std::optional<Tensor> splat = getSplat(value))
    return convert(convert(*splat, half), DType::F32).getBytes() ==
           splat->getBytes();
  Operation *op = value.getDefiningOp();
  if (auto widening = dyn_cast_if_present<ConvertOp>(op))
    return getDType(widening.getInput()) == half;
  auto binary = dyn_cast_if_present<BinaryOp>(op);
  auto window = dyn_cast_if_present<WindowOp>(op);
  bool chooses = (binary && (binary.getKind() == BinaryKind::Min ||
                             binary.getKind() == BinaryKind::Max)) ||
                 (window && window.getCombiner() != Combiner::Sum);
  return chooses && depth < maxDepth &&
         llvm::all_of(
             op->getOperands(),
             [&](Value operand) {
               return holdsHalves(operand, half, depth + 1);
             });
}

/// Narrows a constant table in place of the rows that are taken from it.
static Value narrowTable(ConvertOp op, CoreBuilder &b) {
  Value rows = op.getInput();
  if (auto reshape = rows.getDefiningOp<ReshapeOp>();
      reshape && rows.hasOneUse())
    rows = reshape.getInput();
  auto gather = rows.getDefiningOp<GatherOp>();
  if (!gather || !rows.hasOneUse() || !gather.getInput().hasOneUse() ||
      !getConstant(gather.getInput()) || getDType(rows) != DType::F32 ||
      !isHalf(getDType(op)))
    return nullptr;
  // The location of the table says if it is an external weight.
  Value table = CoreBuilder(b.getBuilder(), gather.getInput().getLoc())
                    .convert(gather.getInput(), getDType(op));
  return b.reshape(recreate(b, gather, {table, gather.getIndices()},
                            getDType(op), getShape(rows)),
                   getShape(op));
}

static Value simplifyOp(ConvertOp op, CoreBuilder &b) {
  if (op.getInput().getType() == op.getType())
    return op.getInput();
  if (Value narrowed = narrowTable(op, b))
    return narrowed;
  auto first = op.getInput().getDefiningOp<ConvertOp>();
  if (!first || first.getInput().getType() != op.getType())
    return nullptr;
  DType type = getDType(op), via = getDType(first);
  bool survives =
      survivesConversion(type, via) ||
      (type == DType::F32 && isHalf(via) && holdsHalves(first.getInput(), via));
  return survives ? first.getInput() : Value();
}

static Value simplifyOp(BitcastOp op, CoreBuilder &b) {
  auto first = op.getInput().getDefiningOp<BitcastOp>();
  return first ? b.bitcast(first.getInput(), getDType(op)) : Value();
}

static Value simplifyOp(ReduceOp op, CoreBuilder &b) {
  if (getNumElements(op.getInput()) != getNumElements(op.getResult()))
    return nullptr;
  return isArgCombiner(op.getCombiner())
             ? b.splatLike(op, 0)
             : b.reshape(op.getInput(), getShape(op));
}

static Value simplifyOp(ScanOp op, CoreBuilder &) {
  return getShape(op)[op.getAxis()] == 1 ? op.getInput() : Value();
}

Value simplify::simplifyArithmetic(Operation *op, CoreBuilder &b) {
  return llvm::TypeSwitch<Operation *, Value>(op)
      .Case<UnaryOp, BinaryOp, SelectOp, ConvertOp, BitcastOp, ReduceOp,
            ScanOp>([&](auto typed) { return simplifyOp(typed, b); })
      .Default(Value());
}
