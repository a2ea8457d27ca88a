//===- Arithmetic.cpp - Code for element-wise ops -------------------------===//

#include "xlac/Backends/Common/Arithmetic.h"

#include "Approximations.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

#include <array>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

/// Makes a true zero of a denormal that the CPU treats as one. The C library
/// would tell the two apart by their bits, and then compute nonsense.
static Value flushDenormal(KernelBuilder &b, Value x) {
  Value zero = b.real(x.getType(), 0);
  return b.select(b.compare(CmpFPredicate::OEQ, x, zero),
                  math::CopySignOp::create(b, zero, x), x);
}

/// Calls the C library's function for `type` on each lane.
static Value callLibrary(KernelBuilder &b, StringRef name, DType type,
                         Values arguments) {
  if (b.hasVectorUnits())
    for (Value &argument : arguments)
      argument = flushDenormal(b, argument);
  std::string symbol = (name + (type == DType::F32 ? "f" : "")).str();
  int64_t width =
      std::max(getWidth(arguments.front()), getWidth(arguments.back()));
  Values lanes;
  for (int64_t lane = 0; lane < width; ++lane)
    lanes.push_back(b.call(symbol, b.getRegisterType(type),
                           llvm::map_to_vector(arguments, [&](Value argument) {
                             return b.getLane(argument, lane);
                           })));
  return b.fromLanes(lanes);
}

/// Whether a polynomial beats the library for `type`. A GPU has no vectors to
/// gain from, and its own library is quick in f64.
static bool hasPolynomial(KernelBuilder &b, DType type) {
  return type == DType::F32 || b.hasVectorUnits();
}

static Value reciprocal(KernelBuilder &b, Value x) {
  return b.apply<arith::DivFOp>(b.real(x.getType(), 1), x);
}

static Value negateInteger(KernelBuilder &b, Value x) {
  return b.apply<arith::SubIOp>(b.integer(x.getType(), 0), x);
}

// A complex number is one integer in a register. Its parts go in and out as
// pairs of lanes: no target shifts vectors of i128, and LLVM 22 fails to select
// some extensions of half a vector to i64 for AVX-512.

static Value getComplexPart(KernelBuilder &b, DType type, Value x,
                            int64_t part) {
  int64_t width = getWidth(x);
  Value parts = LLVM::BitcastOp::create(
      b, b.withWidth(b.getRegisterType(getPartType(type)), 2 * width), x);
  if (width == 1)
    return b.getLane(parts, part);
  SmallVector<int64_t> lanes;
  for (int64_t lane : llvm::seq(width))
    lanes.push_back(2 * lane + part);
  return vector::ShuffleOp::create(b, parts, parts, lanes);
}

static Value makeComplex(KernelBuilder &b, DType partType, Value real,
                         Value imaginary) {
  int64_t width = std::max(getWidth(real), getWidth(imaginary));
  Values parts = {b.splat(real, width), b.splat(imaginary, width)};
  Value pairs = width == 1
                    ? b.fromLanes(parts)
                    : vector::InterleaveOp::create(b, parts[0], parts[1]);
  DType type = partType == DType::F64 ? DType::C128 : DType::C64;
  return LLVM::BitcastOp::create(b, b.withWidth(b.getRegisterType(type), width),
                                 pairs);
}

static Value fingerprint(KernelBuilder &b, Value strings) {
  Values lanes;
  for (int64_t lane = 0; lane < getWidth(strings); ++lane) {
    Value string = b.getLane(strings, lane);
    Value address = b.castTo<arith::TruncIOp>(string, b.getI64Type());
    Value size = b.castTo<arith::TruncIOp>(b.apply<arith::ShRUIOp>(string, 64),
                                           b.getI64Type());
    Value text = LLVM::IntToPtrOp::create(
        b, LLVM::LLVMPointerType::get(b.getContext()), address);
    lanes.push_back(b.call("xlac_fingerprint", b.getI64Type(), {text, size}));
  }
  return b.fromLanes(lanes);
}

Value xlac::emitUnary(KernelBuilder &b, UnaryKind kind, DType type, Value x) {
  switch (kind) {
  case UnaryKind::Abs:
    if (isFloat(type))
      return math::AbsFOp::create(b, x);
    return isSigned(type) ? b.apply<arith::MaxSIOp>(x, negateInteger(b, x)) : x;
  case UnaryKind::Neg:
    return isFloat(type) ? arith::NegFOp::create(b, x) : negateInteger(b, x);
  case UnaryKind::Floor:
    return math::FloorOp::create(b, x);
  case UnaryKind::Ceil:
    return math::CeilOp::create(b, x);
  case UnaryKind::RoundEven:
    return math::RoundEvenOp::create(b, x);
  case UnaryKind::Sqrt:
    return math::SqrtOp::create(b, x);
  case UnaryKind::Rsqrt:
    return reciprocal(b, math::SqrtOp::create(b, x));
  case UnaryKind::Exp:
    return approximateExp(b, x);
  case UnaryKind::Expm1:
    return approximateExpm1(b, x);
  case UnaryKind::Log:
    return hasPolynomial(b, type) ? approximateLog(b, x)
                                  : callLibrary(b, "log", type, {x});
  case UnaryKind::Log1p:
    return hasPolynomial(b, type) ? approximateLog1p(b, x)
                                  : callLibrary(b, "log1p", type, {x});
  case UnaryKind::Tanh:
    return approximateTanh(b, x);
  case UnaryKind::Erf:
    return type == DType::F32 ? approximateErf(b, x)
                              : callLibrary(b, "erf", type, {x});
  case UnaryKind::Erfc:
    return type == DType::F32 ? approximateErfc(b, x)
                              : callLibrary(b, "erfc", type, {x});
  case UnaryKind::Logistic: {
    Value power =
        emitUnary(b, UnaryKind::Exp, type, arith::NegFOp::create(b, x));
    return reciprocal(b, b.apply<arith::AddFOp>(power, b.real(x.getType(), 1)));
  }

  case UnaryKind::Sin:
  case UnaryKind::Cos: {
    bool isCos = kind == UnaryKind::Cos;
    auto byLanes = [&] {
      return callLibrary(b, isCos ? "cos" : "sin", type, {x});
    };
    return b.hasVectorUnits() ? approximateSin(b, x, isCos, byLanes)
                              : byLanes();
  }
  case UnaryKind::Not:
    return b.apply<arith::XOrIOp>(x, -1);
  case UnaryKind::PopCount:
    return math::CtPopOp::create(b, x);
  case UnaryKind::Real:
    return getComplexPart(b, type, x, 0);
  case UnaryKind::Imag:
    return getComplexPart(b, type, x, 1);
  case UnaryKind::Fingerprint:
    return fingerprint(b, x);
  }
  llvm_unreachable("unknown unary kind");
}

Value xlac::emitZero(KernelBuilder &b, DType type, int64_t width) {
  return arith::ConstantOp::create(
      b, b.getZeroAttr(b.withWidth(b.getRegisterType(type), width)));
}

Value xlac::emitIsNan(KernelBuilder &b, Value x) {
  return b.compare(CmpFPredicate::UNO, x, x);
}

static bool isNumber(Value x) {
  APFloat value(0.0);
  return matchPattern(x, m_ConstantFloat(&value)) && !value.isNaN();
}

/// The minimum or maximum, as comparisons: LLVM's own ops also order the zeros,
/// which takes several more instructions on x86.
static Value emitFloatExtreme(KernelBuilder &b, CmpFPredicate wins, Value x,
                              Value y) {
  if (isNumber(x))
    std::swap(x, y);
  Value extreme = b.select(b.compare(wins, y, x), y, x);
  if (isNumber(y))
    return extreme;
  // Setting all bits makes a NaN, and is cheaper than a second selection.
  Type type = extreme.getType();
  Type bits =
      b.getIntegerType(getElementTypeOrSelf(type).getIntOrFloatBitWidth());
  Value mask = b.castTo<arith::ExtSIOp>(emitIsNan(b, y), bits);
  return b.castTo<arith::BitcastOp>(
      b.apply<arith::OrIOp>(b.castTo<arith::BitcastOp>(extreme, bits), mask),
      type);
}

/// Division that cannot trap.
static Value emitIntegerDivision(KernelBuilder &b, bool isRemainder, DType type,
                                 Value x, Value y) {
  Value one = b.integer(y.getType(), 1);
  y = b.select(b.compare(CmpIPredicate::eq, y, 0), one, y);
  if (isUnsigned(type))
    return isRemainder ? b.apply<arith::RemUIOp>(x, y)
                       : b.apply<arith::DivUIOp>(x, y);
  Value negates = b.compare(CmpIPredicate::eq, y, -1);
  y = b.select(negates, one, y);
  if (isRemainder)
    return b.apply<arith::RemSIOp>(x, y);
  Value quotient = b.apply<arith::DivSIOp>(x, y);
  return b.select(negates, negateInteger(b, x), quotient);
}

static Value clampShift(KernelBuilder &b, DType type, Value amount) {
  if (isSigned(type))
    amount = b.apply<arith::MaxSIOp>(amount, 0);
  return b.apply<arith::MinUIOp>(amount, 8 * getByteWidth(type) - 1);
}

template <typename IfTrue, typename IfFalse>
static Value applyEither(KernelBuilder &b, bool condition, Value x, Value y) {
  return condition ? b.apply<IfTrue>(x, y) : b.apply<IfFalse>(x, y);
}

Value xlac::emitBinary(KernelBuilder &b, BinaryKind kind, DType type, Value x,
                       Value y) {
  switch (kind) {
  case BinaryKind::Add:
    return applyEither<arith::AddFOp, arith::AddIOp>(b, isFloat(type), x, y);
  case BinaryKind::Sub:
    return applyEither<arith::SubFOp, arith::SubIOp>(b, isFloat(type), x, y);
  case BinaryKind::Mul:
    return applyEither<arith::MulFOp, arith::MulIOp>(b, isFloat(type), x, y);
  case BinaryKind::Div:
    return isFloat(type)
               ? b.apply<arith::DivFOp>(x, y)
               : emitIntegerDivision(b, /*isRemainder=*/false, type, x, y);
  case BinaryKind::Rem:
    return isFloat(type)
               ? callLibrary(b, "fmod", type, {x, y})
               : emitIntegerDivision(b, /*isRemainder=*/true, type, x, y);
  case BinaryKind::Pow: {
    auto byLanes = [&] { return callLibrary(b, "pow", type, {x, y}); };
    return type == DType::F32 && b.hasVectorUnits()
               ? approximatePow(b, x, y, byLanes)
               : byLanes();
  }
  case BinaryKind::Atan2:
    return b.hasVectorUnits() ? approximateAtan2(b, x, y)
                              : callLibrary(b, "atan2", type, {x, y});
  case BinaryKind::Min:
    return isFloat(type) ? emitFloatExtreme(b, CmpFPredicate::OLT, x, y)
                         : applyEither<arith::MinSIOp, arith::MinUIOp>(
                               b, isSigned(type), x, y);
  case BinaryKind::Max:
    return isFloat(type) ? emitFloatExtreme(b, CmpFPredicate::OGT, x, y)
                         : applyEither<arith::MaxSIOp, arith::MaxUIOp>(
                               b, isSigned(type), x, y);
  case BinaryKind::And:
    return b.apply<arith::AndIOp>(x, y);
  case BinaryKind::Or:
    return b.apply<arith::OrIOp>(x, y);
  case BinaryKind::Xor:
    return b.apply<arith::XOrIOp>(x, y);
  case BinaryKind::ShiftLeft:
    return b.apply<arith::ShLIOp>(x, clampShift(b, type, y));
  case BinaryKind::ShiftRight:
    return applyEither<arith::ShRSIOp, arith::ShRUIOp>(b, isSigned(type), x,
                                                       clampShift(b, type, y));
  case BinaryKind::Complex:
    return makeComplex(b, type, x, y);
  }
  llvm_unreachable("unknown binary kind");
}

Value xlac::emitCompare(KernelBuilder &b, Predicate predicate, DType type,
                        Value x, Value y) {
  struct Row {
    CmpFPredicate onFloats;
    CmpIPredicate onSigned, onUnsigned;
  };
  // In the order of Predicate.
  static constexpr std::array<Row, 6> rows = {{
      {CmpFPredicate::OEQ, CmpIPredicate::eq, CmpIPredicate::eq},
      {CmpFPredicate::UNE, CmpIPredicate::ne, CmpIPredicate::ne},
      {CmpFPredicate::OLT, CmpIPredicate::slt, CmpIPredicate::ult},
      {CmpFPredicate::OLE, CmpIPredicate::sle, CmpIPredicate::ule},
      {CmpFPredicate::OGT, CmpIPredicate::sgt, CmpIPredicate::ugt},
      {CmpFPredicate::OGE, CmpIPredicate::sge, CmpIPredicate::uge},
  }};
  const Row &row = rows[llvm::to_underlying(predicate)];
  if (isFloat(type))
    return b.compare(row.onFloats, x, y);
  return b.compare(isSigned(type) ? row.onSigned : row.onUnsigned, x, y);
}

Value xlac::emitMultiplyAdd(KernelBuilder &b, DType type, Value x, Value y,
                            Value sum) {
  if (!isFloat(type))
    return b.apply<arith::AddIOp>(b.apply<arith::MulIOp>(x, y), sum);
  int64_t width = std::max({getWidth(x), getWidth(y), getWidth(sum)});
  x = b.splat(x, width);
  y = b.splat(y, width);
  return math::FmaOp::create(b, x, y, b.splat(sum, width));
}
