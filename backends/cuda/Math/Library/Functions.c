//===- Functions.c - The C math functions of GPU kernels ------------------===//
//
// Each `xlac_f` is the C library's `f`, without errno or exceptions. The code
// needs only IEEE arithmetic, so it gives the same bits on a GPU, in the
// simulator and in the test that holds it to the bounds in
// docs/reference/numerics.md.
// derive.py says what each polynomial approximates.
//
//===----------------------------------------------------------------------===//

#include "Constants.inc"
#include "Pair.h"

#include <stdbool.h>
#include <stdint.h>

#define INFINITY __builtin_inf()
#define NAN __builtin_nan("")

typedef union double_bits {
  double real;
  int64_t bits;
} double_bits;

INLINE int64_t to_bits(double x) { return (double_bits){.real = x}.bits; }
INLINE double from_bits(int64_t bits) {
  return (double_bits){.bits = bits}.real;
}
INLINE double two_to(int n) { return from_bits((int64_t)(n + 1023) << 52); }

INLINE double horner(const double *coefficients, int count, double x) {
  double sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i)
    sum = __builtin_fma(sum, x, coefficients[i]);
  return sum;
}

#define EVALUATE(polynomial, x)                                                \
  horner(polynomial, sizeof(polynomial) / sizeof(double), x)

//===----------------------------------------------------------------------===//
// Exponentials
//===----------------------------------------------------------------------===//

/// The number 2^exponent * (1 + fraction).
typedef struct binary {
  int exponent;
  double fraction;
} binary;

INLINE binary split_exp(pair x) {
  double n = __builtin_rint(x.high * LOG2_E);
  double r =
      __builtin_fma(-n, LN2_HIGH, x.high) + __builtin_fma(-n, LN2_LOW, x.low);
  return (binary){(int)n, __builtin_fma(r * r, EVALUATE(exp_tail, r), r)};
}

INLINE double exp_of_pair(pair x) {
  if (!(__builtin_fabs(x.high) < 750))
    return x.high < 0 ? 0 : x.high + INFINITY;
  binary power = split_exp(x);
  // In two steps, as the exponent may lie outside the range of normal numbers.
  int half = power.exponent >> 1;
  return (1 + power.fraction) * two_to(half) * two_to(power.exponent - half);
}

double xlac_exp(double x) { return exp_of_pair((pair){x, 0}); }

//===----------------------------------------------------------------------===//
// Logarithms and powers
//===----------------------------------------------------------------------===//

INLINE bool has_finite_log(double x) { return x > 0 && x < INFINITY; }

INLINE double special_log(double x) {
  return x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

/// Splits `x` so that 1 + fraction is within a factor of sqrt(2) of 1.
INLINE binary split_near_one(double x) {
  bool subnormal = x < 0x1p-1022;
  int64_t bits = to_bits(subnormal ? x * 0x1p52 : x);
  int64_t exponent = (bits - to_bits(SQRT_HALF)) >> 52;
  return (binary){(int)exponent - (subnormal ? 52 : 0),
                  from_bits(bits - exponent * (INT64_C(1) << 52)) - 1};
}

/// log(x) + correction, by log(1 + f) = 2 atanh(s) for s = f / (2 + f). The
/// series starts with 2s = f - sf, whose larger part has no rounding error.
INLINE double corrected_log(double x, double correction) {
  binary parts = split_near_one(x);
  double n = parts.exponent, f = parts.fraction;
  double s = f / (2 + f), square = s * s;
  double series =
      __builtin_fma(square, EVALUATE(atanh_tail, square), TWO_THIRDS_HIGH);
  double small = __builtin_fma(s, __builtin_fma(square, series, -f),
                               __builtin_fma(n, LN2_LOW, correction));
  return __builtin_fma(n, LN2_HIGH, f + small);
}

double xlac_log(double x) {
  return has_finite_log(x) ? corrected_log(x, 0) : special_log(x);
}

double xlac_log1p(double x) {
  pair sum = exact_sum(1, x);
  if (sum.high == 1)
    return x;
  if (!has_finite_log(sum.high))
    return special_log(sum.high);
  return corrected_log(sum.high, sum.low / sum.high);
}

/// The same series to about 63 bits: pow magnifies its error up to 745 times.
INLINE pair precise_log(double x) {
  binary parts = split_near_one(x);
  pair s = divide_by_pair(parts.fraction, exact_sum(2, parts.fraction));
  pair square = multiply_pairs(s, s);
  pair series =
      add_pairs((pair){TWO_THIRDS_HIGH, TWO_THIRDS_LOW},
                scale_pair(square, EVALUATE(atanh_tail, square.high)));
  pair near = multiply_pairs(
      s, add_pairs((pair){2, 0}, multiply_pairs(square, series)));
  return add_pairs(scale_pair((pair){LN2_HIGH, LN2_LOW}, parts.exponent), near);
}

INLINE bool is_integer(double x) { return __builtin_trunc(x) == x; }

/// pow(x, y), given exp(y log |x|).
INLINE double finish_pow(double x, double y, double size) {
  if (y == 0 || x == 1 || (x == -1 && __builtin_isinf(y)))
    return 1;
  if (!is_integer(y))
    return x < 0 && x > -INFINITY ? NAN : size;
  return is_integer(y / 2) ? size : __builtin_copysign(size, x);
}

double xlac_pow(double x, double y) {
  double base = __builtin_fabs(x);
  pair logarithm =
      has_finite_log(base) ? precise_log(base) : (pair){special_log(base), 0};
  return finish_pow(x, y, exp_of_pair(scale_pair(logarithm, y)));
}

float xlac_powf(float x, float y) {
  return (float)finish_pow(x, y, xlac_exp(y * xlac_log(__builtin_fabs(x))));
}

//===----------------------------------------------------------------------===//
// Error functions
//===----------------------------------------------------------------------===//

/// For |x| up to 1.
INLINE double small_erf(double x) {
  return __builtin_fma(x, EVALUATE(erf_tail, x * x), x);
}

/// For x from 1/2.
INLINE double large_erfc(double x) {
  if (x > 28)
    return 0;
  double factor =
      EVALUATE(scaled_erfc, (x - 4) / (x + 4)) / __builtin_fma(2, x, 1);
  return factor * exp_of_pair(exact_product(-x, x));
}

double xlac_erf(double x) {
  double size = __builtin_fabs(x);
  return size < 1 ? small_erf(x) : __builtin_copysign(1 - large_erfc(size), x);
}

double xlac_erfc(double x) {
  double size = __builtin_fabs(x);
  if (size < 0.5)
    return 1 - small_erf(x);
  double tail = large_erfc(size);
  return x < 0 ? 2 - tail : tail;
}

//===----------------------------------------------------------------------===//
// Trigonometry
//===----------------------------------------------------------------------===//

/// The angle quadrant * pi/2 + rest, modulo 2 pi, with |rest| up to about pi/4.
typedef struct angle {
  int quadrant;
  double rest;
} angle;

/// 64 bits of the table, from bit `first` on.
INLINE uint64_t bits_of_two_over_pi(unsigned first) {
  const uint64_t *word = two_over_pi_bits + first / 64;
  return word[0] << first % 64 | word[1] >> 1 >> (63 - first % 64);
}

/// Payne and Hanek's reduction, for a finite x of at least 1. Of 2/pi it needs
/// only 192 bits: earlier ones add whole turns, and later ones add too little.
static __attribute__((noinline)) angle reduce_huge(double x) {
  const int64_t unit = INT64_C(1) << 52;
  __uint128_t mantissa = unit | (to_bits(x) & (unit - 1));
  unsigned first = (to_bits(x) >> 52) - 1075 + 62;
  // x * 2/pi modulo 4, in units of 2^-126.
  __uint128_t product = (mantissa * bits_of_two_over_pi(first) << 64) +
                        mantissa * bits_of_two_over_pi(first + 64) +
                        (mantissa * bits_of_two_over_pi(first + 128) >> 64);

  // The signed fraction, in three pieces that doubles hold exactly.
  const int64_t mask = (INT64_C(1) << 42) - 1;
  int64_t top = (int64_t)(product >> 62) >> 22;
  pair fraction =
      exact_sum(top * 0x1p-42, ((int64_t)(product >> 42) & mask) * 0x1p-84);
  fraction.low += ((int64_t)product & mask) * 0x1p-126;
  return (angle){
      (int)(product >> 126) + (top < 0),
      round_pair(multiply_pairs(fraction, (pair){HALF_PI_HIGH, HALF_PI_LOW}))};
}

/// For an x that is not negative.
INLINE angle reduce(double x) {
  if (!(x < 0x1p30))
    return x < INFINITY ? reduce_huge(x) : (angle){0, NAN};
  double n = __builtin_rint(x * TWO_OVER_PI);
  double rest = __builtin_fma(-n, HALF_PI_HIGH, x);
  rest = __builtin_fma(-n, HALF_PI_LOW, rest);
  return (angle){(int)n, __builtin_fma(-n, HALF_PI_LOWEST, rest)};
}

/// sin(|x| + quadrants * pi/2).
INLINE double shifted_sin(double x, int quadrants) {
  angle a = reduce(__builtin_fabs(x));
  quadrants += a.quadrant;
  double square = a.rest * a.rest;
  double value =
      quadrants & 1
          ? __builtin_fma(square, EVALUATE(cos_tail, square), 1)
          : __builtin_fma(a.rest * square, EVALUATE(sin_tail, square), a.rest);
  return quadrants & 2 ? -value : value;
}

double xlac_sin(double x) {
  return __builtin_copysign(1, x) * shifted_sin(x, 0);
}

double xlac_cos(double x) { return shifted_sin(x, 1); }

INLINE float evaluate_cubic(const float c[4], float x) {
  return __builtin_fmaf(__builtin_fmaf(__builtin_fmaf(c[3], x, c[2]), x, c[1]),
                        x, c[0]);
}

/// The same with floats wherever they suffice: doubles are slow on most GPUs.
INLINE float shifted_sinf(float x, int quadrants) {
  x = __builtin_fabsf(x);
  float rest;
  if (x < 0x1p16f) {
    float n = __builtin_rintf(x * (float)TWO_OVER_PI);
    rest = __builtin_fmaf(-n, HALF_PI_HIGH_F, x);
    rest = __builtin_fmaf(-n, HALF_PI_LOW_F, rest);
    rest = __builtin_fmaf(-n, HALF_PI_LOWEST_F, rest);
    quadrants += (int)n;
  } else {
    angle a = reduce(x);
    rest = (float)a.rest;
    quadrants += a.quadrant;
  }
  float square = rest * rest;
  float value =
      quadrants & 1
          ? __builtin_fmaf(square, evaluate_cubic(cosf_tail, square), 1)
          : __builtin_fmaf(rest * square, evaluate_cubic(sinf_tail, square),
                           rest);
  return quadrants & 2 ? -value : value;
}

float xlac_sinf(float x) {
  return __builtin_copysignf(1, x) * shifted_sinf(x, 0);
}

float xlac_cosf(float x) { return shifted_sinf(x, 1); }

double xlac_atan2(double y, double x) {
  double rise = __builtin_fabs(y), run = __builtin_fabs(x);
  bool steep = rise > run, backward = to_bits(x) < 0;
  double slope = (steep ? run : rise) / (steep ? rise : run);
  // Two zeros or two infinities have no quotient.
  if (rise == run)
    slope = rise == 0 ? 0 : 1;
  double square = slope * slope;
  double offset =
      __builtin_fma(slope * square, EVALUATE(atan_tail, square), slope);

  // The offset is from the nearest axis.
  double axis = steep ? 1 : backward ? 2 : 0;
  offset =
      __builtin_fma(axis, HALF_PI_LOW, steep == backward ? offset : -offset);
  return __builtin_copysign(__builtin_fma(axis, HALF_PI_HIGH, offset), y);
}

float xlac_atan2f(float y, float x) { return (float)xlac_atan2(y, x); }

//===----------------------------------------------------------------------===//
// Remainders
//===----------------------------------------------------------------------===//

/// Long division, in digits of 50 bits. No step rounds: a digit is right or one
/// too large, and either way what is left fits a double.
double xlac_fmod(double x, double y) {
  double rest = __builtin_fabs(x), divisor = __builtin_fabs(y);
  if (rest < divisor)
    return x;
  if (!(rest < INFINITY && divisor > 0))
    return NAN;
  int digits = 1;
  for (; divisor * 0x1p50 <= rest; ++digits)
    divisor *= 0x1p50;
#pragma nounroll
  for (; digits > 0; --digits, divisor *= 0x1p-50) {
    rest = __builtin_fma(-__builtin_trunc(rest / divisor), divisor, rest);
    if (rest < 0)
      rest += divisor;
  }
  return __builtin_copysign(rest, x);
}

float xlac_fmodf(float x, float y) { return (float)xlac_fmod(x, y); }
