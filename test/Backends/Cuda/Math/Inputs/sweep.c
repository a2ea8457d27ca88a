//===- sweep.c - Measures the errors of the device math -------------------===//
//
// Compares each function with the C library's long double one, prints its worst
// error in units in the last place, and fails if that is over its bound. NaNs,
// infinities and the signs of zeros must agree.
//
//===----------------------------------------------------------------------===//

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "the reference needs more precision");

typedef struct format {
  int digits, min_exponent, max_exponent;
} format;

static const format double_format = {DBL_MANT_DIG, DBL_MIN_EXP, DBL_MAX_EXP};
static const format float_format = {FLT_MANT_DIG, FLT_MIN_EXP, FLT_MAX_EXP};

typedef struct function {
  const char *name;
  const format *format;
  double (*ours)(double, double);
  long double (*exact)(double, double);
  double bound, worst, worst_x, worst_y;
} function;

#define FUNCTIONS(F)                                                           \
  F(exp, expl, double, 1.5, (double), (x))                                     \
  F(log, logl, double, 1.5, (double), (x))                                     \
  F(log1p, log1pl, double, 1.5, (double), (x))                                 \
  F(erf, erfl, double, 1.5, (double), (x))                                     \
  F(erfc, erfcl, double, 5, (double), (x))                                     \
  F(sin, sinl, double, 2, (double), (x))                                       \
  F(cos, cosl, double, 2, (double), (x))                                       \
  F(pow, powl, double, 2, (double, double), (x, y))                            \
  F(atan2, atan2l, double, 2, (double, double), (x, y))                        \
  F(fmod, fmodl, double, 0, (double, double), (x, y))                          \
  F(sinf, sinl, float, 2, (float), (x))                                        \
  F(cosf, cosl, float, 2, (float), (x))                                        \
  F(powf, powl, float, 0.51, (float, float), (x, y))                           \
  F(atan2f, atan2l, float, 0.51, (float, float), (x, y))                       \
  F(fmodf, fmodl, float, 0, (float, float), (x, y))

#define ADAPT(ID, EXACT, TYPE, BOUND, PARAMETERS, ARGUMENTS)                   \
  TYPE xlac_##ID PARAMETERS;                                                   \
  static double our_##ID(double x, double y) { return xlac_##ID ARGUMENTS; }   \
  static long double exact_##ID(double x, double y) { return EXACT ARGUMENTS; }
FUNCTIONS(ADAPT)

#define DESCRIBE(ID, EXACT, TYPE, BOUND, ...)                                  \
  {.name = #ID,                                                                \
   .format = &TYPE##_format,                                                   \
   .ours = our_##ID,                                                           \
   .exact = exact_##ID,                                                        \
   .bound = (BOUND)},
static function functions[] = {FUNCTIONS(DESCRIBE)};

static double round_to(const format *f, long double x) {
  return f == &float_format ? (float)x : (double)x;
}

static double error_in_ulps(const format *f, double got, long double exact) {
  if (isnan(got) || isnan(exact))
    return isnan(got) && isnan(exact) ? 0 : INFINITY;
  if (!signbit(got) != !signbit(exact))
    return INFINITY;
  if (isinf(got) || isinf(exact) || exact == 0)
    return got == round_to(f, exact) ? 0 : INFINITY;
  int exponent = ilogbl(exact) + 1;
  if (exponent < f->min_exponent)
    exponent = f->min_exponent;
  return (double)ldexpl(fabsl(got - exact), f->digits - exponent);
}

static void probe(function *f, long double wide_x, long double wide_y) {
  double x = round_to(f->format, wide_x), y = round_to(f->format, wide_y);
  double error = error_in_ulps(f->format, f->ours(x, y), f->exact(x, y));
  if (error > f->worst) {
    f->worst = error;
    f->worst_x = x;
    f->worst_y = y;
  }
}

static void probe_special_values(function *f) {
  // The last is the double nearest to a multiple of pi/2.
  const double values[] = {0,
                           DBL_TRUE_MIN,
                           DBL_MIN,
                           FLT_TRUE_MIN,
                           FLT_MIN,
                           0x1p-53,
                           0.5,
                           1 - 0x1p-53,
                           1,
                           1 + 0x1p-52,
                           1.5,
                           2,
                           3,
                           20,
                           27,
                           28,
                           700,
                           709.78,
                           709.79,
                           745.13,
                           745.14,
                           750,
                           1023,
                           1024,
                           1074,
                           0x1p16,
                           0x1p24 - 1,
                           0x1p30,
                           0x1p53 - 1,
                           0x1p53,
                           FLT_MAX,
                           DBL_MAX,
                           INFINITY,
                           NAN,
                           0x1.6ac5b262ca1ffp849};
  const size_t count = sizeof(values) / sizeof(*values);
  for (size_t i = 0; i < 2 * count; ++i)
    for (size_t j = 0; j < 2 * count; ++j)
      probe(f, copysign(values[i / 2], i % 2 ? -1 : 1),
            copysign(values[j / 2], j % 2 ? -1 : 1));
}

static long double uniform(long double low, long double high) {
  return low + (high - low) * (drand48() + drand48() * 0x1p-48L);
}

/// Of either sign, and spread evenly over the exponents from `low` to `high`.
static long double spread(int low, int high) {
  return ldexpl(copysignl(uniform(1, 2), drand48() - 0.5),
                low + lrand48() % (high - low));
}

static void probe_random_values(function *f, long round) {
  int low = f->format->min_exponent - f->format->digits,
      high = f->format->max_exponent;
  probe(f, spread(low, high), spread(low, high));
  probe(f, spread(-60, 60), spread(-60, 60));
  probe(f, spread(-4, 5), spread(-4, 5));
  probe(f, uniform(-2, 2), uniform(-2, 2));
  probe(f, uniform(-760, 760), lrand48() % 201 - 100);
  probe(f, spread(-60, 0) + (round % 2 ? -1 : 1), spread(0, 60));
  // Next to the zeros of sin and cos, where range reduction cancels.
  probe(f, round * acosl(0), 1);
  probe(f, rintl(spread(0, 40)) * acosl(0), 1);
  // Powers that span the whole range of results.
  long double base = uniform(0.5, 2);
  probe(f, base, uniform(low, high) / log2l(base));
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
  int status = EXIT_SUCCESS;
  for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); ++i) {
    function *f = &functions[i];
    srand48(1);
    probe_special_values(f);
    for (long round = 0; round < rounds; ++round)
      probe_random_values(f, round);
    printf("%-6s %.3f ulp at (%a, %a), bound %g\n", f->name, f->worst,
           f->worst_x, f->worst_y, f->bound);
    if (f->worst > f->bound)
      status = EXIT_FAILURE;
  }
  return status;
}
