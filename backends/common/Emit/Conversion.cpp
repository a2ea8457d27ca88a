//===- Conversion.cpp - Code for core.convert -----------------------------===//
//
// Where a target has no instruction for a 16-bit float, LLVM would call a
// run-time library. Those conversions are written in integer arithmetic.
//
//===----------------------------------------------------------------------===//

#include "xlac/Backends/Common/Arithmetic.h"

#include <cmath>

using namespace mlir;
using namespace xlac;
using namespace xlac::core;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

/// The difference of the exponent biases of f32 and f16, in f32's position.
static constexpr int64_t rebias = (127 - 15) << 23;

static Value asFloat(KernelBuilder &b, Value bits) {
  return b.castTo<arith::BitcastOp>(bits, b.getF32Type());
}

static Value asBits(KernelBuilder &b, Value x) {
  return b.castTo<arith::BitcastOp>(x, b.getI32Type());
}

/// The fence keeps LLVM from moving later ops to f16, which it would then have
/// to convert around one by one.
static Value widenInHardware(KernelBuilder &b, Value half) {
  Value wide = b.castTo<arith::ExtFOp>(
      b.castTo<arith::BitcastOp>(half, b.getF16Type()), b.getF32Type());
  int64_t width = getWidth(wide);
  std::string lanes = width > 1 ? "v" + std::to_string(width) : "";
  return b.call("llvm.arithmetic.fence." + lanes + "f32", wide.getType(), wide);
}

static Value widenHalf(KernelBuilder &b, DType type, Value half) {
  if (type == DType::F16 && b.hasF16Conversions())
    return widenInHardware(b, half);
  Value bits = b.castTo<arith::ExtUIOp>(half, b.getI32Type());
  if (type == DType::BF16)
    return asFloat(b, b.apply<arith::ShLIOp>(bits, 16));

  Value magnitude = b.apply<arith::AndIOp>(bits, 0x7fff);
  Value normal =
      b.apply<arith::AddIOp>(b.apply<arith::ShLIOp>(magnitude, 13), rebias);
  Value special = b.apply<arith::AddIOp>(normal, rebias);
  Value steps = b.castTo<arith::SIToFPOp>(magnitude, b.getF32Type());
  Value subnormal =
      asBits(b, b.apply<arith::MulFOp>(steps, b.real(b.getF32Type(), 0x1p-24)));
  Value result = b.select(b.compare(CmpIPredicate::sge, magnitude, 0x7c00),
                          special, normal);
  result = b.select(b.compare(CmpIPredicate::slt, magnitude, 0x0400), subnormal,
                    result);
  Value sign = b.apply<arith::ShLIOp>(b.apply<arith::AndIOp>(bits, 0x8000), 16);
  return asFloat(b, b.apply<arith::OrIOp>(result, sign));
}

/// Adds what makes dropping the last `count` bits round to nearest even.
static Value addRounding(KernelBuilder &b, Value bits, int64_t count) {
  Value odd = b.apply<arith::AndIOp>(b.apply<arith::ShRUIOp>(bits, count), 1);
  bits = b.apply<arith::AddIOp>(bits, (int64_t{1} << (count - 1)) - 1);
  return b.apply<arith::AddIOp>(bits, odd);
}

static Value narrowToBf16(KernelBuilder &b, Value x) {
  constexpr int64_t quietBit = 1 << 22;
  Value bits = asBits(b, x), nan = b.apply<arith::OrIOp>(bits, quietBit);
  Value rounded = addRounding(b, bits, 16);
  rounded = b.select(emitIsNan(b, x), nan, rounded);
  return b.castTo<arith::TruncIOp>(b.apply<arith::ShRUIOp>(rounded, 16),
                                   b.getI16Type());
}

static Value narrowToF16(KernelBuilder &b, Value x) {
  if (b.hasF16Conversions())
    return b.castTo<arith::BitcastOp>(
        b.castTo<arith::TruncFOp>(x, b.getF16Type()), b.getI16Type());
  Value bits = asBits(b, x);
  Value magnitude = b.apply<arith::AndIOp>(bits, 0x7fffffff);
  Value normal = b.apply<arith::ShRUIOp>(
      addRounding(b, b.apply<arith::SubIOp>(magnitude, rebias), 13), 13);
  normal = b.apply<arith::MinSIOp>(normal, 0x7c00);
  // Beside 0.5, the last bit of an f32 is worth that of a subnormal f16.
  Value half = b.real(b.getF32Type(), 0.5);
  Value sum = asBits(b, b.apply<arith::AddFOp>(asFloat(b, magnitude), half));
  Value subnormal = b.apply<arith::SubIOp>(sum, asBits(b, half));
  Value result =
      b.select(b.compare(CmpIPredicate::slt, magnitude, rebias + (1 << 23)),
               subnormal, normal);
  Value nan = b.integer(b.getI32Type(), 0x7e00);
  result = b.select(emitIsNan(b, x), nan, result);
  Value sign =
      b.apply<arith::AndIOp>(b.apply<arith::ShRUIOp>(bits, 16), 0x8000);
  return b.castTo<arith::TruncIOp>(b.apply<arith::OrIOp>(result, sign),
                                   b.getI16Type());
}

static Value isInRange(KernelBuilder &b, Value x, double least, double limit) {
  Value low = b.compare(CmpFPredicate::OGE, x, b.real(x.getType(), least));
  return b.both(low,
                b.compare(CmpFPredicate::OLT, x, b.real(x.getType(), limit)));
}

static Value truncateToInteger(KernelBuilder &b, DType to, Value x) {
  int bits = getByteWidth(to) < 4 || to == DType::I32 ? 32 : 64;
  Type type = b.getIntegerType(bits);
  double limit = std::ldexp(1.0, bits - 1);
  Value fits = isInRange(b, x, -limit, limit);
  Value result = b.castTo<arith::FPToSIOp>(x, type);
  result = b.select(fits, result, b.integer(type, llvm::minIntN(bits)));
  if (to == DType::U64) {
    Value isLarge = isInRange(b, x, limit, 2 * limit);
    result = b.select(isLarge, b.castTo<arith::FPToUIOp>(x, type), result);
  }
  return b.resizeInteger(result, b.getRegisterType(to), /*isSigned=*/true);
}

Value xlac::emitConvert(KernelBuilder &b, DType from, DType to, Value x) {
  assert(!isComplex(from) && !isComplex(to) && "expand-types removes these");
  if (from == to)
    return x;
  if (isHalf(from))
    return emitConvert(b, DType::F32, to, widenHalf(b, from, x));
  if (isHalf(to)) {
    x = emitConvert(b, from, DType::F32, x);
    return to == DType::F16 ? narrowToF16(b, x) : narrowToBf16(b, x);
  }

  Type type = b.getRegisterType(to);
  if (to == DType::Bool)
    return emitCompare(
        b, Predicate::Ne, from, x,
        arith::ConstantOp::create(b, b.getZeroAttr(x.getType())));
  if (!isFloat(to))
    return isFloat(from) ? truncateToInteger(b, to, x)
                         : b.resizeInteger(x, type, isSigned(from));
  if (isFloat(from))
    return to == DType::F64 ? b.castTo<arith::ExtFOp>(x, type)
                            : b.castTo<arith::TruncFOp>(x, type);
  return isSigned(from) ? b.castTo<arith::SIToFPOp>(x, type)
                        : b.castTo<arith::UIToFPOp>(x, type);
}
