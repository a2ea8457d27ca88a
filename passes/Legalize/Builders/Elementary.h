//===- Elementary.h - Elementary functions of real and complex numbers ----===//
//
// Each takes floats or complex numbers. Branch cuts are those of C's complex.h.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_PASSES_LEGALIZE_BUILDERS_ELEMENTARY_H
#define XLAC_PASSES_LEGALIZE_BUILDERS_ELEMENTARY_H

#include "Expr.h"

namespace xlac::legalize {

/// The constants of Selu.
inline constexpr double seluScale = 1.0507009873554805,
                        seluAlpha = 1.6732632423543772;

Expr buildExpm1(Expr x);
Expr buildLog1p(Expr x);
Expr buildPower(Expr x, Expr y);
/// The one exception takes integers, and exponents that are not negative. `y`
/// repeats the elements of `exponents`.
Expr buildIntegerPower(Expr x, Expr y, Value exponents);

Expr buildSin(Expr x);
Expr buildCos(Expr x);
Expr buildTan(Expr x);
Expr buildAsin(Expr x);
Expr buildAcos(Expr x);
Expr buildAtan(Expr x);

Expr buildSinh(Expr x);
Expr buildCosh(Expr x);
Expr buildAsinh(Expr x);
Expr buildAcosh(Expr x);
Expr buildAtanh(Expr x);

} // namespace xlac::legalize

#endif // XLAC_PASSES_LEGALIZE_BUILDERS_ELEMENTARY_H
