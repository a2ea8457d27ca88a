//===- Parse.c - Numbers from strings -------------------------------------===//

#include "Parse.h"

#include "Natural.h"

static bool is_blank(uint8_t byte) {
  return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static text strip_blanks(text input) {
  size_t begin = 0, end = input.size;
  while (begin < end && is_blank(input.data[begin]))
    ++begin;
  while (begin < end && is_blank(input.data[end - 1]))
    --end;
  return cut(input, begin, end);
}

static uint8_t fold_letter(uint8_t byte) {
  return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
}

/// Takes `word`, in either case, off the front of `rest` if it is there.
static inline bool take_word(text *rest, const char *word) {
  size_t size = 0;
  for (; word[size]; ++size)
    if (size == rest->size ||
        fold_letter(rest->data[size]) != (uint8_t)word[size])
      return false;
  *rest = cut(*rest, size, rest->size);
  return true;
}

/// Returns whether the sign, if there is one, is a minus.
static inline bool take_sign(text *rest) {
  return !take_word(rest, "+") && take_word(rest, "-");
}

/// Letters count from 10. Any other byte that is no digit gives 36.
static unsigned get_digit(uint8_t byte) {
  if (byte >= '0' && byte <= '9')
    return byte - '0';
  byte = fold_letter(byte);
  return byte >= 'a' && byte <= 'z' ? byte - 'a' + 10 : 36;
}

static inline text take_digits(text *rest, unsigned base) {
  size_t size = 0;
  while (size < rest->size && get_digit(rest->data[size]) < base)
    ++size;
  text digits = cut(*rest, 0, size);
  *rest = cut(*rest, size, rest->size);
  return digits;
}

/// Returns how many zeros there were.
static size_t take_zeros(text *rest) { return take_digits(rest, 1).size; }

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

/// Leaves `*bits` alone on failure.
static bool parse_integer(text input, bool is_signed, uint64_t max,
                          uint64_t *bits) {
  text rest = strip_blanks(input);
  bool negative = take_sign(&rest);
  if (!rest.size || (negative && !is_signed))
    return false;
  uint64_t value = 0;
  for (size_t i = 0; i < rest.size; ++i) {
    unsigned digit = (unsigned)rest.data[i] - '0';
    if (digit > 9 || value > UINT64_MAX / 10 ||
        __builtin_add_overflow(value * 10, digit, &value))
      return false;
  }
  if (value > max + negative)
    return false;
  *bits = negative ? -value : value;
  return true;
}

bool xlac_parse_i32(text input, int32_t *result) {
  uint64_t bits = 0;
  bool valid = parse_integer(input, true, INT32_MAX, &bits);
  *result = (int32_t)bits;
  return valid;
}

bool xlac_parse_i64(text input, int64_t *result) {
  uint64_t bits = 0;
  bool valid = parse_integer(input, true, INT64_MAX, &bits);
  *result = (int64_t)bits;
  return valid;
}

bool xlac_parse_u32(text input, uint32_t *result) {
  uint64_t bits = 0;
  bool valid = parse_integer(input, false, UINT32_MAX, &bits);
  *result = (uint32_t)bits;
  return valid;
}

bool xlac_parse_u64(text input, uint64_t *result) {
  *result = 0;
  return parse_integer(input, false, UINT64_MAX, result);
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

typedef struct float_type {
  int fraction_bits;
  int exponent_bits;
} float_type;

typedef union single_view {
  float value;
  uint32_t bits;
} single_view;

typedef union double_view {
  double value;
  uint64_t bits;
} double_view;

/// The digits of `whole` and `fraction`, of which the first is not 0, read as
/// one integer, times 10^`exponent`, or times 2^`exponent` if they are hex.
typedef struct numeral {
  text whole, fraction;
  int count;
  int64_t exponent;
} numeral;

static unsigned get_digit_at(const numeral *number, size_t index) {
  return get_digit(index < number->whole.size
                       ? number->whole.data[index]
                       : number->fraction.data[index - number->whole.size]);
}

/// The value of the digits from `begin` up to `end`.
static uint64_t read_digits(const numeral *number, int begin, int end,
                            unsigned base) {
  uint64_t value = 0;
  for (int i = begin; i < end; ++i)
    value = value * base + get_digit_at(number, i);
  return value;
}

static bool has_nonzero_from(const numeral *number, int begin) {
  for (int i = begin; i < number->count; ++i)
    if (get_digit_at(number, i))
      return true;
  return false;
}

/// Fails unless all of `rest` is digits, a point and an exponent.
static bool scan_numeral(text rest, bool hex, numeral *number) {
  unsigned base = hex ? 16 : 10;
  size_t first_zeros = take_zeros(&rest), fraction_zeros = 0;
  number->whole = take_digits(&rest, base);
  if (take_word(&rest, ".") && !number->whole.size)
    fraction_zeros = take_zeros(&rest);
  number->fraction = take_digits(&rest, base);
  size_t places = fraction_zeros + number->fraction.size;
  if (!first_zeros && !number->whole.size && !places)
    return false;
  // TensorFlow refuses runs of digits this long.
  size_t limit = hex ? 12500000 : 50000000;
  if (number->whole.size >= limit || fraction_zeros >= limit ||
      number->fraction.size >= limit)
    return false;
  number->count = (int)(number->whole.size + number->fraction.size);
  number->exponent = -(int64_t)places * (hex ? 4 : 1);

  if (take_word(&rest, hex ? "p" : "e")) {
    bool negative = take_sign(&rest);
    text digits = take_digits(&rest, 10);
    if (!digits.size)
      return false;
    // No count of digits makes up for an exponent that is cut short here.
    int64_t power = 0;
    for (size_t i = 0; i < digits.size && power < INT32_MAX; ++i)
      power = power * 10 + get_digit(digits.data[i]);
    number->exponent += negative ? -power : power;
  }
  return !rest.size;
}

static uint64_t get_infinity(float_type type) {
  return ((1ULL << type.exponent_bits) - 1) << type.fraction_bits;
}

/// The float nearest to `mantissa` * 2^`twos`, or to a little more than that if
/// `inexact`. `mantissa` is not 0.
static uint64_t round_to_float(float_type type, uint64_t mantissa, int64_t twos,
                               bool inexact) {
  int zeros = __builtin_clzll(mantissa);
  mantissa <<= zeros;
  int bias = (1 << (type.exponent_bits - 1)) - 1;
  int64_t biased = twos + 63 - zeros + bias;
  if (biased >= (1 << type.exponent_bits) - 1)
    return get_infinity(type);
  int64_t dropped = 63 - type.fraction_bits;
  if (biased < 1) {
    dropped += 1 - biased;
    biased = 1;
  }
  if (dropped > 64)
    return 0;
  uint64_t kept = mantissa >> (dropped - 1) >> 1;
  uint64_t rest = mantissa << (64 - dropped) | inexact;
  uint64_t half = 1ULL << 63;
  kept += rest > half || (rest == half && kept % 2);
  // The leading bit, and any carry out of it, add to the exponent.
  return ((uint64_t)(biased - 1) << type.fraction_bits) + kept;
}

static uint64_t convert_hex(float_type type, const numeral *number) {
  int used = number->count < 16 ? number->count : 16;
  return round_to_float(type, read_digits(number, 0, used, 16),
                        number->exponent + 4 * (int64_t)(number->count - used),
                        has_nonzero_from(number, used));
}

/// If doubles hold the digits and the power of ten exactly, one operation
/// gives the nearest double.
static bool convert_short_decimal(float_type type, const numeral *number,
                                  uint64_t *bits) {
  static const double powers[] = {
      1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
      1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
  if (number->count > 15 || number->exponent < -22 || number->exponent > 22)
    return false;
  double digits = (double)(int64_t)read_digits(number, 0, number->count, 10);
  double_view nearest = {number->exponent < 0
                             ? digits / powers[-number->exponent]
                             : digits * powers[number->exponent]};
  if (type.fraction_bits == 52) {
    *bits = nearest.bits;
    return true;
  }
  // Rounding again can go wrong only from midway between two floats.
  if ((nearest.bits & 0x1fffffff) == 0x10000000)
    return false;
  *bits = (single_view){(float)nearest.value}.bits;
  return true;
}

static int count_bits(const natural *number) {
  return 32 * number->size - __builtin_clz(number->limbs[number->size - 1]);
}

static uint64_t convert_decimal(float_type type, const numeral *number) {
  uint64_t bits;
  if (convert_short_decimal(type, number, &bits))
    return bits;
  int64_t magnitude = number->exponent + number->count;
  if (magnitude > 309)
    return get_infinity(type);
  if (magnitude < -323)
    return 0;

  // No number midway between two doubles has more digits than this.
  int used = number->count < 768 ? number->count : 768;
  natural value;
  set_natural(&value, read_digits(number, 0, used % 9, 10));
  for (int i = used % 9; i < used; i += 9)
    multiply_add(&value, 1000000000,
                 (uint32_t)read_digits(number, i, i + 9, 10));
  int tens = (int)magnitude - used;
  // At least 65 bits must be left after a division; log2(5) is below 7/3.
  int shift = 66 + (tens < 0 ? -tens * 7 / 3 : 0) - count_bits(&value);
  if (shift < 0)
    shift = 0;
  bool inexact = scale(&value, shift, tens) || has_nonzero_from(number, used);

  // Fill the last limb, so that the last two hold the leading 64 bits.
  int spare = 32 * value.size - count_bits(&value);
  scale(&value, spare, 0);
  int low = value.size - 2;
  for (int i = 0; i < low; ++i)
    inexact |= value.limbs[i] != 0;
  return round_to_float(type,
                        (uint64_t)value.limbs[low + 1] << 32 | value.limbs[low],
                        tens - shift - spare + 32 * low, inexact);
}

/// Whether `rest` may follow "nan": nothing, or a name in parentheses.
static bool is_nan_suffix(text rest) {
  if (!take_word(&rest, "("))
    return !rest.size;
  do
    take_digits(&rest, 36);
  while (take_word(&rest, "_"));
  return take_word(&rest, ")") && !rest.size;
}

/// Leaves `*bits` alone on failure.
static bool parse_float(text input, float_type type, uint64_t *bits) {
  text rest = strip_blanks(input);
  uint64_t sign = (uint64_t)take_sign(&rest)
                  << (type.fraction_bits + type.exponent_bits);
  if (take_word(&rest, "inf")) {
    take_word(&rest, "inity");
    if (rest.size)
      return false;
    *bits = sign | get_infinity(type);
    return true;
  }
  if (take_word(&rest, "nan")) {
    if (!is_nan_suffix(rest))
      return false;
    *bits = sign | get_infinity(type) | 1ULL << (type.fraction_bits - 1);
    return true;
  }
  bool hex = take_word(&rest, "0x");
  numeral number;
  if (!scan_numeral(rest, hex, &number))
    return false;
  *bits = sign;
  if (number.count)
    *bits |= hex ? convert_hex(type, &number) : convert_decimal(type, &number);
  return true;
}

bool xlac_parse_f32(text input, float *result) {
  uint64_t bits = 0;
  bool valid = parse_float(input, (float_type){23, 8}, &bits);
  *result = (single_view){.bits = (uint32_t)bits}.value;
  return valid;
}

bool xlac_parse_f64(text input, double *result) {
  uint64_t bits = 0;
  bool valid = parse_float(input, (float_type){52, 11}, &bits);
  *result = (double_view){.bits = bits}.value;
  return valid;
}
