//===- Elementary.cpp - Elementary functions from primitives --------------===//

#include "Elementary.h"

#include <numbers>

using namespace mlir;
using namespace xlac;
using namespace xlac::legalize;

static bool holdsComplex(Expr x) { return isComplex(x.getDType()); }
static Expr timesI(Expr z) { return complex(-imag(z), real(z)); }
static Expr overI(Expr z) { return complex(imag(z), -real(z)); }

// These keep the sign of an imaginary zero, which picks the side of a cut.
static Expr plusReal(Expr z, double x) { return complex(real(z) + x, imag(z)); }
static Expr half(Expr z) { return complex(real(z) * 0.5, imag(z) * 0.5); }

Expr legalize::buildExpm1(Expr x) {
  if (!holdsComplex(x))
    return expm1(x);
  Expr a = real(x), b = imag(x), halfSine = sin(b * 0.5);
  return complex(expm1(a) * cos(b) - 2 * halfSine * halfSine, exp(a) * sin(b));
}

Expr legalize::buildLog1p(Expr x) {
  if (!holdsComplex(x))
    return log1p(x);
  Expr a = real(x), b = imag(x);
  return select(abs(x) < 0.5,
                complex(0.5 * log1p(a * (a + 2) + b * b), atan2(b, a + 1)),
                log(plusReal(x, 1)));
}

Expr legalize::buildPower(Expr x, Expr y) {
  if (!holdsComplex(x))
    return pow(x, y);
  return select(y == 0, x.splat(1),
                select((x == 0) & (real(y) > 0), x, exp(y * log(x))));
}

//===----------------------------------------------------------------------===//
// Circular functions
//===----------------------------------------------------------------------===//

/// Squares and multiplies, once for each bit that an exponent can have.
Expr legalize::buildIntegerPower(Expr x, Expr y, Value exponents) {
  int64_t bits = 8 * getByteWidth(x.getDType()) - isSigned(x.getDType());
  if (std::optional<Shape> known = x.getNode().tryEvaluateInts(exponents)) {
    uint64_t all = 0;
    for (int64_t exponent : *known)
      all |= exponent;
    bits = std::min<int64_t>(bits, llvm::bit_width(all));
  }
  Expr result = x.splat(1);
  for (int64_t bit = 0; bit < bits; ++bit) {
    result = select((y & 1) != 0, result * x, result);
    x = x * x;
    y = y >> 1;
  }
  return result;
}

Expr legalize::buildSin(Expr x) {
  return holdsComplex(x) ? overI(buildSinh(timesI(x))) : sin(x);
}

Expr legalize::buildCos(Expr x) {
  return holdsComplex(x) ? buildCosh(timesI(x)) : cos(x);
}

Expr legalize::buildTan(Expr x) {
  return holdsComplex(x) ? overI(timesI(x).apply(UnaryKind::Tanh))
                         : sin(x) / cos(x);
}

/// sqrt(1 - x * x), without cancellation near 1.
static Expr buildCathetus(Expr x) { return sqrt((1 - x) * (1 + x)); }

// The complex inverses take the two factors of that root apart, as Kahan does.
Expr legalize::buildAsin(Expr x) {
  if (!holdsComplex(x))
    return atan2(x, buildCathetus(x));
  Expr below = sqrt(plusReal(-x, 1)), above = sqrt(plusReal(x, 1));
  return complex(atan2(real(x), real(below * above)),
                 buildAsinh(imag(conj(below) * above)));
}

Expr legalize::buildAcos(Expr x) {
  if (!holdsComplex(x))
    return atan2(buildCathetus(x), x);
  Expr below = sqrt(plusReal(-x, 1)), above = sqrt(plusReal(x, 1));
  return complex(2 * atan2(real(below), real(above)),
                 buildAsinh(imag(conj(above) * below)));
}

Expr legalize::buildAtan(Expr x) {
  return holdsComplex(x) ? overI(buildAtanh(timesI(x))) : atan2(x, 1);
}

//===----------------------------------------------------------------------===//
// Hyperbolic functions
//===----------------------------------------------------------------------===//

// Both halve the exponent because exp(x) overflows before exp(x) / 2 does.
Expr legalize::buildSinh(Expr x) {
  if (holdsComplex(x))
    return complex(buildSinh(real(x)) * cos(imag(x)),
                   buildCosh(real(x)) * sin(imag(x)));
  Expr root = exp(x * 0.5), small = expm1(x);
  return select(abs(x) < 1, 0.5 * (small + small / (small + 1)),
                0.5 * root * root - 0.5 / root / root);
}

Expr legalize::buildCosh(Expr x) {
  if (holdsComplex(x))
    return complex(buildCosh(real(x)) * cos(imag(x)),
                   buildSinh(real(x)) * sin(imag(x)));
  Expr root = exp(x * 0.5);
  return 0.5 * root * root + 0.5 / root / root;
}

/// Above this asinh(x) and acosh(x) round to log(2x), even in f64.
static constexpr double hyperbolicCutoff = 0x1p28;

Expr legalize::buildAsinh(Expr x) {
  if (holdsComplex(x))
    return overI(buildAsin(timesI(x)));
  Expr size = abs(x), square = x * x;
  Expr result = select(size > hyperbolicCutoff, log(size) + std::numbers::ln2,
                       log1p(size + square / (1 + sqrt(square + 1))));
  return select(x > 0, result, select(x < 0, -result, x));
}

Expr legalize::buildAcosh(Expr x) {
  if (holdsComplex(x)) {
    Expr below = sqrt(plusReal(x, -1)), above = sqrt(plusReal(x, 1));
    return complex(buildAsinh(real(conj(below) * above)),
                   2 * atan2(imag(below), real(above)));
  }
  Expr excess = x - 1;
  return select(x > hyperbolicCutoff, log(x) + std::numbers::ln2,
                log1p(excess + sqrt(excess) * sqrt(x + 1)));
}

Expr legalize::buildAtanh(Expr x) {
  Expr twice = buildLog1p(x) - buildLog1p(-x);
  return holdsComplex(x) ? half(twice) : 0.5 * twice;
}
